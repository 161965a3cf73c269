"""Read a student's marks and comments, and set them. Cells are named by `cell_path`."""

import sqlite3
from dataclasses import dataclass

from grader.gradebook.transaction import transaction

# The rows of the table `grade` or `comment` that belong to one submission.
ROWS = """
    SELECT notebook.name || '/' || cell.name AS path, item.* FROM submitted_notebook AS book
    JOIN {table} AS item ON item.notebook_id = book.id
    JOIN base_cell AS cell ON cell.id = item.cell_id
    JOIN notebook ON notebook.id = book.notebook_id
    WHERE book.assignment_id = :submission"""
ONE_ROW = f"id = (SELECT id FROM ({ROWS}) WHERE path = :cell)"


@dataclass(frozen=True)
class Mark:
    automatic: float | None
    manual: float | None
    extra_credit: float | None
    needs_tutor: bool

    @property
    def score(self) -> float | None:
        """None while the mark is open."""
        given = self.automatic if self.manual is None else self.manual
        return None if given is None else given + (self.extra_credit or 0.0)


def read_marks(db: sqlite3.Connection, submission: str) -> dict[str, Mark]:
    """`submission` is the id of a `StoredSubmission`."""
    return {
        row["path"]: Mark(
            row["auto_score"],
            row["manual_score"],
            row["extra_credit"],
            bool(row["needs_manual_grade"]),
        )
        for row in db.execute(ROWS.format(table="grade"), {"submission": submission})
    }


def read_comments(db: sqlite3.Connection, submission: str) -> dict[str, str]:
    query = f"""
        SELECT path, manual_comment FROM ({ROWS.format(table="comment")})
        UNION ALL SELECT cell, text FROM course_comment WHERE submission_id = :submission"""
    return {cell: text for cell, text in db.execute(query, {"submission": submission}) if text}


def set_mark(db: sqlite3.Connection, submission: str, cell: str, score: float | None) -> None:
    """A tutor's mark, which overrides the automatic one. None takes it back."""
    change = "manual_score = :score, needs_manual_grade = coalesce(:score, auto_score) IS NULL"
    _update(db, "grade", change, submission=submission, cell=cell, score=score)


def set_extra_credit(
    db: sqlite3.Connection, submission: str, cell: str, points: float | None
) -> None:
    _update(db, "grade", "extra_credit = :points", submission=submission, cell=cell, points=points)


def set_needs_tutor(db: sqlite3.Connection, submission: str, cell: str) -> None:
    _update(db, "grade", "needs_manual_grade = 1", submission=submission, cell=cell)


def set_comment(db: sqlite3.Connection, submission: str, cell: str, text: str) -> None:
    change = "manual_comment = nullif(:text, '')"
    with transaction(db):
        if not _update(db, "comment", change, submission=submission, cell=cell, text=text):
            db.execute("REPLACE INTO course_comment VALUES (?, ?, ?)", [submission, cell, text])


def _update(db: sqlite3.Connection, table: str, change: str, **values: object) -> bool:
    """Returns whether nbgrader has such a row."""
    with transaction(db):
        query = f"UPDATE {table} SET {change} WHERE {ONE_ROW.format(table=table)}"
        return db.execute(query, values).rowcount > 0
