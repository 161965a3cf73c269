"""Any Python nbgrader course gets stock nbgrader's marks, cell for cell."""

import json
import shutil
from pathlib import Path

import nbformat
import nbgrader
import pytest
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook
from support.neurons import stored_marks
from support.tutor import hand_in, records_of, run

from grader.course.settings import CONFIG, Course
from grader.course.sources import load
from grader.errors import CourseError

GUIDE = Path(nbgrader.__file__).parent / "docs" / "source" / "user_guide"
KERNEL = {"kernelspec": {"name": "python3", "language": "python", "display_name": "Python 3"}}
SETTINGS = """c = get_config()
c.IncludeHeaderFooter.header = "source/header.ipynb"
c.ClearSolutions.begin_solution_delimeter = "ANSWER FROM"
c.ClearSolutions.end_solution_delimeter = "ANSWER TO"
c.ClearSolutions.code_stub = {"python": "pass  # to do"}
c.ClearSolutions.text_stub = "Write here."
c.ClearHiddenTests.begin_test_delimeter = "SECRET FROM"
c.ClearHiddenTests.end_test_delimeter = "SECRET TO"
c.IgnorePattern.enabled, c.IgnorePattern.pattern = True, "harmless"
c.Autograde.exclude_overwriting = {"lab": ["mine.py"]}
"""
SECRETS = ("7351", "Look for the word outlier", "The mean is pulled", "SECRET FROM")
MEAN = "def mean(values):\n    return np.sum(values) / len(values)"
RIGHT = {
    "mean": MEAN,
    "spread": "spread = heights.max() - heights.min()",
    "plot": "import matplotlib.pyplot as plt\nplt.hist(heights)\nprint('drawn')",
    "why": "One tall tree.",
}
STUDENTS = {
    "right": RIGHT,
    "untouched": {},
    "hidden-fails": RIGHT
    | {"mean": "def mean(v):\n    assert len(v) < 4, v\n    return np.mean(v)"},
    "partly": RIGHT | {"spread": "spread = heights.min() - heights.max()"},
    "edits-locked": RIGHT | {"data": "heights = np.zeros(3)", "mean-test": ""},
    "warns": RIGHT | {"mean": "def mean(v):\n    np.log(np.zeros(1))\n    return np.mean(v)"},
}


def cell(key, source, kind=new_code_cell, **grading):
    flags = dict.fromkeys(["grade", "solution", "locked", "task"], False)
    return kind(
        source, metadata={"nbgrader": flags | grading | {"grade_id": key, "schema_version": 3}}
    )


def lab_cells():
    def test(key, source, points):
        return cell(key, source, grade=True, locked=True, points=points)

    return [
        test("header-test", "import warnings\nwarnings.warn(f'{np.pi} is harmless')", 0.5),
        cell("data", "import helpers\nheights = helpers.read('data/trees.csv')", locked=True),
        new_markdown_cell("## The mean\n\nWrite `mean`."),
        cell(
            "mean",
            "def mean(values):\n    # ANSWER FROM\n    return np.mean(values)\n    # ANSWER TO",
            solution=True,
        ),
        test(
            "mean-test",
            "assert mean([1, 3]) == 2\n# SECRET FROM\nassert mean([7351] * 4) == 7351\n# SECRET TO",
            2,
        ),
        cell("spread", "spread = np.ptp(heights)", solution=True),
        test("spread-test", "3 * float(spread == 28) or 1.5 * float(spread == -28)", 3),
        test("module-test", "import mine\nassert mine.twice(2) == 4", 1),
        cell("plot", "print(heights)", solution=True, grade=True, points=2),
        new_markdown_cell("Why is the mean so high?"),
        cell(
            "why", "The mean is pulled up.", new_markdown_cell, solution=True, grade=True, points=1
        ),
        cell(
            "task",
            "Explore.\n=== BEGIN MARK SCHEME ===\nLook for the word outlier.\n"
            "=== END MARK SCHEME ===",
            new_markdown_cell,
            task=True,
            locked=True,
            points=4,
        ),
    ]


def write_lab(root, cells=None, metadata=KERNEL):
    folder = root / "source" / "lab"
    (folder / "data").mkdir(parents=True)
    (folder / "data" / "trees.csv").write_text("2\n3\n30\n")
    (folder / "helpers.py").write_text("from numpy import loadtxt as read\n")
    (folder / "mine.py").write_text("def twice(x):\n    return 2 * x\n")
    header = new_notebook(cells=[new_code_cell("import numpy as np")], metadata=KERNEL)
    nbformat.write(header, root / "source" / "header.ipynb")
    nbformat.write(
        new_notebook(cells=cells or lab_cells(), metadata=metadata), folder / "lab.ipynb"
    )
    (root / CONFIG).write_text(SETTINGS)
    return Course.at(root)


def hand_in_lab(course, student, answers):
    released = course.folder("release") / "lab"
    document = json.loads((released / "lab.ipynb").read_bytes())
    for one in document["cells"]:
        one["source"] = answers.get(
            one["metadata"].get("nbgrader", {}).get("grade_id"), one["source"]
        )
    if answers:
        document["cells"].append(new_markdown_cell("One tree is far taller."))
    module = (released / "mine.py").read_text() if answers else "twice = abs"
    files = {"lab.ipynb": document, "mine.py": module, "helpers.py": "raise SystemExit"}
    hand_in(course, student, "lab", files)


