"""Single values that the gradebook keeps by name."""

import sqlite3

from grader.gradebook.transaction import transaction


def fact(db: sqlite3.Connection, name: str) -> str:
    rows = db.execute("SELECT value FROM course_fact WHERE name = ?", [name]).fetchall()
    return rows[0][0] if rows else ""


def set_fact(db: sqlite3.Connection, name: str, value: str) -> None:
    if fact(db, name) != value:
        with transaction(db):
            db.execute("REPLACE INTO course_fact VALUES (?, ?)", [name, value])
