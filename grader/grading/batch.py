"""Find what is new, grade it on every core, and record each result as it comes."""

import sqlite3
from functools import partial
from pathlib import Path

from tqdm import tqdm

from grader import files
from grader.course.assignment import Assignment
from grader.course.settings import Course
from grader.gradebook.pictures import add_pictures
from grader.gradebook.recording import record_result
from grader.gradebook.submissions import Staleness, find_submission, record_time, staleness
from grader.grading import workers
from grader.grading.results import GradedSubmission
from grader.grading.version import version
from grader.intake.folder import FolderState
from grader.runner.launcher import Launcher, launch


def outdated(
    course: Course, assignment: Assignment, db: sqlite3.Connection, folders: list[Path], force: bool
) -> list[FolderState]:
    """The submissions that have to be run. For the others, a new time is recorded."""
    current, found = version(course, assignment), []
    for folder in folders:
        stored = find_submission(db, assignment.name, folder.parent.name)
        shown = (_autograded(course, folder) / book.path.name for book in assignment.notebooks)
        if force or not stored or not all(path.exists() for path in shown):
            found.append(FolderState.of(folder))
            continue
        change = staleness(stored, folder, current)
        if change in (Staleness.TESTS_CHANGED, Staleness.FILES_CHANGED):
            found.append(FolderState.of(folder))
        elif change is not Staleness.NOTHING:
            record_time(db, stored.id, FolderState.of(folder))
    return found


def grade_class(
    course: Course,
    assignment: Assignment,
    db: sqlite3.Connection,
    todo: list[FolderState],
    sandboxed: bool,
    jobs: int,
) -> None:
    current = version(course, assignment)
    with launch(course, assignment.notebooks, sandboxed) as launcher:
        done = workers.each(partial(_in_worker, launcher, current), todo, course.root, jobs)
        for state, graded in tqdm(done, "Grading", len(todo), unit=" students", disable=None):
            store(course, assignment, db, current, state, graded)


def store(
    course: Course,
    assignment: Assignment,
    db: sqlite3.Connection,
    current: str,
    state: FolderState,
    graded: GradedSubmission,
) -> None:
    """The gradebook comes last: until it has the result, the submission counts as not graded."""
    files.write_folder(_autograded(course, state.folder), graded.notebooks)
    add_pictures(db, graded.pictures)
    record_result(db, assignment, current, state, graded.result)


def _in_worker(launcher: Launcher, current: str, state: FolderState) -> GradedSubmission:
    from grader.grading.submission import grade_submission  # only workers need what it imports

    return grade_submission(launcher, current, state.folder)


def _autograded(course: Course, folder: Path) -> Path:
    return course.folder("autograded") / folder.parent.name / folder.name
