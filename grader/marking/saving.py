"""Save marks, never over anything that the marker has not seen."""

from collections.abc import Collection
from dataclasses import replace

from grader.errors import CourseError
from grader.gradebook.decisions import Decision, read_decision, write_decision
from grader.gradebook.history import add_step
from grader.gradebook.rubrics import read_rubrics
from grader.gradebook.second_looks import set_seen
from grader.gradebook.transaction import transaction
from grader.hashes import hash_values
from grader.marking.classroom import Classroom
from grader.marking.typed import Draft, decide, figure
from grader.marking.work import UNCLAIMED, Place, Work


class Overtaken(CourseError):
    """Something has changed since the marker's page showed it."""


def decision_at(room: Classroom, place: Place) -> Decision:
    if place.cell == UNCLAIMED:
        return Decision()
    return read_decision(room.db, *place, room.questions[place.cell].answer)


def stamp(room: Classroom, work: Work, cell: str) -> str:
    """Stands for what a marker's decision rests on. The page sends it back with a save."""
    if cell == UNCLAIMED:
        return f"{work.stored.content}--"
    question = room.questions[cell]
    undecided = work.stored.content if cell in work.undecided else ""
    answer = (work.text(question), work.record.marks[cell].automatic, undecided)
    rubric = read_rubrics(room.db, room.assignment.name).get(cell)
    parts = (answer, rubric, decision_at(room, Place(work.stored.id, cell)))
    return "-".join(map(hash_values, parts))


def save(
    room: Classroom, marker: str, place: Place, seen: str, draft: Draft, also: Collection[Place]
) -> int:
    """Give `place` this mark, and those of `also` that still go with it. Returns how many."""
    name = room.assignment.name
    with transaction(room.db):
        work = room.work_at(place)
        if place.cell == UNCLAIMED:
            _require_seen(room, work, place, seen, Decision())
            set_seen(room.db, place.submission, work.stored.content)
            add_step(room.db, name, marker, "seen", [(place, "", work.stored.content)])
            room.read([place.submission])
            return 1
        rubric = read_rubrics(room.db, name).get(place.cell, [])
        points = room.questions[place.cell].points
        decision = replace(decide(draft, rubric, points, room.assignment.points), marker=marker)
        _require_seen(room, work, place, seen, decision)
        room.read({other.submission for other in also})
        places = [place, *(other for other in companions(room, work, place.cell) if other in also)]
        changes = [_write(room, one, place, decision) for one in places]
        if changes := [change for change in changes if change[1] != change[2]]:
            add_step(room.db, name, marker, "marks", changes)
        if place.cell in work.undecided:
            set_seen(room.db, place.submission, work.stored.content)
        room.note_new_marks({one.submission for one in places})
    return len(places)


def companions(room: Classroom, work: Work, cell: str) -> list[Place]:
    """The open marks that can be given along with this one.

    For a written answer they are those of identical answers. For a mark that the grader left
    open they are the student's other such marks, which can only all be 0.
    """
    if cell in work.undecided:
        return [Place(work.stored.id, other) for other in work.undecided if other != cell]
    if cell == UNCLAIMED or not work.is_written_answer(cell):
        return []
    question = room.questions[cell]
    text = work.text(question)
    return [
        Place(submission, cell)
        for submission, other in room.works.items()
        if submission != work.stored.id
        and other.is_open(cell)
        and other.text(question) == text
        and cell not in other.record.comments
        and not other.result.unclaimed  # "see my PDF" is not the same answer twice
        and not work.result.unclaimed
    ]


def _write(
    room: Classroom, place: Place, shown: Place, decision: Decision
) -> tuple[Place, Decision, Decision]:
    before = decision_at(room, place)
    if place.cell != shown.cell:
        decision = replace(before, score=0.0, marker=decision.marker, needs_tutor=False)
    elif place != shown:
        decision = replace(decision, extra_credit=before.extra_credit)
    if (decision.score, decision.items, False) == (before.score, before.items, before.needs_tutor):
        decision = replace(decision, marker=before.marker)  # a comment leaves the mark theirs
    write_decision(room.db, *place, room.questions[place.cell].answer, decision)
    return place, before, decision_at(room, place)


def _require_seen(room: Classroom, work: Work, place: Place, seen: str, new: Decision) -> None:
    answer, rubric, decision = stamp(room, work, place.cell).split("-")
    if not seen.startswith(f"{answer}-"):
        raise Overtaken("This answer has just been graded anew. Read it again, then save.")
    if not seen.startswith(f"{answer}-{rubric}-"):
        raise Overtaken("The rubric has just been changed. Check your ticks, then save again.")
    now = decision_at(room, place)
    if seen != f"{answer}-{rubric}-{decision}" and now != new:  # equal, if only a reply was lost
        given = "no mark" if now.score is None else figure(now.score)
        comment = f" and the comment “{now.comment}”" if now.comment else ""
        raise Overtaken(
            f"Meanwhile {now.marker or 'someone in formgrader'} gave this {given}{comment}. "
            "Enter replaces that with yours; D drops yours."
        )
