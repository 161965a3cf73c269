"""Exercises that count for nobody. Their marks stay in the gradebook, so that it can be undone."""

import sqlite3
from dataclasses import replace

from grader.course.assignment import Assignment, cell_path
from grader.gradebook.transaction import transaction


def counted(db: sqlite3.Connection, assignment: Assignment) -> Assignment:
    """The assignment without its dropped exercises."""
    query = "SELECT exercise FROM course_dropped WHERE assignment = ?"
    if not (dropped := {path for (path,) in db.execute(query, [assignment.name])}):
        return assignment
    notebooks = []
    for book in assignment.notebooks:
        kept = (one for one in book.exercises if cell_path(book.name, one.key) not in dropped)
        notebooks.append(replace(book, exercises=tuple(kept)))
    return replace(assignment, notebooks=tuple(notebooks))


def set_dropped(db: sqlite3.Connection, assignment: str, exercise: str, dropped: bool) -> None:
    """`exercise` is the `cell_path` of its answer."""
    add = "INSERT OR IGNORE INTO course_dropped VALUES (?, ?)"
    remove = "DELETE FROM course_dropped WHERE assignment = ? AND exercise = ?"
    with transaction(db):
        db.execute(add if dropped else remove, [assignment, exercise])
