"""`course build`, tried on a small third assignment made as the authors' page describes."""

import json
import re
import shutil

import nbformat
import pytest
from support.neurons import COURSE
from support.tutor import ROOT, hand_in, records_of, run

from grader.authoring.samples import filled_in, right_answers
from grader.course.sources import load, select
from grader.errors import CourseError

NAME = "03-means"
PAGE = (ROOT / "docs" / "authors.md").read_text(encoding="utf-8")
QUESTION, ANSWER, TEST, KNOWN, WRITTEN = re.findall(r"```\w+\n(.*?)\n```", PAGE, re.DOTALL)
CLASS = """class Counter:
    def add(self, values):
        ### BEGIN SOLUTION
        self.total = sum(values)
        return self
        ### END SOLUTION"""
CLASS_TEST = """counter = Counter()
assert counter.add([1, 2]) is counter and isinstance(counter, Counter)
### BEGIN HIDDEN TESTS
values = [4, 5]
assert counter.add(values).total == 9, "The total is wrong."
assert values == [4, 5], "The list was changed."
### END HIDDEN TESTS"""


def graded(make, key, source, points=None, solution=False):
    grading = {"grade_id": key, "schema_version": 3, "solution": solution, "locked": not solution}
    grading |= {"grade": points is not None} | ({"points": points} if points else {})
    return make(source, id=key, metadata={"nbgrader": grading})


def write_source(course, test=TEST):
    code, prose = nbformat.v4.new_code_cell, nbformat.v4.new_markdown_cell
    cells = [
        code("import numpy as np\nimport helpers", id="setup", metadata={"tags": ["setup"]}),
        prose(QUESTION, id="question"),
        graded(code, "column-means", ANSWER, solution=True),
        graded(code, "column-means-test", test, points=3),
        graded(code, "counter", CLASS, solution=True),
        graded(code, "counter-test", CLASS_TEST, points=2),
        prose("### Question 1: Why?", id="why-question"),
        graded(prose, "why", WRITTEN, points=1, solution=True),
    ]
    path = course.folder("source") / NAME / "means.ipynb"
    path.parent.mkdir(exist_ok=True)
    metadata = select(COURSE)[0].metadata
    nbformat.write(nbformat.v4.new_notebook(cells=cells, metadata=metadata), path)


@pytest.fixture
def third(course):
    for name in course.assignments:
        shutil.rmtree(course.folder("source") / name)
    write_source(course)
    (course.root / "tests/answers" / NAME).mkdir()
    (course.root / "tests/answers" / NAME / "column-means.toml").write_text(KNOWN)
    return course


def generated(course):
    folders = ("release", "solutions", "helpers/exercises")
    paths = (path for name in folders for path in (course.root / name).rglob("*.*"))
    return {path.relative_to(course.root).as_posix(): path.read_bytes() for path in paths}


def test_a_new_assignment_builds_and_grades(third):
    assert "stale" in run(third, "course", "build", "--check", succeeds=False)
    run(third, "course", "build")
    built = generated(third)
    assert sorted(built) == [
        "helpers/exercises/means.json",
        f"release/{NAME}/means.ipynb",
        f"solutions/{NAME}/means.ipynb",
    ]
    assert "up to date" in run(third, "course", "build")
    assert generated(third) == built
    assert not third.database.exists()

    write_source(third, test=TEST.replace("/ 7", "/ 8"))
    (third.root / "tests/answers" / NAME / "column-means.toml").write_text(KNOWN + "\n# edited")
    assert "does not run to its end" in run(third, "course", "build", succeeds=False)
    assert generated(third) == built

    write_source(third)
    notebook = load(third, NAME).notebooks[0]
    right = right_answers(notebook)
    slips = {
        "column-means": "def column_means(X):\n    return X.mean(axis=1)",
        "counter": right["counter"].replace("return", "values.clear(); return"),
    }
    for student, answers in {"right": right, "wrong": slips}.items():
        hand_in(third, student, NAME, {"x.ipynb": filled_in(third, notebook, answers)})
    run(third, "course", "grade", NAME)
    class_records = records_of(third, NAME)
    assert (class_records["right"].earned, class_records["wrong"].total) == (5, 0)
    mistakes = {outcome.mistake for outcome in class_records["wrong"].result.cells.values()}
    assert mistakes == {"means of the rows", "The list was changed.", ""}


def test_a_side_file_is_refused(third):
    (third.folder("source") / NAME / "notes.txt").touch()
    assert "would hand it to students" in run(third, "course", "build", succeeds=False)


def test_a_test_that_borrows_the_students_numpy_is_refused(third):
    write_source(third, test=TEST.replace("    import numpy as np\n", ""))
    with pytest.raises(CourseError, match="uses np"):
        load(third, NAME)


@pytest.mark.parametrize("notebook", select(COURSE), ids=lambda notebook: notebook.name)
def test_the_grader_expects_what_nbgrader_releases(notebook):
    released = json.loads(
        (ROOT / "release" / notebook.path.parent.name / notebook.path.name).read_bytes()
    )
    assert [cell.released for cell in notebook.cells] == [
        "".join(cell["source"]) for cell in released["cells"]
    ]
