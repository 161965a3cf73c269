"""Due dates, extensions and the late policy, in nbgrader's own fields. Stored times are UTC."""

import math
import re
import sqlite3
from collections.abc import Mapping
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta, tzinfo

from dateutil import tz

from grader.course.settings import Course
from grader.errors import CourseError
from grader.gradebook.submissions import StoredSubmission
from grader.gradebook.times import EPOCH, from_column, to_column
from grader.gradebook.transaction import transaction


@dataclass(frozen=True)
class LatePolicy:
    grace: timedelta
    percent_per_day: float

    @classmethod
    def of(cls, course: Course) -> "LatePolicy":
        grace = timedelta(minutes=course.number("grace_minutes", 0))
        return cls(grace, course.number("late_percent_per_day", 0))

    def days_late(self, submission: StoredSubmission) -> int:
        """Each day begun since the student's own deadline counts, once the grace is over."""
        if not submission.handed_in or not submission.due:
            return 0
        late = submission.handed_in - submission.due - submission.extension
        return math.ceil(late / timedelta(days=1)) if late > self.grace else 0

    def share_lost(self, days_late: int) -> float:
        return min(1.0, days_late * self.percent_per_day / 100)


def set_due(db: sqlite3.Connection, assignment: str, when: str, zone: tzinfo) -> datetime:
    """Only year-first dates are taken: 01/02/2027 could be either of two days."""
    try:
        due = datetime.fromisoformat(when.strip())
    except ValueError as error:
        raise CourseError(f'{when!r} is not a date such as "2027-03-01 17:00".') from error
    if re.fullmatch(r"[\d-]+", when.strip()):
        due += timedelta(days=1, seconds=-1)  # a bare date means the end of that day
    due = due if due.tzinfo else due.replace(tzinfo=zone)
    if not tz.datetime_exists(due) or tz.datetime_ambiguous(due):
        raise CourseError(f"The clocks change at {when}. Add the offset, such as +01:00.")
    with transaction(db):
        stored = to_column(due.astimezone(UTC).replace(tzinfo=None))
        db.execute("UPDATE assignment SET duedate = ? WHERE name = ?", [stored, assignment])
    return due


def extend(
    db: sqlite3.Connection, assignment: str, student: str, days: float, zone: tzinfo
) -> datetime:
    """The new deadline is at the same time of day, even if the clocks change in between."""
    (stored,) = db.execute("SELECT duedate FROM assignment WHERE name = ?", [assignment]).fetchone()
    if not (due := from_column(stored)):
        raise CourseError(f"{assignment} has no due date to extend. Set one with `course due`.")
    if not 0 <= days <= 3650:
        raise CourseError("An extension is from 0 to 3650 days.")
    due = due.replace(tzinfo=UTC)
    deadline = due.astimezone(zone) + timedelta(days=days)
    length = to_column(EPOCH + (deadline.astimezone(UTC) - due)) if days else None
    with transaction(db):
        db.execute("REPLACE INTO course_extension VALUES (?, ?, ?)", [assignment, student, length])
    apply_extensions(db)
    return deadline


def apply_extensions(db: sqlite3.Connection) -> None:
    """Move extensions into nbgrader's field, which exists only once there is a submission."""
    query = """
        SELECT early.rowid, early.extension, work.id FROM course_extension AS early
        JOIN assignment ON assignment.name = early.assignment
        JOIN submitted_assignment AS work
        ON assignment_id = assignment.id AND student_id = student"""
    with transaction(db):
        for row, length, work in db.execute(query).fetchall():
            db.execute("UPDATE submitted_assignment SET extension = ? WHERE id = ?", [length, work])
            db.execute("DELETE FROM course_extension WHERE rowid = ?", [row])


def record_penalties(db: sqlite3.Connection, penalties: Mapping[str, Mapping[str, float]]) -> None:
    """Copy late penalties, by submission and then notebook, into nbgrader's field."""
    query = """
        UPDATE submitted_notebook SET late_submission_penalty = :lost
        WHERE assignment_id = :submission AND late_submission_penalty IS NOT :lost
        AND notebook_id IN (SELECT id FROM notebook WHERE name = :notebook)"""
    with transaction(db):
        for submission, by_notebook in penalties.items():
            for notebook, lost in by_notebook.items():
                values = {"submission": submission, "notebook": notebook, "lost": lost or None}
                db.execute(query, values)
