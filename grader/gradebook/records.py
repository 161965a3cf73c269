"""Where each student stands now. Feedback, report and export all read this, and nothing else."""

import sqlite3
from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass, replace
from datetime import timedelta
from pathlib import Path

from grader.course.assignment import Assignment, cell_path
from grader.course.settings import Course
from grader.gradebook import doubts
from grader.gradebook.deadlines import own_deadline, waiting_extensions
from grader.gradebook.dropped import counted
from grader.gradebook.lateness import DAY, LatePolicy
from grader.gradebook.marks import Mark, read_comments, read_marks
from grader.gradebook.owners import owners
from grader.gradebook.people import Enrolment
from grader.gradebook.student_record import Status, StudentRecord
from grader.gradebook.submissions import StoredSubmission, find_submission, staleness
from grader.grading.results import SubmissionResult
from grader.grading.version import version
from grader.intake.folder import receipt

OPEN_MARK = Mark(None, None, None, True)


@dataclass(frozen=True)
class _Rules:
    """What is the same for the whole class."""

    version: str  # of today's tests
    points: dict[str, float]  # of each cell that counts
    written: set[str]  # the cells that a tutor marks
    policy: LatePolicy
    waiting_extensions: dict[str, timedelta]


def class_records(
    course: Course,
    assignment: Assignment,
    db: sqlite3.Connection,
    only: Collection[str] | None = None,
) -> list[StudentRecord]:
    """Everyone who is enrolled or handed in, or `only` these, by id. Penalties are made afresh.

    A group has one record, and its members have none. Withdrawn students are left out.
    """
    rules, records = _rules(course, assignment, db), []
    for owner in owners(course, assignment.name, db, only):
        record = StudentRecord(owner.id, owner.name, Status.NOT_SUBMITTED, members=owner.members)
        stored, folder = find_submission(db, assignment.name, owner.id), owner.folder
        if folder and stored and stored.result:
            record = _with_marks(record, db, stored, folder, rules)
            record = _with_lateness(record, stored, folder, owner.enrolments, rules)
        elif folder:
            record = replace(record, status=Status.NOT_YET_MARKED, notes=["run `course grade`"])
        elif stored:
            record = replace(record, notes=["the folder is gone; its marks count if it comes back"])
        records.append(record)
    return records


def each_student(records: Iterable[StudentRecord]) -> list[StudentRecord]:
    """With a group's record given to each of its members instead."""
    found = []
    for record in records:
        notes = [f"in {record.name}", *record.notes]
        shared = [
            replace(record, student=student, name=name, notes=notes, members={})
            for student, name in record.members.items()
        ]
        found += shared or [record]
    return sorted(found, key=lambda record: record.student)


def _rules(course: Course, assignment: Assignment, db: sqlite3.Connection) -> _Rules:
    cells = [
        (cell_path(book.name, cell.key), cell.points, exercise.written)
        for book, exercise in counted(db, assignment).exercises
        for cell in exercise.graded_cells
    ]
    return _Rules(
        version=version(course, assignment),
        points={path: points for path, points, _ in cells},
        written={path for path, _, is_written in cells if is_written},
        policy=LatePolicy.of(course),
        waiting_extensions=waiting_extensions(db, assignment.name),
    )


def _with_marks(
    record: StudentRecord,
    db: sqlite3.Connection,
    stored: StoredSubmission,
    folder: Path,
    rules: _Rules,
) -> StudentRecord:
    result, given = SubmissionResult.from_json(stored.result), read_marks(db, stored.id)
    marks = {key: given.get(key, OPEN_MARK) for key in rules.points}
    waiting = [key for key, mark in marks.items() if mark.score is None]
    stale = staleness(stored, folder, rules.version).value
    reasons = [
        *([stale] if stale else []),
        *doubts.causes_of_open_marks(waiting, result, rules.written),
        *doubts.changed_since_marking(stored, marks),
        *doubts.marks_out_of_range(marks, rules.points),
    ]
    progress = Status.NOT_YET_MARKED if waiting else Status.GRADED
    extra = sum(mark.extra_credit or 0.0 for mark in marks.values())
    return replace(
        record,
        status=Status.NEEDS_ATTENTION if reasons else progress,
        reasons=reasons,
        notes=result.notes + [f"has {extra:g} of extra credit"] * bool(extra),
        result=result,
        submission=stored,
        marks=marks,
        comments=read_comments(db, stored.id),
    )


def _with_lateness(
    record: StudentRecord,
    stored: StoredSubmission,
    folder: Path,
    enrolled: Mapping[str, Enrolment],
    rules: _Rules,
) -> StudentRecord:
    policy, from_lms = rules.policy, receipt(folder)
    extensions = [stored.extension, *(rules.waiting_extensions.get(one) for one in enrolled)]
    deadline = own_deadline(stored.due, extensions, [one.deadline for one in enrolled.values()])
    notes, late = [*from_lms.notes, *record.notes], timedelta(0)
    if stored.handed_in and deadline:
        late = policy.how_late(stored.handed_in, deadline)
    elif from_lms.flagged_late and policy.flag_days and deadline == stored.due:
        late = policy.flag_days * DAY
    elif from_lms.flagged_late and not stored.handed_in:
        notes.append("the LMS flags it LATE but gives no time, so no penalty was applied")
    if days := policy.days(late):
        notes.append(f"{days} day{'s' * (days > 1)} late")
    if any(one.is_draft for one in enrolled.values()):
        notes.append("the LMS has it as a draft, never submitted")
    reasons = record.reasons + doubts.from_an_earlier_term(enrolled[record.student], stored)
    if policy.costs_marks and deadline:
        reasons += doubts.unread_times(enrolled.values(), stored, is_late=days > 0)
        reasons += doubts.late_again(from_lms, stored, deadline)
    return replace(
        record,
        status=Status.NEEDS_ATTENTION if reasons else record.status,
        reasons=reasons,
        notes=list(dict.fromkeys(notes)),
        days_late=days,
        shares_lost=policy.shares_lost(record.student, record.earned_by_notebook, late),
        deadline=deadline,
    )
