"""Open nbgrader's gradebook, making it if need be, with our own tables beside nbgrader's.

nbgrader makes the schema and records the cells. Marks go in and out as plain SQL, since its own
layer commits row by row and takes a second to import.
"""

import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path

from filelock import FileLock, Timeout

from grader.course.assignment import Assignment
from grader.course.settings import Course
from grader.errors import CourseError
from grader.gradebook.cells import create_if_missing, has_table, record_cells
from grader.gradebook.copies import BACKUPS, keep_copy, keep_daily_copy
from grader.gradebook.facts import fact
from grader.gradebook.times import record_zone

FORMAT = 2
TABLES = Path(__file__).with_name("tables")


@contextmanager
def open_gradebook(
    course: Course, assignment: Assignment, wait: float = 2
) -> Iterator[sqlite3.Connection]:
    """The gradebook, knowing this assignment's current cells. One command has it at a time."""
    try:
        with locked(course, wait):
            is_new = create_if_missing(course, assignment)
            with closing(connect(course)) as db:
                _migrate(course, db, is_new)
                if not is_new:
                    keep_daily_copy(course, db)
                record_zone(db, course.timezone)
                record_cells(course, assignment, db, already=is_new)
                yield db
    except sqlite3.DatabaseError as error:
        raise CourseError(
            f"{course.database.name} cannot be used: {error}. There are copies in {BACKUPS}/."
        ) from error


@contextmanager
def locked(course: Course, wait: float = 2) -> Iterator[None]:
    try:
        with FileLock(course.root / ".course-lock", timeout=wait):
            yield
    except Timeout as error:
        raise CourseError(
            "another `course` command is using the gradebook. Wait for it."
        ) from error


def connect(course: Course) -> sqlite3.Connection:
    """A further connection to a gradebook that `open_gradebook` has made ready."""
    db = sqlite3.connect(course.database, timeout=30)
    db.row_factory = sqlite3.Row
    return db


def _migrate(course: Course, db: sqlite3.Connection, is_new: bool) -> None:
    """Each format only adds tables to the one before. nbgrader's own gradebook is format 0."""
    found = int(fact(db, "format") or 0) if has_table(db, "course_fact") else 0
    if found > FORMAT:
        raise CourseError("the gradebook was written by a newer version of this course. Update it.")
    if found < FORMAT:
        if not is_new:
            keep_copy(course, db, f"format-{FORMAT}")
        tables = "".join(path.read_text("utf-8") for path in sorted(TABLES.glob("*.sql")))
        stamp = f"REPLACE INTO course_fact VALUES ('format', '{FORMAT}');"
        db.executescript(f"BEGIN IMMEDIATE; {tables} {stamp} COMMIT;")
