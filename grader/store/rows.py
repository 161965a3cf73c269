"""The gradebook's rows for one submission."""

import sqlite3


def submission(db: sqlite3.Connection, assignment: str, student: str) -> sqlite3.Row | None:
    """nbgrader's row, with the due date and our own columns, which are NULL until we grade it."""
    query = """
        SELECT work.*, duedate, course_result.* FROM submitted_assignment AS work
        JOIN assignment ON assignment.id = work.assignment_id
        LEFT JOIN course_result ON submission_id = work.id
        WHERE assignment.name = ? AND student_id = ?"""
    return next(iter(db.execute(query, [assignment, student]).fetchall()), None)


def grades(db: sqlite3.Connection, submission_id: str) -> dict[str, sqlite3.Row]:
    return _by_slot(db, "grade", submission_id)


def comments(db: sqlite3.Connection, submission_id: str) -> dict[str, sqlite3.Row]:
    return _by_slot(db, "comment", submission_id)


def _by_slot(db: sqlite3.Connection, table: str, submission_id: str) -> dict[str, sqlite3.Row]:
    query = f"""
        SELECT notebook.name || '/' || cell.name AS slot, item.* FROM submitted_notebook AS book
        JOIN {table} AS item ON item.notebook_id = book.id
        JOIN base_cell AS cell ON cell.id = item.cell_id
        JOIN notebook ON notebook.id = book.notebook_id
        WHERE book.assignment_id = ?"""
    return {row[0]: row for row in db.execute(query, [submission_id])}
