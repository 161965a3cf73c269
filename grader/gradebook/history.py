"""Who changed what and when, from which each marker can undo their own steps."""

import json
import sqlite3
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any


@dataclass(frozen=True)
class Step:
    id: int
    kind: str
    changes: list[list[Any]]  # each is [what, before, after]


def add_step(
    db: sqlite3.Connection, assignment: str, marker: str, kind: str, changes: Sequence[Any]
) -> None:
    query = "INSERT INTO course_history (assignment, marker, kind, changes) VALUES (?, ?, ?, ?)"
    db.execute(query, [assignment, marker, kind, json.dumps(changes, default=vars)])


def take_last_step(db: sqlite3.Connection, assignment: str, marker: str) -> Step | None:
    """A marker's latest step that still stands, which from now on counts as undone."""
    query = """
        SELECT id, kind, changes FROM course_history
        WHERE assignment = ? AND marker = ? AND undone IS NULL ORDER BY id DESC LIMIT 1"""
    for step, kind, changes in db.execute(query, [assignment, marker]).fetchall():
        db.execute("UPDATE course_history SET undone = CURRENT_TIMESTAMP WHERE id = ?", [step])
        return Step(step, kind, json.loads(changes))
    return None


def outside_writes(db: sqlite3.Connection) -> int:
    """A number that changes whenever another connection has written to the gradebook."""
    return int(db.execute("PRAGMA data_version").fetchall()[0][0])
