"""Where a key takes a marker."""

from collections.abc import Collection

from grader.marking.classroom import Classroom
from grader.marking.queues import Queue
from grader.marking.work import Place

STEPS = {"back": -1, "stay": 0, "forward": 1, "next": 1}


def destination(
    room: Classroom, name: str, start: Place | None, move: str, held: Collection[Place]
) -> Place | None:
    """A place of the queue with this name, just read afresh, or None if the queue is at its end.

    `held` is what other markers have in front of them.
    """
    queue = room.queue(name)
    if start not in queue.places:  # it has just been opened
        if queue.browsing or not room.left(queue):
            return _first_there(room, queue.places)
        return _next_waiting(room, queue, None, held)
    if move == "next" and not queue.browsing:
        return _next_waiting(room, queue, start, held)
    return _first_there(
        room, queue.places[max(queue.places.index(start) + STEPS.get(move, 0), 0) :]
    )


def _first_there(room: Classroom, places: list[Place]) -> Place | None:
    return next((place for place in places if _is_there(room, place)), None)


def _is_there(room: Classroom, place: Place) -> bool:
    work = room.read([place.submission]).get(place.submission)
    return work is not None and place.cell in work.cells


def _next_waiting(
    room: Classroom, queue: Queue, start: Place | None, held: Collection[Place]
) -> Place | None:
    """Twins of what others hold come last, since those markers may mark them along with it."""

    def is_waiting(place: Place) -> bool:
        work = room.works.get(place.submission)
        return work is not None and place.cell in work.cells and queue.is_waiting(work, place.cell)

    taken, twins = {_likeness(room, place) for place in held}, []
    for place in queue.after(start):
        if place in held or not is_waiting(place):
            continue
        if _likeness(room, place) in taken:
            twins.append(place)
        elif _is_there(room, place) and is_waiting(place):
            return place
    return next((place for place in twins if _is_there(room, place) and is_waiting(place)), None)


def _likeness(room: Classroom, place: Place) -> tuple[str, str]:
    """Equal for identical written answers, and for the other marks of one student."""
    work = room.works.get(place.submission)
    if work and place.cell in work.questions and work.is_written_answer(place.cell):
        return place.cell, work.text(work.questions[place.cell])
    return "", place.submission
