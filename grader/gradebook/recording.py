"""Write one student's result into the gradebook, whole or not at all."""

import json
import sqlite3

from grader.course.assignment import Assignment, cell_path
from grader.course.earlier import tidy
from grader.gradebook.deadlines import apply_extensions
from grader.gradebook.marks import ROWS, Mark, read_comments, read_marks, set_mark
from grader.gradebook.second_looks import flag_notebook, keep_earlier_answer
from grader.gradebook.submissions import (
    StoredSubmission,
    add_submission,
    find_submission,
    record_time,
)
from grader.gradebook.transaction import transaction
from grader.grading.results import SubmissionResult
from grader.hashes import hash_bytes
from grader.intake.folder import FolderState


def record_result(
    db: sqlite3.Connection,
    assignment: Assignment,
    version: str,
    state: FolderState,
    result: SubmissionResult,
) -> None:
    """Manual marks and comments stay. Those under an answer that has changed are flagged."""
    with transaction(db):
        stored = _find_or_add(db, assignment.name, state.student)
        hashes = _answer_hashes(assignment, result)
        if stored.content != state.content:
            _lift_zeros_for_no_answer(db, assignment, stored, result)
        marks = read_marks(db, stored.id)
        changed = {key: old for key, old in stored.changed.items() if marks[key].needs_tutor}
        if stored.content != state.content:  # or else it is only we who read the answer anew
            for key in _marked_before_a_change(db, assignment, stored, hashes, marks):
                if key not in changed:  # or else the mark is for a yet earlier answer
                    keep_earlier_answer(db, assignment, stored, key)
                changed[key] = marks[key].manual
                flag_notebook(db, stored.id, key)
        _set_automatic_marks(db, assignment, stored.id, result, set(changed))
        kept = [result.to_json(), json.dumps(hashes), json.dumps(changed)]
        db.execute(
            "REPLACE INTO course_result VALUES (?, ?, ?, '', ?, ?, ?, '')",
            [stored.id, version, state.content, *kept],
        )
        record_time(db, stored.id, state)
        apply_extensions(db)


def _find_or_add(db: sqlite3.Connection, assignment: str, student: str) -> StoredSubmission:
    while not (stored := find_submission(db, assignment, student)):
        add_submission(db, assignment, student)
    return stored


def _answer_hashes(assignment: Assignment, result: SubmissionResult) -> dict[str, str]:
    paths = (cell_path(book.name, exercise.key) for book, exercise in assignment.exercises)
    return {path: hash_bytes([tidy(result.answers.get(path, "")).encode()])[:16] for path in paths}


def _lift_zeros_for_no_answer(
    db: sqlite3.Connection, assignment: Assignment, stored: StoredSubmission, new: SubmissionResult
) -> None:
    """A 0 that a tutor gave for want of an answer says nothing of the one that has now come."""
    if not stored.result:
        return
    arrived = new.answers.keys() - SubmissionResult.from_json(stored.result).answers.keys()
    marks = read_marks(db, stored.id)
    for notebook, exercise in assignment.exercises:
        for key in (cell_path(notebook.name, cell.key) for cell in exercise.graded_cells):
            if cell_path(notebook.name, exercise.key) in arrived and marks[key].manual == 0:
                set_mark(db, stored.id, key, None)


def _marked_before_a_change(
    db: sqlite3.Connection,
    assignment: Assignment,
    stored: StoredSubmission,
    hashes: dict[str, str],
    marks: dict[str, Mark],
) -> list[str]:
    """The cells that a tutor has marked or commented on, and whose answer is now another."""
    comments, found = read_comments(db, stored.id), []
    for notebook, exercise in assignment.exercises:
        answer = cell_path(notebook.name, exercise.key)
        if stored.answer_hashes.get(answer, hashes[answer]) == hashes[answer]:
            continue
        for key in (cell_path(notebook.name, cell.key) for cell in exercise.graded_cells):
            by_hand = marks[key].manual is not None or marks[key].extra_credit is not None
            if by_hand or answer in comments:
                found.append(key)
    return found


def _set_automatic_marks(
    db: sqlite3.Connection,
    assignment: Assignment,
    submission: str,
    result: SubmissionResult,
    changed: set[str],
) -> None:
    marks, comments = (_row_ids(db, table, submission) for table in ("grade", "comment"))
    for notebook, exercise in assignment.exercises:
        answer = cell_path(notebook.name, exercise.key)
        remark = None if answer in result.answers else "No response."
        row = comments.get(answer)  # a test with no answer cell has none
        db.execute("UPDATE comment SET auto_comment = ? WHERE id = ?", [remark, row])
        for cell in exercise.graded_cells:
            key = cell_path(notebook.name, cell.key)
            score = result.cells[key].score(cell.points)
            db.execute(
                """UPDATE grade SET auto_score = :score,
                needs_manual_grade = :changed OR coalesce(:score, manual_score) IS NULL
                WHERE id = :id""",
                {"score": score, "changed": key in changed, "id": marks[key]},
            )


def _row_ids(db: sqlite3.Connection, table: str, submission: str) -> dict[str, str]:
    rows = db.execute(ROWS.format(table=table), {"submission": submission})
    return {row["path"]: row["id"] for row in rows}
