"""What a marker should look at again: answers changed since marking, and unclaimed work."""

import json
import sqlite3

from grader.course.assignment import Assignment, cell_path
from grader.gradebook.marks import ONE_ROW, read_marks
from grader.gradebook.submissions import StoredSubmission
from grader.grading.results import SubmissionResult


def keep_earlier_answer(
    db: sqlite3.Connection, assignment: Assignment, stored: StoredSubmission, cell: str
) -> None:
    """Keep the answer that this cell's mark was given to, before a new result replaces it."""
    answers = SubmissionResult.from_json(stored.result).answers
    for notebook, exercise in assignment.exercises:
        if cell in (cell_path(notebook.name, one.key) for one in exercise.graded_cells):
            text = answers.get(cell_path(notebook.name, exercise.key), "")
            db.execute(
                "REPLACE INTO course_earlier_answer VALUES (?, ?, ?)", [stored.id, cell, text]
            )


def earlier_answer(db: sqlite3.Connection, submission: str, cell: str) -> str | None:
    """None if it changed while the gradebook had format 1, which kept none."""
    query = "SELECT text FROM course_earlier_answer WHERE submission_id = ? AND cell = ?"
    return next((row[0] for row in db.execute(query, [submission, cell]).fetchall()), None)


def flag_notebook(db: sqlite3.Connection, submission: str, cell: str, flag: bool = True) -> None:
    """Formgrader shows a flag beside the notebook that holds this cell."""
    mark = f"SELECT notebook_id FROM grade WHERE {ONE_ROW.format(table='grade')}"
    db.execute(
        f"UPDATE submitted_notebook SET flagged = :flag WHERE id = ({mark})",
        {"submission": submission, "cell": cell, "flag": flag},
    )


def follow_mark(db: sqlite3.Connection, submission: str, cell: str) -> None:
    """After a changed answer's mark is written, keep the note of the change and the flag true."""
    query = "SELECT changed FROM course_result WHERE submission_id = ?"
    changed = json.loads(db.execute(query, [submission]).fetchall()[0][0])
    if cell not in changed:
        return
    marks, notebook = read_marks(db, submission), cell.partition("/")[0]
    if marks[cell].needs_tutor:
        changed[cell] = marks[cell].manual
        query = "UPDATE course_result SET changed = ? WHERE submission_id = ?"
        db.execute(query, [json.dumps(changed), submission])
    waiting = (marks[key].needs_tutor for key in changed if key.startswith(f"{notebook}/"))
    flag_notebook(db, submission, cell, any(waiting))


def read_seen(db: sqlite3.Connection) -> dict[str, str]:
    """By submission, the hash of its files when a marker last read its unclaimed work."""
    return dict(db.execute("SELECT submission_id, content FROM course_seen").fetchall())


def set_seen(db: sqlite3.Connection, submission: str, content: str) -> None:
    db.execute("REPLACE INTO course_seen VALUES (?, ?)", [submission, content])
