"""`course new`, `build` and `verify`, on assignments made as the authors' page describes."""

import base64
import json
import os
import re
import shutil

import nbformat
import pytest
from nbclient import NotebookClient
from nbformat.v4 import new_code_cell as code
from nbformat.v4 import new_markdown_cell as prose
from support.folders import edit, snapshot
from support.neurons import COURSE, NOTEBOOK
from support.small_course import PNG
from support.tutor import ROOT, hand_in, records_of, run

from grader.authoring.new import METADATA, new
from grader.authoring.samples import filled_in, right_answers
from grader.course.settings import CONFIG, Course
from grader.course.sources import load, select
from grader.errors import CourseError

NAME = "03-plants"
PAGE = (ROOT / "docs" / "authors.md").read_text(encoding="utf-8")


def blocks(language):
    return re.findall(rf"```{language}\n(.*?)\n```", PAGE, re.DOTALL)


SETUP, READ, PICTURE, MEANS, MEANS_TEST, MODEL, MODEL_TEST, CHOICE, CHOICE_TEST = blocks("python")
QUESTION, WRITTEN = blocks("markdown")
COUNT = "### BEGIN SOLUTION\ncount = len(plants) * 1234\n### END SOLUTION"
COUNT_TEST = CHOICE_TEST.replace("tallest-kind", "count").replace("tallest", "count")


def graded(make, key, source, points=None, solution=False):
    grading = {"grade_id": key, "schema_version": 3, "solution": solution, "locked": not solution}
    grading |= {"grade": points is not None} | ({"points": points} if points else {})
    return make(source, id=key, metadata={"nbgrader": grading})


def exercise(key, answer, test):
    return [graded(code, key, answer, solution=True), graded(code, f"{key}-test", test, points=1)]


def tagged(tag, source):
    return code(source, id=tag, metadata={"tags": [tag]})


def write_source(course, name, cells):
    path = course.folder("source") / name / "lab.ipynb"
    path.parent.mkdir(exist_ok=True)
    nbformat.write(nbformat.v4.new_notebook(cells=cells, metadata=METADATA), path)
    return path


def empty_course(root):
    shutil.copytree(ROOT / "helpers", root / "helpers", ignore=shutil.ignore_patterns("exercises"))
    shutil.copy(ROOT / CONFIG, root)
    (root / "source").mkdir()
    (root / "tests/answers").mkdir(parents=True)
    return Course.at(root)


def generated(course):
    return [snapshot(course.root / name) for name in ("release", "solutions", "helpers/exercises")]


def shown_in_jupyter(course, document, folder):
    """Each cell's text after Run All, which stops at an error."""
    client = NotebookClient(nbformat.from_dict(document))
    ran = client.execute(cwd=folder, env=os.environ | {"PYTHONPATH": str(course.root)})
    return {
        cell.id: "".join(one.get("text") or one.data["text/plain"] for one in cell.outputs)
        for cell in ran.cells
        if cell.cell_type == "code"
    }


@pytest.fixture
def empty(tmp_path):
    return empty_course(tmp_path / "course")


@pytest.fixture(scope="module")
def plants(tmp_path_factory):
    """Built from the page's own code, beside an ordinary assignment whose names are the same."""
    course = empty_course(tmp_path_factory.mktemp("plants"))
    cells = [tagged("setup", SETUP), code(READ), tagged("demo", PICTURE), prose(QUESTION)]
    cells += exercise("mean-heights", MEANS, MEANS_TEST)
    cells += exercise("small-network", MODEL, MODEL_TEST)
    cells += exercise("tallest-kind", CHOICE, CHOICE_TEST)
    cells += exercise("count", COUNT, COUNT_TEST.replace('"oak"', "4936"))
    cells += [prose("### Question 1: Why?"), graded(prose, "why", WRITTEN, 2, solution=True)]
    folder = write_source(course, NAME, cells).parent
    (folder / "plants.csv").write_text("kind,height\noak,9\nash,2\nelm,3\noak,6\n")
    (folder / "leaf.png").write_bytes(base64.b64decode(PNG))
    (course.root / f"tests/answers/{NAME}.toml").write_text("\n".join(blocks("toml")))
    ordinary = [code("%matplotlib inline\nplants = open('p.txt').read()")]
    ordinary += exercise("count", COUNT, "assert count == len(plants) * 1234")
    (write_source(course, "ordinary", ordinary).parent / "p.txt").write_text("abc")
    run(course, "course", "build")
    return course


