"""How `nbgrader autograde`, and so formgrader's button, reach the same grader as `course grade`."""

import atexit
from contextlib import ExitStack
from pathlib import Path
from typing import Any

import nbformat
from nbgrader.preprocessors import NbGraderPreprocessor

from grader.course.assignment import Assignment
from grader.course.settings import Course, import_helpers
from grader.course.sources import load
from grader.gradebook.connection import open_gradebook
from grader.grading.batch import outdated, store
from grader.grading.submission import grade_submission
from grader.grading.version import version
from grader.runner.launcher import Launcher, launch

WAIT = 3600  # for the gradebook: nbgrader deletes the autograded work of a submission that fails

# The warm parent is kept from one submission to the next.
_running = ExitStack()
_launchers: dict[tuple[Path, str, bool], Launcher] = {}
atexit.register(_running.close)


def register(assignment: str, **_others: Any) -> None:
    """nbgrader's hook before each submission: a fresh clone's gradebook learns the assignment."""
    course = Course.at(Path.cwd())
    with open_gradebook(course, load(course, assignment), WAIT):
        pass


class Grade(NbGraderPreprocessor):
    """Grades the whole submission at its first notebook, and hands nbgrader the result."""

    def preprocess(self, nb: Any, resources: Any) -> tuple[Any, Any]:
        course, where = Course.at(Path.cwd()), resources["nbgrader"]  # nbgrader has gone there
        import_helpers(course.root)
        assignment = load(course, where["assignment"])
        inside = Path(where["student"], assignment.name)
        with open_gradebook(course, assignment, WAIT) as db:
            folder = course.folder("submitted") / inside
            for state in outdated(course, assignment, db, [folder], force=False):
                current = version(course, assignment)
                graded = grade_submission(_launcher(course, assignment, current), current, folder)
                store(course, assignment, db, current, state, graded)
        path = course.folder("autograded") / inside / f"{where['notebook']}.ipynb"
        return nbformat.read(path, as_version=4), resources


def _launcher(course: Course, assignment: Assignment, current: str) -> Launcher:
    key = (course.root, current, course.sandboxed)
    if key not in _launchers:
        _launchers.clear()
        _running.close()
        started = launch(course, assignment.notebooks, course.sandboxed)
        _launchers[key] = _running.enter_context(started)
    return _launchers[key]
