"""Time an ordinary nbgrader assignment, with scikit-learn and figures, beside stock nbgrader."""

import json
import random
from argparse import Namespace
from pathlib import Path
from typing import Any

import nbformat
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook

from benchmark.grading import stock
from benchmark.timing import timed
from grader.authoring.samples import filled_in
from grader.course.settings import CONFIG, Course
from grader.course.sources import load

NAME = "wine"
SETUP = """import matplotlib.pyplot as plt
import numpy as np
from sklearn.datasets import load_wine
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import train_test_split

X, y = load_wine(return_X_y=True)
plt.scatter(X[:, 0], X[:, 9], c=y)
plt.show()"""
# By id: the solution, a wrong answer, the visible test and the hidden test.
EXERCISES = {
    "scale": (
        "def scale(X):\n    return (X - X.mean(axis=0)) / X.std(axis=0)",
        "def scale(X):\n    return (X - X.mean(axis=0)) / X.var(axis=0)",
        "assert np.allclose(scale(X).mean(axis=0), 0)",
        "assert np.allclose(scale(X).std(axis=0), 1)",
    ),
    "split": (
        "A, B, a, b = train_test_split(scale(X), y, test_size=0.25, random_state=0)",
        "A, B, a, b = train_test_split(scale(X), y, test_size=0.75, random_state=0)",
        "assert len(A) + len(B) == 178",
        "assert len(B) == 45",
    ),
    "fit": (
        "model = LogisticRegression().fit(A, a)",
        "model = LogisticRegression().fit(A[:, :1], a)",
        "assert model.score(A, a) > 0.8",
        "assert model.score(B, b) > 0.9",
    ),
}
PLOT = "plt.bar(range(13), model.coef_[0])\nplt.xlabel('feature')\nplt.show()"


def time_ordinary(folder: Path, options: Namespace) -> None:
    ours = _make_class(folder / "ours", options.students, options.seed)
    seconds, megabytes = timed(ours, "course", "grade", NAME)
    print(f"  course grade, {options.students}: {seconds:.1f} s, {megabytes:.0f} MB", flush=True)
    if options.peers:
        peer = _make_class(folder / "stock", options.peers, options.seed)
        each = stock(peer, load(peer, NAME), tuned=False) / options.peers
        ratio = each * options.students / seconds
        print(
            f"  stock nbgrader, {options.peers} of them: {each:.2f} s each, {ratio:.1f} times ours"
        )


def _make_class(root: Path, size: int, seed: int) -> Course:
    (root / "source" / NAME).mkdir(parents=True)
    (root / CONFIG).write_text("")
    nbformat.write(_source(), root / "source" / NAME / f"{NAME}.ipynb")
    course, chance = Course.at(root), random.Random(seed)
    timed(course, "nbgrader", "generate_assignment", NAME)
    (notebook,) = load(course, NAME).notebooks
    for number in range(size):
        answers = {key: texts[chance.random() < 0.2] for key, texts in EXERCISES.items()}
        answers |= {"plot": f"{PLOT}\n# {number}", "why": f"Made-up answer {number}."}
        path = course.folder("submitted") / f"s{number:04}" / NAME / notebook.path.name
        path.parent.mkdir(parents=True)
        path.write_text(json.dumps(filled_in(course, notebook, answers)), encoding="utf-8")
    return course


def _source() -> Any:
    def graded(key: str, **kind: Any) -> dict[str, Any]:
        flags = dict.fromkeys(["grade", "solution", "locked", "task"], False)
        return {"metadata": {"nbgrader": flags | kind | {"grade_id": key, "schema_version": 3}}}

    cells = [new_code_cell(SETUP)]
    for key, (solution, _, visible, hidden) in EXERCISES.items():
        test = f"{visible}\n### BEGIN HIDDEN TESTS\n{hidden}\n### END HIDDEN TESTS"
        cells.append(new_code_cell(solution, **graded(key, solution=True)))
        cells.append(new_code_cell(test, **graded(f"{key}-test", grade=True, points=2)))
    by_hand = {"solution": True, "grade": True, "points": 2}
    cells.append(new_code_cell(PLOT, **graded("plot", **by_hand)))
    cells.append(
        new_markdown_cell("Scaling puts the features on a par.", **graded("why", **by_hand))
    )
    kernel = {"name": "python3", "language": "python", "display_name": "Python 3"}
    return new_notebook(cells=cells, metadata={"kernelspec": kernel})
