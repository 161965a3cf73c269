"""What the page shows: each screen is some HTML, and the facts that the page's script needs."""

from collections import Counter
from typing import Any

from grader.gradebook.pictures import pictures_in
from grader.gradebook.rubrics import read_rubrics
from grader.gradebook.second_looks import earlier_answer
from grader.gradebook.student_record import Status
from grader.marking import evidence
from grader.marking.classroom import Classroom
from grader.marking.queues import ATTENTION, Queue
from grader.marking.saving import companions, decision_at, stamp
from grader.marking.typed import Draft
from grader.marking.work import UNCLAIMED, Place, Work
from grader.pages.render import render

Screen = dict[str, Any]
REUSABLE = 200  # comments


def overview(room: Classroom, names: bool) -> Screen:
    """The queues, with how much is left in each."""
    works = list(room.works.values())
    left = {cell: sum(work.is_open(cell) for work in works) for cell in room.questions}
    html = render(
        "marking/overview",
        room=room,
        names=names,
        works=works if names else sorted(works, key=lambda work: work.alias),
        left=left,
        attention=room.left(room.queue(ATTENTION)),
        statuses=Counter(record.status for record in room.records),
        ungraded=sum(r.status is Status.NOT_YET_MARKED and not r.result for r in room.records),
        others=[work for work in works if work.record.reasons and not work.attention],
        hide=evidence.without_name,
    )
    return {"html": html, "title": room.assignment.name}


def answer(
    room: Classroom, queue: Queue, place: Place, names: bool, others: dict[Place, str]
) -> Screen:
    """One thing to mark. `others` is what other markers have in front of them."""
    work, question = room.works[place.submission], room.questions.get(place.cell)
    decision = decision_at(room, place)
    rubric = read_rubrics(room.db, room.assignment.name).get(place.cell, [])
    along = [other for other in companions(room, work, place.cell) if other not in others]
    changed = question is not None and work.has_changed(place.cell)
    html = render(
        "marking/unclaimed" if place.cell == UNCLAIMED else "marking/answer",
        **_about(room, work, names),
        question=question,
        decision=decision,
        rubric=rubric,
        along=len(along),
        holder=others.get(place),
        changed=changed,
        earlier=earlier_answer(room.db, *place) if changed else None,
    )
    return {
        "html": html,
        "title": queue.title,
        "progress": progress(room, queue, place),
        "queue": queue.name,
        "place": place,
        "seen": stamp(room, work, place.cell),
        "saved": vars(Draft.of(decision)),
        "points": question.points if question else None,
        "automatic": work.record.marks[place.cell].automatic if question else None,
        "unsettled": place.cell in work.attention,
        "rubric": [vars(item) for item in rubric],
        "along": along,
        "undecided": place.cell in work.undecided,
        "comments": _comments(room, question.answer) if question else [],
    }


def progress(room: Classroom, queue: Queue, place: Place) -> str:
    position = f"{queue.places.index(place) + 1} of {len(queue.places)}"
    return f"{position} · {room.left(queue)} left"


def at_the_end(room: Classroom, name: str, others: dict[Place, str]) -> str:
    queue = room.queue(name)
    if queue.browsing or not (left := room.left(queue)):
        return f"That was all of “{queue.title}”."
    who = "Other markers have the rest" if others.keys() & queue.places else f"{left} left"
    return f"{who} of “{queue.title}”."


def whole_submission(room: Classroom, place: Place, names: bool) -> Screen:
    """The notebook that holds this place, or all of them, and the list of the student's files."""
    work = room.work_at(place)
    question = room.questions.get(place.cell)
    notebooks = {
        book.name: evidence.notebook_cells(room.course, room.assignment.name, work, book.path.name)
        for book in ([question.notebook] if question else room.assignment.notebooks)
    }
    values = _about(room, work, names) | {"here": question.exercise.key if question else None}
    return {"html": render("marking/notebook", notebooks=notebooks, **values)}


def _about(room: Classroom, work: Work, names: bool) -> dict[str, Any]:
    """What every screen about one submission needs."""
    return {
        "work": work,
        "names": names,
        "hide": lambda text: text if names else evidence.without_name(text, work),
        "files": list(evidence.files_of(room.course, room.assignment.name, work)),
        "pictures": lambda text: pictures_in(room.db, text),
    }


def _comments(room: Classroom, cell: str) -> list[str]:
    """Those that any marker has made on this question, the commonest first."""
    made = Counter(work.record.comments.get(cell) for work in room.works.values())
    return [text for text, _ in made.most_common(REUSABLE) if text]
