"""`course report`: one page on how the class did, and what to teach again."""

import statistics
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from grader import files
from grader.course.assignment import Assignment, Exercise, Notebook, cell_path
from grader.course.known_answers import known_answers
from grader.course.settings import Course
from grader.gradebook.records import Status, StudentRecord
from grader.grading.results import CellStatus
from grader.pages.render import render

BANDS = 10
UNNAMED = {CellStatus.WRONG: "not a known mistake", CellStatus.STOPPED: "hangs or crashes"}


@dataclass(frozen=True)
class Tally:
    """How the class did on one exercise."""

    notebook: Notebook
    exercise: Exercise
    scores: list[float]
    blank: int
    waiting: list[StudentRecord]

    @property
    def pass_rate(self) -> float:
        full = sum(score >= self.exercise.points for score in self.scores)
        return full / len(self.scores) if self.scores else 0.0


@dataclass(frozen=True)
class Slip:
    """A mistake, and who made it."""

    notebook: Notebook
    exercise: Exercise
    name: str
    message: str
    students: list[StudentRecord]


def write_report(course: Course, assignment: Assignment, everyone: Sequence[StudentRecord]) -> Path:
    graded = [record for record in everyone if record.result]
    counted = [record for record in graded if record.status is not Status.NEEDS_ATTENTION]
    marks = [record.earned - record.penalty for record in counted]
    bands = Counter(min(int(mark * BANDS / (assignment.points or 1)), BANDS - 1) for mark in marks)
    slips = [slip for pair in assignment.exercises for slip in _slips(course, *pair, graded)]
    page = render(
        "report",
        assignment=assignment,
        everyone=everyone,
        by_status={status: [one for one in everyone if one.status is status] for status in Status},
        marks=marks,
        median=statistics.median(marks or [0]),
        mean=statistics.fmean(marks or [0]),
        bands=[bands[band] for band in range(BANDS)],
        tallies=[_tally(*pair, graded) for pair in assignment.exercises],
        slips=sorted(slips, key=lambda slip: -len(slip.students)),
    )
    path = course.root / "reports" / assignment.name / "report.html"
    files.write(path, page)
    return path


def _tally(notebook: Notebook, exercise: Exercise, graded: list[StudentRecord]) -> Tally:
    scores, blank, waiting = [], 0, []
    for record in graded:
        answered = record.result and cell_path(notebook.name, exercise.key) in record.result.answers
        if (score := record.score(notebook, exercise)) is not None:
            scores.append(score)
            blank += not answered
        elif answered:
            waiting.append(record)
    return Tally(notebook, exercise, scores, blank, waiting)


def _slips(
    course: Course, notebook: Notebook, exercise: Exercise, graded: list[StudentRecord]
) -> list[Slip]:
    wrong = known_answers(course, notebook.path, exercise.key).get("wrong", [])
    messages = {known["name"]: known["message"] for known in wrong}
    keys = [cell_path(notebook.name, test.key) for test in exercise.tests]
    makers = defaultdict(list)
    for record in graded:
        outcomes = [record.result.cells[key] for key in keys] if record.result else []
        failed = [one for one in outcomes if one.status in UNNAMED]
        # One name a student: a known mistake if there is one, else the first test's complaint.
        if failed:
            first = min(failed, key=lambda one: (one.mistake not in messages, not one.mistake))
            makers[first.mistake or UNNAMED[first.status]].append(record)
    return [Slip(notebook, exercise, n, messages.get(n, ""), who) for n, who in makers.items()]