def graded_both_ways(stock, name):
    """A copy of the course is graded by us, and the course itself by stock nbgrader."""
    ours = Course.at(Path(shutil.copytree(stock.root, stock.root.with_name("ours"))))
    run(stock, "nbgrader", "autograde", name, PYTHONPATH="")  # or ours would hide its helpers.py
    run(ours, "course", "grade", name)
    return ours, stock


@pytest.fixture(scope="module")
def lab(tmp_path_factory):
    stock = write_lab(tmp_path_factory.mktemp("lab") / "stock")
    run(stock, "nbgrader", "generate_assignment", "lab")
    for student, answers in STUDENTS.items():
        hand_in_lab(stock, student, answers)
    return graded_both_ways(stock, "lab")


def test_nbgraders_own_example_gets_its_marks(tmp_path):
    root = tmp_path / "stock"
    shutil.copytree(GUIDE / "source", root / "source", ignore=shutil.ignore_patterns("*autotest"))
    shutil.copytree(GUIDE / "submitted", root / "submitted")
    (root / CONFIG).write_text('get_config().IncludeHeaderFooter.header = "source/header.ipynb"')
    run(stock := Course.at(root), "nbgrader", "generate_assignment", "ps1")
    ours, _ = graded_both_ways(stock, "ps1")
    assert stored_marks(ours) == stored_marks(stock)
    assert {0, 0.5, 1, None} == {automatic for _, _, automatic, *_ in stored_marks(ours)["grade"]}


def test_an_assignment_with_every_feature_gets_stock_marks(lab):
    ours, stock = lab
    assert stored_marks(ours)["grade"] == stored_marks(stock)["grade"]
    earned = {student: record.earned for student, record in records_of(ours, "lab").items()}
    assert [earned[student] for student in STUDENTS] == [6.5, 0.5, 4.5, 5, 6.5, 4.5]


def test_a_tutor_gets_the_plot_and_the_tasks_answer(lab):
    result = records_of(lab[0], "lab")["right"].result
    assert "drawn" in result.outputs["lab/plot"] and "![](attachment:" in result.outputs["lab/plot"]
    assert result.answers["lab/task"] == "One tree is far taller."
    assert result.problems == result.unclaimed == []


def test_students_see_no_hidden_test_or_mark_scheme(lab):
    ours, stock = lab
    shown = [*ours.root.glob("autograded/*/lab/*"), *ours.root.glob("feedback/*/lab/*")]
    assert len(shown) >= 2 * len(STUDENTS)
    assert [(p, secret) for p in shown for secret in SECRETS if secret in p.read_text()] == []
    assert SECRETS[0] in (stock.root / "autograded/hidden-fails/lab/lab.ipynb").read_text()
    assert "further test" in (ours.root / "feedback/hidden-fails/lab/feedback.html").read_text()


def test_it_needs_no_gradebook_and_repairs_files(tmp_path, lab):
    course = write_lab(tmp_path)
    document = json.loads((lab[0].root / "submitted/right/lab/lab.ipynb").read_bytes())
    del document["cells"][5]
    hand_in(course, "a", "lab", {"Copy of lab.ipynb": document})
    document["cells"][4]["source"] = "import a_package_of_theirs as p\nmean = p.mean"
    hand_in(course, "b", "lab", {"lab.ipynb": document})
    run(course, "course", "grade", "lab")
    records = records_of(course, "lab")
    assert (records["a"].earned, records["b"].scores["lab/mean-test"]) == (6.5, None)


def test_partial_credit_as_a_numpy_number_is_not_taken_for_full_marks(tmp_path):
    test = cell("share", "2 * np.mean([spread == 28, spread > 0])", grade=True, points=2)
    course = write_lab(tmp_path, [*lab_cells(), test])
    document = json.loads((tmp_path / "source/lab/lab.ipynb").read_bytes())
    document["cells"][5]["source"] = "import numpy as np\nspread = 1"
    hand_in(course, "a", "lab", {"lab.ipynb": document})
    assert "share ends in a NumPy number" in run(course, "course", "grade", "lab")
    assert records_of(course, "lab")["a"].scores["lab/share"] is None


def test_all_that_is_not_supported_is_listed_at_once(tmp_path):
    cells = [
        *lab_cells(),
        cell("shell", "%%bash\nls", grade=True, points=1),
        cell("why", "", solution=True),
    ]
    course = write_lab(tmp_path, cells, {"kernelspec": KERNEL["kernelspec"] | {"language": "R"}})
    with pytest.raises(CourseError) as refused:
        load(course, "lab")
    for fault in ("its kernel is for R", "cell 14: %%bash", "cell 15: another cell has the id why"):
        assert f"source/lab/lab.ipynb: {fault}" in str(refused.value)


def test_a_setting_that_would_be_ignored_is_refused(tmp_path):
    course = write_lab(tmp_path)
    (tmp_path / CONFIG).write_text(SETTINGS + "c.Autograde.autograde_preprocessors = ['my.Step']")
    hand_in(course, "a", "lab", {})
    assert "Autograde.autograde_pre" in run(course, "course", "grade", "lab", succeeds=False)
