"""Open nbgrader's gradebook, making it if need be, with our own tables beside nbgrader's.

nbgrader makes the schema and records the cells. Marks go in and out as plain SQL, since its own
layer commits row by row and takes a second to import.
"""

import os
import sqlite3
import tempfile
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path

from filelock import FileLock, Timeout

from grader.course.assignment import Assignment, cell_path
from grader.course.release import generate
from grader.course.settings import Course
from grader.course.sources import graded_keys
from grader.errors import CourseError
from grader.hashes import hash_files
from grader.intake.folder import submitted

FORMAT = 2
TABLES = Path(__file__).with_name("tables")


@contextmanager
def open_gradebook(
    course: Course, assignment: Assignment, wait: float = 2
) -> Iterator[sqlite3.Connection]:
    """The gradebook, knowing this assignment's current cells. One command has it at a time."""
    try:
        with FileLock(course.root / ".course-lock", timeout=wait):
            is_new = not course.database.exists()
            if is_new:
                _create(course, assignment)
            with closing(connect(course)) as db:
                _register(course, assignment, db, is_new)
                yield db
    except Timeout as error:
        raise CourseError(
            "another `course` command is using the gradebook. Wait for it."
        ) from error
    except sqlite3.DatabaseError as error:
        raise CourseError(f"{course.database.name} cannot be used: {error}") from error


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


def connect(course: Course) -> sqlite3.Connection:
    """A further connection to a gradebook that `open_gradebook` has made ready."""
    db = sqlite3.connect(course.database, timeout=30)
    db.row_factory = sqlite3.Row
    return db


def _create(course: Course, assignment: Assignment) -> None:
    """Made aside and moved into place, so that an interruption leaves no half of one."""
    require_same_cells(course, assignment)
    with tempfile.TemporaryDirectory(prefix=".course-", dir=course.database.parent) as scratch:
        generate(course, assignment.name, database=Path(scratch, "new.db"))
        os.replace(Path(scratch, "new.db"), course.database)


def _register(course: Course, assignment: Assignment, db: sqlite3.Connection, done: bool) -> None:
    if not _has_table(db, "grade"):
        generate(course, assignment.name, database=course.database)
    _migrate(db)
    facts = dict(db.execute("SELECT name, value FROM course_fact").fetchall())
    stamp = hash_files(notebook.path for notebook in assignment.notebooks)
    known = db.execute("SELECT 1 FROM assignment WHERE name = ?", [assignment.name]).fetchall()
    if known and facts.get(f"cells of {assignment.name}") == stamp:
        return
    if not done:
        require_same_cells(course, assignment)
        generate(course, assignment.name, database=course.database)
    with db:
        db.execute("REPLACE INTO course_fact VALUES (?, ?)", [f"cells of {assignment.name}", stamp])


def _migrate(db: sqlite3.Connection) -> None:
    """Each format only adds tables to the one before. nbgrader's own gradebook is format 0."""
    query = "SELECT value FROM course_fact WHERE name = 'format'"
    stored = db.execute(query).fetchall() if _has_table(db, "course_fact") else []
    found = int(stored[0][0]) if stored else 0
    if found > FORMAT:
        raise CourseError("the gradebook was written by a newer version of this course. Update it.")
    if found < FORMAT:
        tables = "".join(path.read_text("utf-8") for path in sorted(TABLES.glob("*.sql")))
        stamp = f"REPLACE INTO course_fact VALUES ('format', '{FORMAT}');"
        db.executescript(f"BEGIN IMMEDIATE; {tables} {stamp} COMMIT;")


def _cells_with_submissions(course: Course, assignment: Assignment) -> set[str]:
    """The cells that marks were recorded for or, before any are, the cells that were released."""
    if course.database.exists():
        with closing(connect(course)) as db:
            query = """
                SELECT notebook.name || '/' || base_cell.name FROM base_cell
                JOIN notebook ON notebook.id = notebook_id
                JOIN assignment ON assignment.id = notebook.assignment_id
                WHERE assignment.name = ?
                AND assignment.id IN (SELECT assignment_id FROM submitted_assignment)"""
            rows = (
                db.execute(query, [assignment.name]).fetchall() if _has_table(db, "grade") else []
            )
            if rows:
                return {row[0] for row in rows}
    if not submitted(course, assignment.name):
        return set()
    released = (course.folder("release") / assignment.name).glob("*.ipynb")
    return {cell_path(path.stem, key) for path in released for key in graded_keys(path)}


def _has_table(db: sqlite3.Connection, name: str) -> bool:
    return bool(db.execute("SELECT 1 FROM sqlite_master WHERE name = ?", [name]).fetchall())
