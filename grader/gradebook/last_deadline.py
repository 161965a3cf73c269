"""When the last student may still hand an assignment in."""

from contextlib import closing
from datetime import UTC, datetime

from grader.course.settings import Course
from grader.gradebook.cells import has_table
from grader.gradebook.connection import connect
from grader.gradebook.times import EPOCH, from_column

DUE = """
    SELECT duedate, MAX(extension) FROM assignment
    LEFT JOIN submitted_assignment ON assignment_id = assignment.id WHERE name = ?"""
NOT_YET_IN = "SELECT MAX(extension) FROM course_extension WHERE assignment = ?"


def last_deadline(course: Course, assignment: str) -> datetime | None:
    """The due date with the longest extension. None if the gradebook has no due date."""
    if not course.database.exists():
        return None
    with closing(connect(course)) as db:
        due, *extensions = db.execute(DUE, [assignment]).fetchone()
        if has_table(db, "course_extension"):
            extensions += db.execute(NOT_YET_IN, [assignment]).fetchone()
    longest = max(from_column(one) or EPOCH for one in extensions) - EPOCH
    return (moment + longest).replace(tzinfo=UTC) if (moment := from_column(due)) else None
