"""Keep each student's feedback folder, and nbgrader's late penalty, in step with the marks."""

import secrets
import sqlite3
from collections.abc import Mapping, Sequence
from functools import partial
from pathlib import Path
from typing import Any

from filelock import FileLock

from grader import files
from grader.course.assignment import Assignment
from grader.course.settings import Course
from grader.gradebook.deadlines import record_penalties
from grader.gradebook.decisions import rubric_decisions
from grader.gradebook.dropped import counted
from grader.gradebook.pictures import pictures_in
from grader.gradebook.rubrics import Item, read_rubrics
from grader.gradebook.student_record import StudentRecord
from grader.gradebook.submissions import record_pages
from grader.hashes import hash_files, hash_values
from grader.intake.folder import TIMESTAMP
from grader.pages.outcomes import outcomes

PAGE = "feedback.html"
SECRET = "submission_secret.txt"  # from `nbgrader submit`; it names the page in the exchange


def refresh(
    course: Course, assignment: Assignment, db: sqlite3.Connection, records: Sequence[StudentRecord]
) -> None:
    """Bring up to date all that is derived from these students' marks."""
    record_penalties(db, {one.submission.id: one.penalties for one in records if one.submission})
    with FileLock(course.root / ".course-feedback.lock"):  # `course mark` writes pages too
        record_pages(db, _write_pages(course, assignment, db, records))


def feedback_folder(course: Course, assignment: Assignment, student: str) -> Path:
    return course.folder("feedback") / student / assignment.name


def page_values(
    db: sqlite3.Connection,
    assignment: Assignment,
    rubrics: Mapping[str, list[Item]],
    record: StudentRecord,
) -> dict[str, Any]:
    """What the feedback templates are filled with."""
    kept = counted(db, assignment)
    counting = [one for _, one in kept.exercises]
    return {
        "assignment": kept,
        "dropped": [one.heading for _, one in assignment.exercises if one not in counting],
        "record": record,
        "outcomes": outcomes(db, kept, rubrics, record),
        "pictures": partial(pictures_in, db),
    }


def _write_pages(
    course: Course, assignment: Assignment, db: sqlite3.Connection, records: Sequence[StudentRecord]
) -> dict[str, str]:
    """Write those that are out of date. Returns, by submission, the hash of what each shows."""
    here, rubrics = Path(__file__).parent, read_rubrics(db, assignment.name)
    makers = sorted([*here.glob("*.py"), *here.glob("templates/*.*")])
    texts = hash_files([*(book.path for book in assignment.notebooks), *makers])
    wording = hash_values((texts, rubrics, counted(db, assignment).points))
    written = {}
    for record in records:
        if not (stored := record.submission):
            continue
        folder = feedback_folder(course, assignment, record.student)
        marks = (record.status, record.marks, record.comments, record.days_late, record.share_lost)
        ticks = rubric_decisions(db, stored.id, record.marks)
        shown = hash_values((wording, record.name, marks, ticks, stored.result, stored.signature))
        if shown != stored.page or not all((folder / name).exists() for name in (PAGE, SECRET)):
            from grader.pages.render import render  # a rerun with nothing new needs none of it

            page = render("feedback", **page_values(db, assignment, rubrics, record))
            _write_folder(course, assignment, record.student, page)
            written[stored.id] = shown
    return written


def _write_folder(course: Course, assignment: Assignment, student: str, page: str) -> None:
    """The page, and what `nbgrader release_feedback` needs beside it.

    That command stops at any folder without a time and a secret. So work that came by another
    road than the exchange gets an empty time, and a secret that nobody knows.
    """
    folder = feedback_folder(course, assignment, student)
    handed_in = course.folder("submitted") / student / assignment.name
    names = {book.name for book in assignment.notebooks if (folder / f"{book.name}.html").exists()}
    if (handed_in / SECRET).exists():  # the student fetches a page for each file that they sent
        names |= {path.stem for path in handed_in.glob("*.ipynb")}
    for name in {PAGE, *(f"{name}.html" for name in names)}:
        files.write(folder / name, page)
    for name, stand_in in ((TIMESTAMP, ""), (SECRET, secrets.token_hex(64))):
        if (handed_in / name).is_file() and not (handed_in / name).is_symlink():
            files.write(folder / name, (handed_in / name).read_bytes())
        elif not (folder / name).exists():
            files.write(folder / name, stand_in)
