"""Where each student stands now. Feedback, report and export all read this, and nothing else."""

import json
import sqlite3
from collections.abc import Iterator
from dataclasses import dataclass, field
from enum import StrEnum
from pathlib import Path

from grader.assignment import Assignment, Exercise, Notebook
from grader.course import Course
from grader.result import Result, slot
from grader.store import rows
from grader.store.deadlines import LatePolicy, apply_extensions
from grader.store.gradebook import from_column
from grader.store.people import class_list
from grader.store.version import version
from grader.submissions import folder as files


class Status(StrEnum):
    GRADED = "graded"
    NOT_YET_MARKED = "not yet marked"
    NEEDS_ATTENTION = "needs attention"
    NOT_SUBMITTED = "not submitted"


@dataclass(frozen=True)
class Standing:
    student: str
    name: str
    status: Status
    reasons: list[str] = field(default_factory=list)  # why it needs attention
    notes: list[str] = field(default_factory=list)  # what else the tutor should know
    result: Result | None = None  # None until the submission is graded
    scores: dict[str, float | None] = field(default_factory=dict)  # by slot; None until marked
    by_hand: frozenset[str] = frozenset()  # the slots whose score the tutor set
    comments: dict[str, str] = field(default_factory=dict)
    days_late: int = 0
    share_lost: float = 0.0
    submission_id: str = ""

    @property
    def earned(self) -> float:
        """The marks given so far, before any late penalty."""
        return sum(score or 0.0 for score in self.scores.values())

    @property
    def penalty(self) -> float:
        return round(self.earned * self.share_lost, 2)

    @property
    def total(self) -> float | None:
        """The final mark, if there is one yet."""
        return round(self.earned - self.penalty, 2) if self.status is Status.GRADED else None

    def score(self, notebook: Notebook, exercise: Exercise) -> float | None:
        parts = [self.scores.get(slot(notebook.name, cell.key)) for cell in exercise.graded_cells]
        return None if None in parts else sum(part or 0.0 for part in parts)


def standings(course: Course, assignment: Assignment, db: sqlite3.Connection) -> Iterator[Standing]:
    """Everyone who is enrolled or handed in, by id. Late penalties are worked out afresh."""
    apply_extensions(db)
    names, folders = class_list(db, assignment.name), files.submitted(course, assignment.name)
    policy, current = LatePolicy.of(course), version(course, assignment)
    for student in sorted(names.keys() | folders.keys()):
        row, name = rows.submission(db, assignment.name, student), names.get(student, "")
        if row and row["result"]:
            stale = _staleness(row, folders.get(student), current)
            yield _graded(db, assignment, row, name, folders.get(student), stale, policy)
        elif student in folders:
            yield Standing(student, name, Status.NOT_YET_MARKED, notes=["run `course grade`"])
        else:
            yield Standing(student, name, Status.NOT_SUBMITTED)


def _staleness(row: sqlite3.Row, folder: Path | None, current: str) -> list[str]:
    if folder is None:
        return []
    if row["version"] != current:
        return ["the tests have changed since it was graded: run `course grade`"]
    if row["signature"] == files.signature(folder):
        return []
    try:
        retimed = files.timestamp(folder) != from_column(row["timestamp"])
    except (ValueError, OverflowError):
        return [f"{files.TIMESTAMP} holds no readable time: correct it, then run `course grade`"]
    if retimed or row["content"] != files.content_hash(folder):
        return ["the submission has changed since it was graded: run `course grade`"]
    return []


def _graded(
    db: sqlite3.Connection,
    assignment: Assignment,
    row: sqlite3.Row,
    name: str,
    folder: Path | None,
    reasons: list[str],
    policy: LatePolicy,
) -> Standing:
    result, marks = Result.from_json(row["result"]), rows.grades(db, row["id"])
    scores = {key: _score(mark) for key, mark in marks.items()}
    written = {slot(book.name, one.key) for book, one in assignment.exercises if one.written}
    waiting = {key for key, score in scores.items() if score is None}
    if waiting - (written & result.answers.keys()):
        reasons = reasons + result.problems
    for key, earlier in json.loads(row["changed"]).items():
        if marks[key]["needs_manual_grade"] and marks[key]["manual_score"] == earlier:
            reasons = [*reasons, f"{key} changed after you marked it: look again in formgrader"]
    receipt = files.receipt(folder) if folder else files.Receipt()
    notes = [*receipt.notes, *result.notes]
    if days := policy.days_late(row):
        notes.append(f"{days} day{'s' * (days > 1)} late")
    elif receipt.flagged_late and not row["timestamp"]:
        notes.append("the LMS flags it LATE but gives no time, so no penalty was applied")
    done = Status.NOT_YET_MARKED if waiting else Status.GRADED
    remarks = rows.comments(db, row["id"]).items()
    return Standing(
        student=row["student_id"],
        name=name,
        status=Status.NEEDS_ATTENTION if reasons else done,
        reasons=reasons,
        notes=list(dict.fromkeys(notes)),
        result=result,
        scores=scores,
        by_hand=frozenset(key for key, mark in marks.items() if mark["manual_score"] is not None),
        comments={key: one["manual_comment"] for key, one in remarks if one["manual_comment"]},
        days_late=days,
        share_lost=policy.share_lost(days),
        submission_id=row["id"],
    )


def _score(mark: sqlite3.Row) -> float | None:
    given = mark["auto_score"] if mark["manual_score"] is None else mark["manual_score"]
    return None if given is None else given + (mark["extra_credit"] or 0.0)
