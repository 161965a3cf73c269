"""How nbgrader's commands, and so formgrader's buttons, reach our grader and our feedback."""

import atexit
import sqlite3
from pathlib import Path
from typing import Any

import nbformat
from nbconvert.exporters import Exporter, NotebookExporter
from nbgrader.preprocessors import NbGraderPreprocessor

from grader.course.assignment import Assignment
from grader.course.settings import Course, import_helpers
from grader.course.sources import load
from grader.errors import CourseError
from grader.gradebook.connection import open_gradebook
from grader.gradebook.records import class_records
from grader.grading.batch import Grader, outdated
from grader.grading.version import version
from grader.pages.feedback import PAGE, feedback_folder, refresh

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
            _refresh(course, assignment, db, where["student"])
        path = course.folder("autograded") / inside / f"{where['notebook']}.ipynb"
        return nbformat.read(path, as_version=4), resources


class Reader(NotebookExporter):
    """Leaves the student's file to `Grade`. At a damaged one nbgrader would give up."""

    def from_file(self, file_stream: Any, resources: Any = None, **more: Any) -> tuple[Any, Any]:
        if getattr(self.parent, "_sanitizing", False):  # or else `Grade` has written the file
            return self.from_notebook_node(nbformat.v4.new_notebook(), resources, **more)
        return super().from_file(file_stream, resources, **more)


class Feedback(Exporter):
    """Gives `nbgrader generate_feedback` our page, for each notebook of the assignment."""

    file_extension = ".html"

    def from_filename(self, filename: str, resources: Any = None, **_: Any) -> tuple[Any, Any]:
        course, where = Course.at(Path.cwd()), resources["nbgrader"]
        assignment = load(course, where["assignment"])
        page = feedback_folder(course, assignment, where["student"]) / PAGE
        page.unlink(missing_ok=True)  # nbgrader may have copied a student's file of that name
        with open_gradebook(course, assignment, WAIT) as db:
            _refresh(course, assignment, db, where["student"])
        if not page.exists():
            raise CourseError(f"{where['student']} is withdrawn, or needs `course grade`.")
        return page.read_text("utf-8"), resources | {"output_extension": self.file_extension}


def _refresh(course: Course, assignment: Assignment, db: sqlite3.Connection, student: str) -> None:
    refresh(course, assignment, db, class_records(course, assignment, db, only=[student]))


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
