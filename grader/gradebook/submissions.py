"""What the gradebook holds about a submission as a whole, and whether that is still true."""

import json
import sqlite3
from contextlib import suppress
from dataclasses import dataclass
from datetime import datetime, timedelta, tzinfo
from enum import Enum
from pathlib import Path
from uuid import uuid4

from grader.gradebook.times import EPOCH, from_column, recorded_zone, to_column
from grader.gradebook.transaction import transaction
from grader.intake.folder import TIMESTAMP, FolderState, content_hash, signature, timestamp


@dataclass(frozen=True)
class StoredSubmission:
    """From `version` on, the fields are empty until we have graded it."""

    id: str
    handed_in: datetime | None
    due: datetime | None
    extension: timedelta
    zone: tzinfo  # of a time in its folder that names none
    version: str  # of the tests
    content: str  # hash of the files
    signature: str  # their sizes and times
    result: str  # a `SubmissionResult` as JSON
    answer_hashes: dict[str, str]
    changed: dict[str, float | None]  # manual marks that were given to an earlier answer
    page: str  # hash of what the feedback page shows


class Staleness(Enum):
    """What has happened since grading. The value tells the tutor, if it matters."""

    NOTHING = ""
    FILES_TOUCHED = None
    TESTS_CHANGED = "the tests have changed since it was graded: run `course grade`"
    FILES_CHANGED = "the submission has changed since it was graded: run `course grade`"
    TIME_CHANGED = "the submission's time has changed since it was graded: run `course grade`"
    TIME_UNREADABLE = f"{TIMESTAMP} holds no readable time: correct it, then run `course grade`"


def find_submission(
    db: sqlite3.Connection, assignment: str, student: str
) -> StoredSubmission | None:
    query = """
        SELECT work.*, duedate, course_result.* FROM submitted_assignment AS work
        JOIN assignment ON assignment.id = work.assignment_id
        LEFT JOIN course_result ON submission_id = work.id
        WHERE assignment.name = ? AND student_id = ?"""
    for row in db.execute(query, [assignment, student]).fetchall():
        return StoredSubmission(
            id=row["id"],
            handed_in=from_column(row["timestamp"]),
            due=from_column(row["duedate"]),
            extension=(from_column(row["extension"]) or EPOCH) - EPOCH,
            zone=recorded_zone(db),
            version=row["version"] or "",
            content=row["content"] or "",
            signature=row["signature"] or "",
            result=row["result"] or "",
            answer_hashes=json.loads(row["answers"] or "{}"),
            changed=json.loads(row["changed"] or "{}"),
            page=row["page"] or "",
        )
    return None


def staleness(stored: StoredSubmission, folder: Path, version: str) -> Staleness:
    """`version` is that of today's tests."""
    if stored.version != version:
        return Staleness.TESTS_CHANGED
    is_touched = stored.signature != signature(folder)
    if is_touched and stored.content != content_hash(folder):
        return Staleness.FILES_CHANGED
    try:
        if timestamp(folder, stored.zone) != stored.handed_in:
            return Staleness.TIME_CHANGED
    except (ValueError, OverflowError):
        return Staleness.TIME_UNREADABLE
    return Staleness.FILES_TOUCHED if is_touched else Staleness.NOTHING


def record_time(db: sqlite3.Connection, submission: str, state: FolderState) -> None:
    """Record what can change without a new run: when the work was handed in."""
    with transaction(db), suppress(ValueError, OverflowError):  # `staleness` reports a bad time
        moment = to_column(timestamp(state.folder, recorded_zone(db)))
        db.execute(
            "UPDATE submitted_assignment SET timestamp = ? WHERE id = ?", [moment, submission]
        )
        db.execute(
            "UPDATE course_result SET signature = ? WHERE submission_id = ?",
            [state.signature, submission],
        )


def record_pages(db: sqlite3.Connection, pages: dict[str, str]) -> None:
    """Note, by submission, the hash of what its feedback page now shows."""
    with transaction(db):
        for submission, page in pages.items():
            query = "UPDATE course_result SET page = ? WHERE submission_id = ?"
            db.execute(query, [page, submission])


def add_submission(db: sqlite3.Connection, assignment: str, student: str) -> None:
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
        WHERE book.assignment_id = :id AND cell.type IN"""
    db.execute(
        f"""INSERT INTO grade (id, notebook_id, cell_id, needs_manual_grade)
        SELECT lower(hex(randomblob(16))), book.id, cell.id, 1 {cells} ('GradeCell', 'TaskCell')""",
        names,
    )
    db.execute(
        f"""INSERT INTO comment (id, notebook_id, cell_id)
        SELECT lower(hex(randomblob(16))), book.id, cell.id {cells} ('SolutionCell', 'TaskCell')""",
        names,
    )
