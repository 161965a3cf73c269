"""Where each student stands now. Feedback, report and export all read this, and nothing else."""

import sqlite3
from dataclasses import dataclass, field, replace
from enum import StrEnum
from functools import cached_property
from pathlib import Path

from grader.course.assignment import Assignment, Exercise, Notebook, cell_path
from grader.course.settings import Course
from grader.gradebook.deadlines import LatePolicy
from grader.gradebook.marks import Mark, read_comments, read_marks
from grader.gradebook.people import class_list
from grader.gradebook.submissions import StoredSubmission, find_submission, staleness
from grader.grading.results import SubmissionResult
from grader.grading.version import version
from grader.intake.folder import Receipt, receipt, submitted


class Status(StrEnum):
    GRADED = "graded"
    NOT_YET_MARKED = "not yet marked"
    NEEDS_ATTENTION = "needs attention"
    NOT_SUBMITTED = "not submitted"


@dataclass(frozen=True)
class StudentRecord:
    """One student on one assignment. The dictionaries are keyed by `cell_path`."""

    student: str
    name: str
    status: Status
    reasons: list[str] = field(default_factory=list)  # why it needs attention
    notes: list[str] = field(default_factory=list)  # what else the tutor should know
    result: SubmissionResult | None = None  # None until the submission is graded
    submission: StoredSubmission | None = None
    marks: dict[str, Mark] = field(default_factory=dict)
    comments: dict[str, str] = field(default_factory=dict)
    days_late: int = 0
    share_lost: float = 0.0

    @cached_property
    def scores(self) -> dict[str, float | None]:
        """None where the mark is open."""
        return {key: mark.score for key, mark in self.marks.items()}

    @property
    def earned(self) -> float:
        """The marks given so far, before any late penalty."""
        return sum(score or 0.0 for score in self.scores.values())

    @property
    def penalties(self) -> dict[str, float]:
        """What lateness costs in each notebook."""
        earned: dict[str, float] = {}
        for key, score in self.scores.items():
            notebook = key.partition("/")[0]
            earned[notebook] = earned.get(notebook, 0.0) + (score or 0.0)
        return {notebook: points * self.share_lost for notebook, points in earned.items()}

    @property
    def penalty(self) -> float:
        return round(sum(self.penalties.values()), 2)

    @property
    def total(self) -> float | None:
        """The final mark, if there is one yet."""
        return round(self.earned - self.penalty, 2) if self.status is Status.GRADED else None

    def score(self, notebook: Notebook, exercise: Exercise) -> float | None:
        parts = [self.scores.get(cell_path(notebook.name, c.key)) for c in exercise.graded_cells]
        return None if None in parts else sum(part or 0.0 for part in parts)


def class_records(
    course: Course, assignment: Assignment, db: sqlite3.Connection
) -> list[StudentRecord]:
    """Everyone who is enrolled or handed in, by id. Late penalties are worked out afresh."""
    names, folders = class_list(db, assignment.name), submitted(course, assignment.name)
    policy, current = LatePolicy.of(course), version(course, assignment)
    records = []
    for student in sorted(names.keys() | folders.keys()):
        record = StudentRecord(student, names.get(student, ""), Status.NOT_SUBMITTED)
        stored, folder = find_submission(db, assignment.name, student), folders.get(student)
        if stored and stored.result:
            stale = staleness(stored, folder, current).value if folder else ""
            record = _with_marks(record, db, assignment, stored, stale)
            record = _with_lateness(record, stored, folder, policy)
        elif folder:
            record = replace(record, status=Status.NOT_YET_MARKED, notes=["run `course grade`"])
        records.append(record)
    return records


def _with_marks(
    record: StudentRecord,
    db: sqlite3.Connection,
    assignment: Assignment,
    stored: StoredSubmission,
    stale: str | None,
) -> StudentRecord:
    result, marks = SubmissionResult.from_json(stored.result), read_marks(db, stored.id)
    written = {cell_path(book.name, one.key) for book, one in assignment.exercises if one.written}
    waiting = {key for key, mark in marks.items() if mark.score is None}
    reasons = [stale] if stale else []
    if waiting - (written & result.answers.keys()):
        reasons += result.problems
    reasons += [
        f"{key} changed after you marked it: look again in formgrader"
        for key, earlier in stored.changed.items()
        if marks[key].needs_tutor and marks[key].manual == earlier
    ]
    progress = Status.NOT_YET_MARKED if waiting else Status.GRADED
    return replace(
        record,
        status=Status.NEEDS_ATTENTION if reasons else progress,
        reasons=reasons,
        notes=result.notes,
        result=result,
        submission=stored,
        marks=marks,
        comments=read_comments(db, stored.id),
    )


def _with_lateness(
    record: StudentRecord, stored: StoredSubmission, folder: Path | None, policy: LatePolicy
) -> StudentRecord:
    from_lms = receipt(folder) if folder else Receipt()
    notes = [*from_lms.notes, *record.notes]
    if days := policy.days_late(stored):
        notes.append(f"{days} day{'s' * (days > 1)} late")
    elif from_lms.flagged_late and not stored.handed_in:
        notes.append("the LMS flags it LATE but gives no time, so no penalty was applied")
    notes = list(dict.fromkeys(notes))
    return replace(record, notes=notes, days_late=days, share_lost=policy.share_lost(days))
