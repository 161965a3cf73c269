"""Give an assignment's student another id, with their marks, comments and files."""

import sqlite3
from contextlib import suppress

from grader.course.settings import Course
from grader.gradebook.transaction import transaction
from grader.intake.versions import REPLACED

BY_STUDENT = ("course_roster", "course_enrolment", "course_extension", "course_withdrawn")


def rename_student(
    course: Course, db: sqlite3.Connection, assignment: str, old: str, new: str
) -> None:
    """The submitted folder moves last, so after an interruption the next collect does it again."""
    _rename_rows(db, {"assignment": assignment, "old": old, "new": new})
    steps = [course.folder(step) for step in ("feedback", "autograded", "submitted")]
    for root in [course.root / REPLACED, *steps]:
        source, target = root / old / assignment, root / new / assignment
        if source.exists() and not target.exists():
            target.parent.mkdir(exist_ok=True)
            source.rename(target)
            with suppress(OSError):  # it holds other assignments
                source.parent.rmdir()


def has_hand_marks(db: sqlite3.Connection, assignment: str, student: str) -> bool:
    query = """
        SELECT 1 FROM submitted_assignment AS work
        JOIN assignment ON assignment.id = work.assignment_id
        JOIN submitted_notebook AS book ON book.assignment_id = work.id
        JOIN grade ON grade.notebook_id = book.id
        WHERE assignment.name = ? AND student_id = ? AND manual_score IS NOT NULL LIMIT 1"""
    return bool(db.execute(query, [assignment, student]).fetchall())


def _rename_rows(db: sqlite3.Connection, names: dict[str, str]) -> None:
    with transaction(db):
        db.execute("INSERT OR IGNORE INTO student (id) VALUES (:new)", names)
        db.execute(
            """UPDATE OR IGNORE submitted_assignment SET student_id = :new WHERE student_id = :old
            AND assignment_id = (SELECT id FROM assignment WHERE name = :assignment)""",
            names,
        )
        for table in BY_STUDENT:
            rows = "WHERE assignment = :assignment AND student = :old"
            db.execute(f"UPDATE OR IGNORE {table} SET student = :new {rows}", names)
            db.execute(f"DELETE FROM {table} {rows}", names)
        db.execute(
            """DELETE FROM student WHERE id = :old AND id NOT IN (SELECT student FROM course_roster)
            AND id NOT IN (SELECT student_id FROM submitted_assignment)""",
            names,
        )
