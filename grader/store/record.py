"""Write one student's result into the gradebook, whole or not at all."""

import hashlib
import json
import sqlite3
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from uuid import uuid4

from grader.assignment import Assignment
from grader.result import Result, slot
from grader.store.gradebook import to_column
from grader.store.rows import comments, grades, submission
from grader.submissions import folder as files
from grader.submissions.document import tidy


@dataclass(frozen=True)
class Snapshot:
    """A submission's files as they were just before grading."""

    student: str
    folder: Path
    signature: str
    content: str

    @classmethod
    def of(cls, folder: Path) -> "Snapshot":
        return cls(folder.parent.name, folder, files.signature(folder), files.content_hash(folder))


def record(
    db: sqlite3.Connection, assignment: Assignment, version: str, seen: Snapshot, result: Result
) -> None:
    """Manual marks and comments stay. Those under an answer that has changed are flagged."""
    with db:
        db.execute("BEGIN IMMEDIATE")  # formgrader may be saving a mark at this moment
        row = submission(db, assignment.name, seen.student)
        identity = row["id"] if row else _add_submission(db, assignment.name, seen.student)
        hashes = json.loads(row["answers"]) if row and row["answers"] else {}
        changed = json.loads(row["changed"]) if row and row["changed"] else {}
        marks, remarks = grades(db, identity), comments(db, identity)
        for notebook, exercise in assignment.exercises:
            where = slot(notebook.name, exercise.key)
            answer = result.answers.get(where, "")
            now = hashlib.sha256(tidy(answer).encode()).hexdigest()[:16]
            altered, hashes[where] = hashes.get(where, now) != now, now
            remark = remarks[where]
            db.execute(
                "UPDATE comment SET auto_comment = ? WHERE id = ?",
                [None if answer else "No response.", remark["id"]],
            )
            for cell in exercise.graded_cells:
                key = slot(notebook.name, cell.key)
                mark, auto = marks[key], result.outcomes[key].score(cell.points)
                by_hand = mark["manual_score"] is not None or mark["extra_credit"] is not None
                if altered and (by_hand or remark["manual_comment"]):
                    changed[key] = mark["manual_score"]
                    db.execute(
                        "UPDATE submitted_notebook SET flagged = 1 WHERE id = ?",
                        [mark["notebook_id"]],
                    )
                elif not mark["needs_manual_grade"]:  # the tutor has looked at it since
                    changed.pop(key, None)
                unmarked = auto is None and mark["manual_score"] is None
                db.execute(
                    "UPDATE grade SET auto_score = ?, needs_manual_grade = ? WHERE id = ?",
                    [auto, unmarked or key in changed, mark["id"]],
                )
        kept = [result.to_json(), json.dumps(hashes), json.dumps(changed)]
        db.execute(
            "REPLACE INTO course_result VALUES (?, ?, ?, '', ?, ?, ?, '')",
            [identity, version, seen.content, *kept],
        )
        note_files(db, identity, seen)


def note_files(db: sqlite3.Connection, identity: str, seen: Snapshot) -> None:
    """Record what can change without a new run: when the work was handed in."""
    with suppress(ValueError, OverflowError):  # the standing reports a time that cannot be read
        moment = to_column(files.timestamp(seen.folder))
        db.execute("UPDATE submitted_assignment SET timestamp = ? WHERE id = ?", [moment, identity])
        db.execute(
            "UPDATE course_result SET signature = ? WHERE submission_id = ?",
            [seen.signature, identity],
        )


def _add_submission(db: sqlite3.Connection, assignment: str, student: str) -> str:
    """The rows that nbgrader's `add_submission` makes."""
    names = {"id": uuid4().hex, "assignment": assignment, "student": student}
    db.execute("INSERT OR IGNORE INTO student (id) VALUES (:student)", names)
    db.execute(
        """INSERT INTO submitted_assignment (id, assignment_id, student_id)
        SELECT :id, id, :student FROM assignment WHERE name = :assignment""",
        names,
    )
    db.execute(
        """INSERT INTO submitted_notebook (id, assignment_id, notebook_id, flagged)
        SELECT lower(hex(randomblob(16))), :id, notebook.id, 0 FROM notebook
        JOIN assignment ON assignment.id = assignment_id WHERE assignment.name = :assignment""",
        names,
    )
    cells = """FROM submitted_notebook AS book JOIN base_cell AS cell USING (notebook_id)
        WHERE book.assignment_id = :id AND cell.type"""
    db.execute(
        f"""INSERT INTO grade (id, notebook_id, cell_id, needs_manual_grade)
        SELECT lower(hex(randomblob(16))), book.id, cell.id, 1 {cells} = 'GradeCell'""",
        names,
    )
    db.execute(
        f"""INSERT INTO comment (id, notebook_id, cell_id)
        SELECT lower(hex(randomblob(16))), book.id, cell.id {cells} = 'SolutionCell'""",
        names,
    )
    return names["id"]
