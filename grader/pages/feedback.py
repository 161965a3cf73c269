"""Keep each student's feedback page, and nbgrader's late penalty, in step with the marks."""

import sqlite3
from collections.abc import Sequence
from pathlib import Path

from grader import files
from grader.course.assignment import Assignment
from grader.course.settings import Course
from grader.gradebook.deadlines import record_penalties
from grader.gradebook.records import StudentRecord
from grader.gradebook.submissions import record_pages
from grader.hashes import hash_files, hash_values

PAGE = "feedback.html"


def refresh(
    course: Course, assignment: Assignment, db: sqlite3.Connection, records: Sequence[StudentRecord]
) -> None:
    """Bring up to date all that is derived from these students' marks."""
    record_penalties(db, {one.submission.id: one.penalties for one in records if one.submission})
    record_pages(db, _write_pages(course, assignment, records))


def _write_pages(
    course: Course, assignment: Assignment, records: Sequence[StudentRecord]
) -> dict[str, str]:
    """Write those that are out of date. Returns, by submission, the hash of what each shows."""
    templates = sorted(Path(__file__).with_name("templates").iterdir())
    wording = hash_files([*(notebook.path for notebook in assignment.notebooks), *templates])
    written = {}
    for record in records:
        if not record.submission:
            continue
        path = course.folder("feedback") / record.student / assignment.name / PAGE
        # A new result clears the stored hash, so the result need not be part of it.
        marks = (record.status, record.marks, record.comments, record.days_late, record.share_lost)
        shown = hash_values((wording, record.name, marks))
        if shown != record.submission.page or not path.exists():
            from grader.pages.render import render  # a rerun with nothing new needs none of it

            files.write(path, render("feedback", assignment=assignment, record=record))
            written[record.submission.id] = shown
    return written
