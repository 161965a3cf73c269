"""`course grade`: find what is new, mark it on every core, and record each result as it comes."""

import sqlite3
from functools import partial
from pathlib import Path

from tqdm import tqdm

from grader import files
from grader.assignment import Assignment
from grader.course import Course
from grader.result import Marked
from grader.running import workers
from grader.running.launcher import Launcher, launch
from grader.store import rows
from grader.store.record import Snapshot, note_files, record
from grader.store.version import version
from grader.submissions.folder import signature


def outdated(
    course: Course, assignment: Assignment, db: sqlite3.Connection, folders: list[Path], force: bool
) -> list[Snapshot]:
    """The submissions that are new, have changed, or were marked by other tests."""
    current, found = version(course, assignment), []
    for folder in folders:
        row = rows.submission(db, assignment.name, folder.parent.name)
        shown = _autograded(course, folder)
        if (
            force
            or not row
            or row["version"] != current
            or not all((shown / book.path.name).exists() for book in assignment.notebooks)
        ):
            found.append(Snapshot.of(folder))
        elif row["signature"] != signature(folder):
            if (seen := Snapshot.of(folder)).content != row["content"]:
                found.append(seen)
            else:
                with db:
                    note_files(db, row["id"], seen)
    return found


def grade_all(
    course: Course,
    assignment: Assignment,
    db: sqlite3.Connection,
    todo: list[Snapshot],
    sandboxed: bool,
    jobs: int,
) -> None:
    current = version(course, assignment)
    with launch(course, assignment.notebooks, sandboxed) as launcher:
        work = partial(mark_folder, launcher, current)
        done = workers.each(work, todo, course.root, jobs)
        for seen, marked in tqdm(done, "Grading", len(todo), unit=" students", disable=None):
            store(course, assignment, db, current, seen, marked)


def mark_folder(launcher: Launcher, current: str, seen: Snapshot) -> Marked:
    from grader.marking import mark  # only the workers need what this imports

    return mark(launcher, current, seen.folder)


def store(
    course: Course,
    assignment: Assignment,
    db: sqlite3.Connection,
    current: str,
    seen: Snapshot,
    marked: Marked,
) -> None:
    """The gradebook comes last: until it has the result, the submission counts as not graded."""
    files.write_folder(_autograded(course, seen.folder), marked.notebooks)
    record(db, assignment, current, seen, marked.result)


def _autograded(course: Course, folder: Path) -> Path:
    return course.folder("autograded") / folder.parent.name / folder.name
