"""`course report`: one page on how the class did, and what to teach again."""

import sqlite3
import statistics
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from grader import files
from grader.course.assignment import Assignment, Exercise, Notebook, cell_path
from grader.course.known_answers import known_answers
from grader.course.settings import Course
from grader.gradebook.rubrics import read_rubrics
from grader.gradebook.student_record import Status, StudentRecord
from grader.grading.results import CellStatus
from grader.pages.lookalikes import lookalikes_section
from grader.pages.outcomes import Outcome, outcomes
from grader.pages.render import render

BANDS = 10
UNNAMED = {
    CellStatus.WRONG: "not a known mistake",
    CellStatus.PARTLY: "partly right",
    CellStatus.STOPPED: "hangs or crashes",
}


@dataclass(frozen=True)
class Tally:
    """How the counted students did on one exercise."""

    notebook: Notebook
    exercise: Exercise
    outcomes: list[tuple[StudentRecord, Outcome]]

    @property
    def is_marked(self) -> bool:
        return bool(self.outcomes) and all(one.score is not None for _, one in self.outcomes)

    @property
    def mean(self) -> float:
        return statistics.fmean(one.score or 0.0 for _, one in self.outcomes)

    @property
    def pass_rate(self) -> float:
        return statistics.fmean(not one.lost for _, one in self.outcomes)

    @property
    def blank(self) -> int:
        return sum(one.answer is None for _, one in self.outcomes)


@dataclass(frozen=True)
class Slip:
    """A mistake, and who made it."""

    notebook: Notebook
    exercise: Exercise
    name: str
    message: str
    students: list[StudentRecord]


def write_report(
    course: Course,
    assignment: Assignment,
    db: sqlite3.Connection,
    everyone: Sequence[StudentRecord],
) -> Path:
    counted, rubrics = _counted(everyone), read_rubrics(db, assignment.name)
    table = [(record, outcomes(db, assignment, rubrics, record)) for record in counted]
    tallies = [
        Tally(*pair, [(record, row[column]) for record, row in table])
        for column, pair in enumerate(assignment.exercises)
    ]
    marked = [tally for tally in tallies if tally.is_marked]
    points = sum(tally.exercise.points for tally in marked)
    marks = [_mark(record, marked) for record in counted]
    bands = Counter(min(max(int(mark * BANDS / (points or 1)), 0), BANDS - 1) for mark in marks)
    slips = [slip for tally in marked for slip in _slips(course, tally)]
    page = render(
        "report",
        assignment=assignment,
        everyone=everyone,
        by_status={status: [one for one in everyone if one.status is status] for status in Status},
        marks=marks,
        points=points,
        median=statistics.median(marks or [0]),
        mean=statistics.fmean(marks or [0]),
        bands=[bands[band] for band in range(BANDS)],
        tallies=tallies,
        lookalikes=lookalikes_section(assignment, everyone),
        waiting=[(tally, _waiting(tally, everyone)) for tally in tallies],
        slips=sorted(slips, key=lambda slip: -len(slip.students)),
    )
    path = course.root / "reports" / assignment.name / "report.html"
    files.write(path, page)
    return path


def _counted(everyone: Sequence[StudentRecord]) -> list[StudentRecord]:
    """Whom every figure counts: those with a total once most have one, or else all sound work."""
    sound = [one for one in everyone if one.result and one.status is not Status.NEEDS_ATTENTION]
    finished = [one for one in sound if one.total is not None]
    return finished if 2 * len(finished) > len(sound) else sound


def _waiting(tally: Tally, everyone: Sequence[StudentRecord]) -> list[StudentRecord]:
    """Those whose answer is still to mark."""
    path = cell_path(tally.notebook.name, tally.exercise.key)
    answered = (one for one in everyone if one.result and path in one.result.answers)
    return [one for one in answered if one.score(tally.notebook, tally.exercise) is None]


def _mark(record: StudentRecord, marked: list[Tally]) -> float:
    earned = sum(record.score(tally.notebook, tally.exercise) or 0.0 for tally in marked)
    return round(earned * (1 - record.share_lost), 2)


def _slips(course: Course, tally: Tally) -> list[Slip]:
    wrong = known_answers(course, tally.notebook.path, tally.exercise.key).get("wrong", [])
    messages = {known["name"]: known["message"] for known in wrong}
    makers = defaultdict(list)
    for record, outcome in tally.outcomes:
        for slip in dict.fromkeys(_slips_of(record, outcome, messages)):
            makers[slip].append(record)
    return [Slip(tally.notebook, tally.exercise, *slip, who) for slip, who in makers.items()]


def _slips_of(
    record: StudentRecord, outcome: Outcome, messages: dict[str, str]
) -> Iterator[tuple[str, str]]:
    """The name and the message of each thing that cost this student points."""
    if not outcome.lost or not record.result:
        return
    if outcome.exercise.written and outcome.answer is not None:
        yield "short of full marks", ""
    yield from (("rubric item not met", item.sentence) for item in outcome.missed)
    yield from (("marked down for", item.sentence) for item in outcome.against)
    keys = (cell_path(outcome.notebook.name, test.key) for test in outcome.exercise.tests)
    if failed := [
        one for one in map(record.result.cells.get, keys) if one and one.status in UNNAMED
    ]:
        # One name a student: a known mistake if there is one, else the first test's complaint.
        first = min(failed, key=lambda one: (one.mistake not in messages, not one.mistake))
        yield first.mistake or UNNAMED[first.status], messages.get(first.mistake, "")
