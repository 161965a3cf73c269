"""Find what is new, grade it on every core, and record each result as it comes."""

import sqlite3
from collections.abc import Iterator
from contextlib import ExitStack, closing
from functools import partial
from pathlib import Path

from tqdm import tqdm

from grader import files
from grader.course.assignment import Assignment
from grader.course.settings import Course
from grader.course.sources import notebooks_besides
from grader.errors import CourseError
from grader.gradebook.pictures import add_pictures
from grader.gradebook.recording import record_result
from grader.gradebook.submissions import Staleness, find_submission, record_time, staleness
from grader.grading.results import GradedSubmission
from grader.grading.version import version
from grader.grading.workers import Job, WorkerLost, Workers
from grader.intake.folder import FolderState
from grader.runner.launcher import Launcher, launch

LOST = "the process that judged it was ended, twice"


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


class Grader:
    """Runners and workers, ready for one edition of one assignment."""

    def __init__(self, course: Course, assignment: Assignment, sandboxed: bool, jobs: int) -> None:
        self.course, self.assignment = course, assignment
        self.version = version(course, assignment)
        self._untested = [notebook.path for notebook in assignment.notebooks]
        with ExitStack() as stack:
            self._launcher = stack.enter_context(launch(course, assignment.notebooks, sandboxed))
            self._workers = stack.enter_context(closing(Workers(course.root, jobs)))
            self.close = stack.pop_all().close
        notebooks_besides(course, assignment.name)  # once here, not by every worker

    def grade(self, db: sqlite3.Connection, todo: list[FolderState]) -> Iterator[FolderState]:
        """Record each submission's result, and yield it. None is, unless the solutions pass."""
        tests: dict[Job, Path] = {partial(_self_test, self._launcher, p): p for p in self._untested}
        jobs: dict[Job, FolderState] = {
            partial(_grade, self._launcher, self.version, state.folder): state for state in todo
        }
        faults, finished = list[str](), []
        for job, result in self._workers.each([*tests, *jobs]):
            if job in jobs:
                finished.append((jobs[job], result))
            else:
                faults += [f"{tests[job].name}: {LOST}"] if type(result) is WorkerLost else result
                del tests[job]
            if not tests:
                _refuse_if_any(faults)
                self._untested = []
                while finished:
                    yield self._store(db, *finished.pop())

    def _store(
        self, db: sqlite3.Connection, state: FolderState, graded: GradedSubmission | WorkerLost
    ) -> FolderState:
        """The gradebook comes last: until it has the result, the work counts as not graded."""
        if isinstance(graded, WorkerLost):
            from grader.grading.submission import not_graded

            graded = not_graded(self.assignment, LOST)
        files.write_folder(_autograded(self.course, state.folder), graded.notebooks)
        add_pictures(db, graded.pictures)
        record_result(db, self.assignment, self.version, state, graded.result)
        return state


def grade_class(
    course: Course,
    assignment: Assignment,
    db: sqlite3.Connection,
    todo: list[FolderState],
    sandboxed: bool,
    jobs: int,
) -> None:
    with closing(Grader(course, assignment, sandboxed, jobs)) as grader:
        list(tqdm(grader.grade(db, todo), "Grading", len(todo), unit=" students", disable=None))


def _refuse_if_any(faults: list[str]) -> None:
    if faults:
        listing = "".join(f"\n  {fault}" for fault in sorted(faults))
        raise CourseError(
            "nobody was graded, since the solutions themselves do not get full marks here. "
            f"The fault is in the tests, the solutions or this computer's set-up:{listing}"
        )


def _self_test(launcher: Launcher, path: Path) -> list[str]:
    from grader.grading.self_test import faults_of_solutions  # only workers need what it imports

    return faults_of_solutions(launcher, path)


def _grade(launcher: Launcher, current: str, folder: Path) -> GradedSubmission:
    from grader.grading.submission import grade_submission

    return grade_submission(launcher, current, folder)


def _autograded(course: Course, folder: Path) -> Path:
    return course.folder("autograded") / folder.parent.name / folder.name