def test_the_pages_assignment_verifies_and_grades(plants):
    assert "4 exercises, 5 right answers with the solutions, 3 wrong" in run(
        plants, "course", "verify"
    )
    (notebook,) = load(plants, NAME).notebooks
    right = right_answers(notebook)
    wrong = {
        "mean-heights": right["mean-heights"].replace(".mean()", ".sum()"),
        "small-network": right["small-network"].replace("self.activation(", "torch.relu("),
        "tallest-kind": "tallest = 'elm'",
        "count": "tallest = 'oak'\ncount = eval('4')",  # a second guess, and a second run
    }
    for student, answers in {"right": right, "wrong": wrong, "blank": {}}.items():
        hand_in(plants, student, NAME, {"x.ipynb": filled_in(plants, notebook, answers)})
    run(plants, "course", "grade", NAME)
    records = records_of(plants, NAME)
    assert (records["right"].earned, records["wrong"].total, records["blank"].total) == (4, 0, 0)
    said = {path.split("/")[1]: one for path, one in records["wrong"].result.cells.items()}
    assert said["mean-heights-test"].mistake == "sums"
    assert said["small-network-test"].mistake == "Another activation is not used."
    assert said["tallest-kind-test"].diagnosis == "Compare the means of Exercise 1."


def test_students_get_the_side_files_and_no_variables_value(plants):
    release, _, helpers = generated(plants)
    assert {f"{NAME}/plants.csv", f"{NAME}/leaf.png", "ordinary/p.txt"} < release.keys()
    assert helpers.keys() == {"lab.json", f"{NAME}/plants.csv", f"{NAME}/leaf.png"}
    *_, choice, count = json.loads(helpers["lab.json"])["exercises"]
    assert "oak" not in str(choice | {"options": ""}) and "4936" not in str(count)
    assert b'= \\"oak' not in release[f"{NAME}/lab.ipynb"]


def test_it_runs_away_from_its_files_and_the_check_tells_only_the_form(plants, tmp_path):
    document = filled_in(plants, load(plants, NAME).notebooks[0], {})
    for key, value in {"right": "oak", "wrong": "elm", "slip": "Oak"}.items():
        check = code("helpers.check('tallest-kind', tallest)", id=key)
        document["cells"] += [code(f"tallest = {value!r}"), check]
    shown = shown_in_jupyter(plants, document, tmp_path)
    assert shown["demo"].startswith("Figure: A leaf")
    assert shown["tallest-kind"].startswith("○") and shown["tallest-kind-test"].startswith("○")
    assert shown["right"] == shown["wrong"] and "answered" in shown["right"]
    assert "should be one of 'ash', 'elm', 'oak', but it is 'Oak'" in shown["slip"]


def test_a_new_assignment_builds_and_grades_at_once(empty):
    run(empty, "course", "new", NAME)
    (side := empty.folder("source") / NAME / "notes.txt").write_text("A note.")
    known = empty.root / f"tests/answers/{NAME}.toml"
    edit(known, "values[-1] - values[0]", "np.log(0) and values[-1] - values[0]")
    assert "Warning" not in run(empty, "course", "build")
    side.rename(side.with_name("renamed.txt"))
    assert run(empty, "course", "build", "--check", succeeds=False).count("notes.txt") == 3
    run(empty, "course", "build")
    assert "notes.txt" not in str([list(folder) for folder in generated(empty)])
    assert "up to date" in run(empty, "course", "build")
    assert not empty.database.exists()

    (notebook,) = load(empty, NAME).notebooks
    assert notebook.cells[1].source == NOTEBOOK.cells[1].source  # the install cell
    hand_in(empty, "ann", NAME, {"x.ipynb": filled_in(empty, notebook, right_answers(notebook))})
    run(empty, "course", "grade", NAME)
    assert records_of(empty, NAME)["ann"].earned == sum(one.points for one in notebook.coded)


