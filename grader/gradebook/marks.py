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
    rows = db.execute(ROWS.format(table="comment"), {"submission": submission})
    return {row["path"]: row["manual_comment"] for row in rows if row["manual_comment"]}


def set_mark(db: sqlite3.Connection, submission: str, cell: str, score: float | None) -> None:
    """A tutor's mark, which overrides the automatic one. None takes it back."""
    change = "manual_score = :score, needs_manual_grade = coalesce(:score, auto_score) IS NULL"
    _update(db, "grade", change, submission=submission, cell=cell, score=score)


def set_comment(db: sqlite3.Connection, submission: str, cell: str, text: str) -> None:
    change = "manual_comment = nullif(:text, '')"
    _update(db, "comment", change, submission=submission, cell=cell, text=text)


def _update(db: sqlite3.Connection, table: str, change: str, **values: object) -> None:
    with transaction(db):
        db.execute(f"UPDATE {table} SET {change} WHERE {ONE_ROW.format(table=table)}", values)
