"""Which marks have gone into a sheet, so that one that was used before can be recognised."""

import sqlite3
from collections.abc import Iterable

from grader.gradebook.transaction import transaction


def exported_marks(db: sqlite3.Connection, assignment: str) -> dict[tuple[str, str], set[float]]:
    """By student, and by when the sheet said that the LMS had last graded them."""
    found: dict[tuple[str, str], set[float]] = {}
    query = "SELECT student, graded_at, mark FROM course_exported WHERE assignment = ?"
    for student, graded_at, mark in db.execute(query, [assignment]):
        found.setdefault((student, graded_at), set()).add(mark)
    return found


def record_exported(
    db: sqlite3.Connection, assignment: str, marks: Iterable[tuple[str, str, float]]
) -> None:
    with transaction(db):
        rows = [(assignment, *one) for one in marks]
        db.executemany("INSERT OR IGNORE INTO course_exported VALUES (?, ?, ?, ?)", rows)
