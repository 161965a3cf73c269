"""Due dates and extensions, in nbgrader's own fields. Stored times are UTC."""

import re
import sqlite3
from collections.abc import Iterable, Mapping
from datetime import datetime, timedelta, tzinfo

from dateutil import tz

from grader.course.dates import END_OF_DAY, UnclearTime, as_utc, from_utc, read_time
from grader.errors import CourseError
from grader.gradebook.times import EPOCH, from_column, to_column
from grader.gradebook.transaction import transaction

MAX_DAYS = 3650
TIME_ALONE = re.compile(r"\d\d?(:\d\d|(:\d\d)? ?[ap]m)( ?[a-z/_]+| ?[+-][\d:]+)?", re.IGNORECASE)


def due_date(db: sqlite3.Connection, assignment: str) -> datetime | None:
    rows = db.execute("SELECT duedate FROM assignment WHERE name = ?", [assignment]).fetchall()
    return from_column(rows[0][0]) if rows else None


def set_due(db: sqlite3.Connection, assignment: str, when: str, zone: tzinfo) -> datetime:
    """A date alone means the end of that day. A time alone keeps the day that is set."""
    if TIME_ALONE.fullmatch(when.strip()) and (before := due_date(db, assignment)):
        when = f"{from_utc(before, zone):%Y-%m-%d} {when}"
    try:
        due = read_time(when, zone, END_OF_DAY)
    except UnclearTime as why:
        example = '"2027-03-01 17:00"'
        raise CourseError(f"{when!r} is not a date such as {example}: it {why}.") from why
    if due.tzinfo is zone and (not tz.datetime_exists(due) or tz.datetime_ambiguous(due)):
        raise CourseError(f"The clocks change at {when}. Add the offset, such as +01:00.")
    with transaction(db):
        stored = to_column(as_utc(due))
        db.execute("UPDATE assignment SET duedate = ? WHERE name = ?", [stored, assignment])
    return due.astimezone(zone)


def extend(
    db: sqlite3.Connection, assignment: str, student: str, days: float, zone: tzinfo
) -> datetime:
    """The new deadline is at the same time of day, even if the clocks change in between."""
    if not (due := due_date(db, assignment)):
        raise CourseError(f"{assignment} has no due date to extend. Set one with `course due`.")
    if not 0 <= days <= MAX_DAYS:
        raise CourseError(f"An extension is from 0 to {MAX_DAYS} days.")
    deadline = from_utc(due, zone) + timedelta(days=days)
    length = to_column(EPOCH + (as_utc(deadline) - due)) if days else None
    with transaction(db):
        db.execute("REPLACE INTO course_extension VALUES (?, ?, ?)", [assignment, student, length])
    apply_extensions(db)
    return deadline


def waiting_extensions(db: sqlite3.Connection, assignment: str) -> dict[str, timedelta]:
    """Those of students without a submission of their own, such as the members of a group."""
    query = "SELECT student, extension FROM course_extension WHERE assignment = ?"
    rows = db.execute(query, [assignment])
    return {student: (from_column(length) or EPOCH) - EPOCH for student, length in rows}


def own_deadline(
    due: datetime | None,
    extensions: Iterable[timedelta | None],
    from_sheets: Iterable[datetime | None],
) -> datetime | None:
    """The latest that a student, or anyone in a group, was given. Without any, the class's."""
    extended = [due + length for length in extensions if due and length]
    return max([*extended, *filter(None, from_sheets)], default=due)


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
