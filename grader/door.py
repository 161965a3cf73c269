"""How `nbgrader autograde`, and so formgrader's button, reach the same grader as `course grade`."""

import atexit
from pathlib import Path
from typing import Any

import nbformat
from nbgrader.preprocessors import NbGraderPreprocessor

from grader.course.assignment import Assignment
from grader.course.settings import Course, import_helpers
from grader.course.sources import load
from grader.gradebook.connection import open_gradebook
from grader.grading.batch import Grader, outdated
from grader.grading.version import version

WAIT = 3600  # for the gradebook: nbgrader deletes the autograded work of a submission that fails

# Its warm processes are kept from one submission to the next.
_graders: dict[tuple[Path, str, bool], Grader] = {}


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
            if todo := outdated(course, assignment, db, [folder], force=False):
                list(_grader(course, assignment).grade(db, todo))
        path = course.folder("autograded") / inside / f"{where['notebook']}.ipynb"
        return nbformat.read(path, as_version=4), resources


def _grader(course: Course, assignment: Assignment) -> Grader:
    key = (course.root, version(course, assignment), course.sandboxed)
    if key not in _graders:
        _close_grader()
        _graders[key] = Grader(course, assignment, course.sandboxed, jobs=1)
    return _graders[key]


@atexit.register
def _close_grader() -> None:
    while _graders:
        _graders.popitem()[1].close()
