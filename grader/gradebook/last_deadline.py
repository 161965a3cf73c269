"""When the last student may still hand an assignment in."""

from datetime import UTC, datetime

from grader.course.assignment import Assignment
from grader.course.settings import Course
from grader.gradebook.connection import open_gradebook
from grader.gradebook.deadlines import due_date
from grader.gradebook.times import EPOCH, from_column

FROM_THE_LMS = "SELECT MAX(deadline) FROM course_enrolment WHERE assignment = ?"
LONGEST_EXTENSION = """
    SELECT MAX(extension) FROM (
        SELECT extension FROM course_extension WHERE assignment = :name
        UNION SELECT extension FROM submitted_assignment
        JOIN assignment ON assignment_id = assignment.id WHERE name = :name)"""


def last_deadline(course: Course, assignment: Assignment) -> datetime | None:
    """With the longest extension, ours or the LMS's. None if the gradebook knows no deadline."""
    if not course.database.exists():
        return None
    with open_gradebook(course, assignment) as db:
        (own,) = db.execute(FROM_THE_LMS, [assignment.name]).fetchone()
        (longest,) = db.execute(LONGEST_EXTENSION, {"name": assignment.name}).fetchone()
        due = due_date(db, assignment.name)
    extended = due and due + ((from_column(longest) or EPOCH) - EPOCH)
    last = max(filter(None, [extended, from_column(own)]), default=None)
    return last.replace(tzinfo=UTC) if last else None
