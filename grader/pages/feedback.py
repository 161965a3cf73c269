"""Keep each student's feedback page, and nbgrader's late penalty, in step with the gradebook."""

import sqlite3
from collections.abc import Iterator
from pathlib import Path

from grader import files
from grader.assignment import Assignment, digest
from grader.course import Course
from grader.store.standing import Standing, standings

PAGE = "feedback.html"


def refreshed(course: Course, assignment: Assignment, db: sqlite3.Connection) -> Iterator[Standing]:
    """Every student's standing. On the way, pages that are out of date are written again."""
    templates = sorted(Path(__file__).with_name("templates").iterdir())
    wording = digest([*(notebook.path for notebook in assignment.notebooks), *templates])
    shown = dict(db.execute("SELECT submission_id, page FROM course_result").fetchall())
    pages, penalties = [], list[tuple[float | None, str, str]]()
    for standing in standings(course, assignment, db):
        if standing.result:
            path = course.folder("feedback") / standing.student / assignment.name / PAGE
            # A new result clears the stored hash, so the result need not be part of it.
            marks = (standing.scores, sorted(standing.by_hand), standing.comments)
            facts = (wording, standing.name, standing.status, marks, standing.days_late)
            stamp = files.fingerprint((facts, standing.share_lost))
            if stamp != shown[standing.submission_id] or not path.exists():
                from grader.pages.render import render  # a rerun with nothing new needs none of it

                files.write(path, render("feedback", assignment=assignment, standing=standing))
                pages.append((stamp, standing.submission_id))
                penalties += _penalties(assignment, standing)
        yield standing
    with db:
        db.executemany("UPDATE course_result SET page = ? WHERE submission_id = ?", pages)
        db.executemany(
            """UPDATE submitted_notebook SET late_submission_penalty = ? WHERE assignment_id = ?
            AND notebook_id IN (SELECT id FROM notebook WHERE name = ?)""",
            penalties,
        )


def _penalties(
    assignment: Assignment, standing: Standing
) -> Iterator[tuple[float | None, str, str]]:
    for book in assignment.notebooks:
        own = [score for key, score in standing.scores.items() if key.startswith(f"{book.name}/")]
        lost = sum(filter(None, own)) * standing.share_lost
        yield lost or None, standing.submission_id, book.name
