"""Who is in the class. Each assignment has its own list, as Moodle's ids differ between them."""

import re
import sqlite3
from collections.abc import Mapping

SUFFIX = re.compile(r"[JS]n?r\.?|II|III|IV")  # after a comma, but no first name


def enrol(db: sqlite3.Connection, assignment: str, names: Mapping[str, str]) -> None:
    """Add students by id. An empty name leaves the known one as it is."""
    with db:
        for student, name in names.items():
            db.execute("INSERT OR IGNORE INTO student (id) VALUES (?)", [student])
            db.execute("INSERT OR IGNORE INTO course_roster VALUES (?, ?)", [assignment, student])
            if name:
                last, comma, first = name.partition(", ")
                if not comma or SUFFIX.fullmatch(first):
                    first, _, last = name.partition(" ") if comma else name.rpartition(" ")
                db.execute(
                    "UPDATE student SET first_name = ?, last_name = ? WHERE id = ?",
                    [first or None, last, student],
                )


def class_list(db: sqlite3.Connection, assignment: str) -> dict[str, str]:
    """Names by id. Students whom the tutor added through nbgrader belong to every assignment."""
    query = """
        SELECT id, first_name, last_name FROM student
        WHERE id IN (SELECT student FROM course_roster WHERE assignment = :name)
        OR id NOT IN (SELECT student FROM course_roster)
        OR id IN (SELECT student_id FROM submitted_assignment
                  WHERE assignment_id = (SELECT id FROM assignment WHERE name = :name))"""
    rows = db.execute(query, {"name": assignment})
    return {student: " ".join(filter(None, name)) for student, *name in rows}