@pytest.mark.parametrize("name", [NAME, "../elsewhere", "two words", ""])
def test_new_refuses_a_name_that_is_taken_or_unfit(empty, name):
    new(empty, NAME)
    with pytest.raises(CourseError, match="exists already|cannot be a name"):
        new(empty, name)


def test_every_fault_is_told_at_once_with_whose_it_is(empty):
    def one(key, body, test):
        return exercise(key, f"def {key}(x):\n    {body}", test)

    cells = [tagged("install", "pass"), tagged("setup", "import helpers\nhelpers.start()")]
    cells += [prose("![A leaf](leaf.png)")]
    cells += one("raises", "return 1 / 0", "assert raises(1)")
    cells += one("slips", "return -x", "assert slips(1) == 1")
    cells += one("refused", "return x", "assert refused(1) == 2")
    cells += one("runs", "import absent_package", "assert runs(1)")
    cells += one("private", "return x", "assert private.__code__")
    cells += one("bare", "return x", "import helpers\nhelpers.check('bare', bare)")
    cells += exercise("told", "told = 7", "import helpers\nhelpers.check('told', told)")
    cells += [tagged("demo", "shown = 1"), code("kept = shown")]
    cells += one("borrows", "return kept", "assert borrows(1)")
    cells += [code("### BEGIN HIDDEN TEST\ndef _hidden(): pass\n### END HIDDEN TEST")]
    by_hand = {"grade_id": "why", "solution": True, "grade": True, "locked": False, "points": 1}
    guide = "### BEGIN SOLUTION\nSo.\n### END SOLUTION\n- **1 point:** You said so."
    cells += [prose(guide, metadata={"nbgrader": by_hand | {"schema_version": 3}})]
    (write_source(empty, NAME, cells).parent / "leaf.png").touch()
    right = "[[{0}.right]]\nname = 'plain'\ncode = 'def {0}(x): return x'\n"
    known = "".join(map(right.format, ["slips", "refused", "gone"])) + "[bare]\nexamples = []"
    (empty.root / f"tests/answers/{NAME}.toml").write_text(known)

    said = run(empty, "course", "build", succeeds=False)

    for fault in [
        "no answer cell has the id gone",
        "add helpers.copy_files",
        "does not know '### BEGIN HIDDEN TEST'",
        "students would get _hidden",
        "students would get the marking guide",
        "cell 3: Colab would not show leaf.png",
        "bare: in its known answers, examples is none of",
        "bare: it has a check, but no examples",
        "told: its answer is a variable, so each of its tests needs a hidden part",
        "raises-test: the fault is the solution's. Your code raised ZeroDivisionError",
        "slips-test: the fault is the solution's, which",
        "refused-test: the fault is the test's, which",
        "runs-test: the fault is the environment's",
        "private-test: the fault is the grader's",
        "in `assert private.__code__`",
        "borrows-test: the fault is the lesson's",
    ]:
        assert fault in said, said
    assert generated(empty) == [{}, {}, {}]


def test_a_test_that_borrows_the_students_pandas_is_refused(empty):
    test = MEANS_TEST.replace("    import pandas as pd\n", "")
    write_source(empty, NAME, exercise("mean-heights", MEANS, test))
    with pytest.raises(CourseError, match="uses pd"):
        load(empty, NAME)


@pytest.mark.parametrize("notebook", select(COURSE), ids=lambda notebook: notebook.name)
def test_the_grader_expects_what_nbgrader_releases(notebook):
    released = json.loads(
        (ROOT / "release" / notebook.path.parent.name / notebook.path.name).read_bytes()
    )
    assert [cell.released for cell in notebook.cells] == [
        "".join(cell["source"]) for cell in released["cells"]
    ]
