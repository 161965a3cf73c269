"""Take back a marker's last step, unless someone has built on it."""

from collections.abc import Callable

from grader.errors import CourseError
from grader.gradebook.decisions import Decision, rescored, write_decision
from grader.gradebook.history import take_last_step
from grader.gradebook.rubrics import Item, read_item, read_rubrics, write_item
from grader.gradebook.second_looks import set_seen
from grader.gradebook.transaction import transaction
from grader.marking.classroom import Classroom
from grader.marking.rubric_changes import rescore
from grader.marking.saving import decision_at
from grader.marking.work import UNCLAIMED, Place


def undo(room: Classroom, marker: str) -> tuple[Place, str]:
    """Returns where the step was taken, and what to tell the marker."""
    with transaction(room.db):
        if not (step := take_last_step(room.db, room.assignment.name, marker)):
            raise CourseError("You have nothing to undo.")
        places = [Place(*place) for place, _, _ in step.changes]
        restore = RESTORERS[step.kind]
        done = [
            place.cell in (*room.questions, UNCLAIMED) and restore(room, place, before, after)
            for place, (_, before, after) in zip(places, step.changes, strict=True)
        ]
        room.note_new_marks({place.submission for place in places})
    if not any(done):
        return places[0], "Not undone: this has been changed since your step."
    if not all(done):
        return places[0], f"Undone, but for {done.count(False)} that have been changed since."
    return places[0], "Rubric change undone." if step.kind == "item" else "Undone."


def _restore_mark(room: Classroom, place: Place, before: dict, after: dict) -> bool:
    question = room.questions[place.cell]
    rubric = read_rubrics(room.db, room.assignment.name).get(place.cell, [])
    old, new = (rescored(Decision(**state), rubric, question.points) for state in (before, after))
    if untouched := decision_at(room, place) == new:
        write_decision(room.db, *place, question.answer, old)
    return untouched


def _restore_item(room: Classroom, place: Place, before: dict, after: dict) -> bool:
    if untouched := read_item(room.db, after["id"]) == Item(**after):
        write_item(room.db, Item(**before))
        rescore(room, room.questions[place.cell])
    return untouched


def _restore_seen(room: Classroom, place: Place, before: str, _after: str) -> bool:
    set_seen(room.db, place.submission, before)
    return True


RESTORERS: dict[str, Callable[..., bool]] = {
    "marks": _restore_mark,
    "item": _restore_item,
    "seen": _restore_seen,
}
