"""Who is in the class. Each assignment has its own list, as Moodle's ids differ between them."""

import json
import re
import sqlite3
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from datetime import datetime

from grader.gradebook.times import from_column, to_column
from grader.gradebook.transaction import transaction

SUFFIX = re.compile(r"[JS]n?r\.?|II|III|IV")  # after a comma, but no first name
NAME = "trim(coalesce(first_name, '') || ' ' || coalesce(last_name, ''))"
EVERY_ASSIGNMENT = ""


@dataclass(frozen=True)
class Enrolment:
    """What downloads and sheets have said about one student or group in one assignment."""

    name: str = ""  # as the LMS has it
    other_ids: dict[str, str] = field(default_factory=dict)  # such as {"email": ...}
    group_id: str = ""  # the folder that holds the work of the student's group
    deadline: datetime | None = None  # their own, in UTC
    unread_time: str = ""  # a time of handing in that could not be read
    unread_deadline: str = ""
    is_draft: bool = False
    left_over_from: datetime | None = None  # if the work is a term older than the class's


def enrolments(
    db: sqlite3.Connection, assignment: str, student: str | None = None
) -> dict[str, Enrolment]:
    """Everyone's, or only those of one student or of one group and its members."""
    query = """SELECT * FROM course_enrolment WHERE assignment = :assignment
        AND (:student IS NULL OR :student IN (student, group_id))"""
    return {
        row["student"]: Enrolment(
            row["name"],
            json.loads(row["other_ids"]),
            row["group_id"],
            from_column(row["deadline"]),
            row["unread_time"],
            row["unread_deadline"],
            bool(row["is_draft"]),
            from_column(row["left_over_from"]),
        )
        for row in db.execute(query, {"assignment": assignment, "student": student})
    }


def update_enrolment(
    db: sqlite3.Connection, assignment: str, student: str, **fields: object
) -> None:
    """Set some of the fields of an `Enrolment`."""
    values = [
        to_column(v) if isinstance(v, datetime) else json.dumps(v) if isinstance(v, dict) else v
        for v in fields.values()
    ]
    query = f"""INSERT INTO course_enrolment (assignment, student, {", ".join(fields)})
        VALUES (?, ?{", ?" * len(fields)})
        ON CONFLICT DO UPDATE SET {", ".join(f"{name} = excluded.{name}" for name in fields)}"""
    with transaction(db):
        db.execute(query, [assignment, student, *values])


def enrol(db: sqlite3.Connection, assignment: str, names: Mapping[str, str]) -> None:
    """Add students by id. An empty name leaves the known one, and so does a tutor's edit."""
    with transaction(db):
        for student, name in names.items():
            db.execute("INSERT OR IGNORE INTO student (id) VALUES (?)", [student])
            db.execute("INSERT OR IGNORE INTO course_roster VALUES (?, ?)", [assignment, student])
            if name:
                _set_name(db, assignment, student, name)


def _set_name(db: sqlite3.Connection, assignment: str, student: str, name: str) -> None:
    last, comma, first = name.partition(", ")
    if not comma or SUFFIX.fullmatch(first):
        first, _, last = name.partition(" ") if comma else name.rpartition(" ")
    whole = f"{first} {last}".strip()
    update_enrolment(db, assignment, student, name=whole)
    query = f"SELECT {NAME}, name FROM student LEFT JOIN course_name ON student = id WHERE id = ?"
    now, ours = db.execute(query, [student]).fetchone()
    # Where we have no record, a single word is from a download's file names, not from a tutor.
    if now in ("", ours, whole) or (ours is None and " " not in now):
        query = "UPDATE student SET first_name = ?, last_name = ? WHERE id = ?"
        db.execute(query, [first or None, last, student])
        db.execute("REPLACE INTO course_name VALUES (?, ?)", [student, whole])


def class_list(
    db: sqlite3.Connection, assignment: str, student: str | None = None
) -> dict[str, str]:
    """Names by id. Students whom the tutor added through nbgrader belong to every assignment."""
    query = f"""
        SELECT id, CASE WHEN {NAME} = ours.name AND here.name != '' THEN here.name ELSE {NAME} END
        FROM student LEFT JOIN course_name AS ours ON ours.student = id
        LEFT JOIN course_enrolment AS here ON here.student = id AND here.assignment = :name
        WHERE {"id = :student AND" if student else ""} (
        EXISTS (SELECT 1 FROM course_roster WHERE assignment = :name AND student = id)
        OR id NOT IN (SELECT student FROM course_roster)
        OR id IN (SELECT student_id FROM submitted_assignment
                  WHERE assignment_id = (SELECT id FROM assignment WHERE name = :name)))"""
    return dict(db.execute(query, {"name": assignment, "student": student}).fetchall())


def students_with_names(db: sqlite3.Connection) -> set[str]:
    """In any assignment."""
    return {student for (student,) in db.execute(f"SELECT id FROM student WHERE {NAME} != ''")}


def withdrawn(db: sqlite3.Connection, assignment: str) -> set[str]:
    query = "SELECT student FROM course_withdrawn WHERE assignment IN (?, ?)"
    return {student for (student,) in db.execute(query, [assignment, EVERY_ASSIGNMENT])}


def set_withdrawn(db: sqlite3.Connection, ids: Iterable[tuple[str, str]], is_gone: bool) -> None:
    """Each of `ids` is an assignment, and the student's id in it."""
    add = "INSERT OR IGNORE INTO course_withdrawn VALUES (?, ?)"
    remove = "DELETE FROM course_withdrawn WHERE assignment = ? AND student = ?"
    with transaction(db):
        db.executemany(add if is_gone else remove, ids)
