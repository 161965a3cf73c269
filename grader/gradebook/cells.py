"""Have nbgrader make the gradebook, and record an assignment's cells in it."""

import os
import sqlite3
import tempfile
from contextlib import closing
from pathlib import Path

from grader.course.assignment import Assignment, cell_path
from grader.course.release import generate
from grader.course.settings import Course
from grader.course.sources import graded_keys
from grader.errors import CourseError
from grader.hashes import hash_files
from grader.intake.folder import submitted


def create_if_missing(course: Course, assignment: Assignment) -> bool:
    """Made aside and moved into place, so that an interruption leaves no half of one."""
    if course.database.exists() and course.database.stat().st_size:
        return False
    require_same_cells(course, assignment)
    with tempfile.TemporaryDirectory(prefix=".course-", dir=course.database.parent) as scratch:
        generate(course, assignment.name, database=Path(scratch, "new.db"))
        os.replace(Path(scratch, "new.db"), course.database)
    return True


def record_cells(
    course: Course, assignment: Assignment, db: sqlite3.Connection, already: bool
) -> None:
    """Record them if they have changed. `already` says that nbgrader has just done its part."""
    facts = dict(db.execute("SELECT name, value FROM course_fact").fetchall())
    stamp = hash_files(notebook.path for notebook in assignment.notebooks)
    known = db.execute("SELECT 1 FROM assignment WHERE name = ?", [assignment.name]).fetchall()
    if known and facts.get(f"cells of {assignment.name}") == stamp:
        return
    if not already:
        require_same_cells(course, assignment)
        generate(course, assignment.name, database=course.database)
    with db:
        db.execute("REPLACE INTO course_fact VALUES (?, ?)", [f"cells of {assignment.name}", stamp])


def require_same_cells(course: Course, assignment: Assignment) -> None:
    """Once work is handed in, the marks hang on the set of answer and test cells."""
    before = _cells_with_submissions(course, assignment)
    now = {
        cell_path(book.name, cell.key)
        for book in assignment.notebooks
        for cell in book.cells
        if cell.key
    }
    if before and before != now:
        changes = [f"{cell} was added" for cell in sorted(now - before)]
        changes += [f"{cell} was removed" for cell in sorted(before - now)]
        raise CourseError(
            f"{assignment.name} has submissions, so its graded cells cannot change: "
            f"{', '.join(changes[:6])}. Undo that, or put the new cells in a new assignment."
        )


def has_table(db: sqlite3.Connection, name: str) -> bool:
    return bool(db.execute("SELECT 1 FROM sqlite_master WHERE name = ?", [name]).fetchall())


def _cells_with_submissions(course: Course, assignment: Assignment) -> set[str]:
    """The cells that marks were recorded for or, before any are, the cells that were released."""
    if course.database.exists():
        with closing(sqlite3.connect(course.database, timeout=30)) as db:
            query = """
                SELECT notebook.name || '/' || base_cell.name FROM base_cell
                JOIN notebook ON notebook.id = notebook_id
                JOIN assignment ON assignment.id = notebook.assignment_id
                WHERE assignment.name = ?
                AND assignment.id IN (SELECT assignment_id FROM submitted_assignment)"""
            rows = db.execute(query, [assignment.name]).fetchall() if has_table(db, "grade") else []
            if rows:
                return {row[0] for row in rows}
    if not submitted(course, assignment.name):
        return set()
    released = (course.folder("release") / assignment.name).glob("*.ipynb")
    return {cell_path(path.stem, key) for path in released for key in graded_keys(path)}
