"""The package works where it is installed, with nothing left behind in the checkout."""

import shutil
import sys
from pathlib import Path

import pytest
from support.environments import call, commit_everything, layered, pip, site_packages
from support.tutor import ROOT, hand_in, records_of

from grader.authoring.samples import filled_in, right_answers
from grader.course.sources import load

NAME = "02-three-neurons"
USE_HELPERS = """
import grader, helpers
from helpers.checks.exercise import exercises
from helpers.data.cifar import load_planes_and_birds
from helpers.data.iris import load_iris
from helpers.data.ten_points import load_ten_points
import numpy as np, sys

assert all(package.__file__.startswith(sys.prefix) for package in (grader, helpers))
load_iris(), load_ten_points(), load_planes_and_birds()
helpers.check("sigmoid-activation", lambda x: 0.5 + 0.5 * np.tanh(x / 2))
"""


def data_files(folder):
    found = (path for name in ("grader", "helpers") for path in (folder / name).rglob("[!.]*.*"))
    paths = {path.relative_to(folder) for path in found if path.suffix not in (".py", ".pyc")}
    # Only the students' package holds the copies of side files.
    return {path for path in paths if Path("helpers/exercises") not in path.parents[1:]}


@pytest.mark.parametrize("origin", ["wheel", "git"])
def test_it_grades_and_loads_data_outside_the_checkout(origin, course, tmp_path):
    # A copy of the working tree, so that what is not committed yet is tested too.
    tree = tmp_path / "tree"
    for name in ("grader", "helpers"):
        shutil.copytree(ROOT / name, tree / name, ignore=shutil.ignore_patterns("__pycache__"))
    for name in ("pyproject.toml", "README.md", ".gitignore"):
        shutil.copy(ROOT / name, tree)
    python = layered(sys.executable, tmp_path / "environment")
    if origin == "wheel":
        pip(python, "wheel", "--no-deps", "--wheel-dir", tmp_path, tree)
        (package,) = tmp_path.glob("*.whl")
    else:
        package = f"git+{commit_everything(tree)}"
    pip(python, "install", "--no-deps", "--ignore-installed", package)
    expected = data_files(tree)
    shutil.rmtree(tree)
    (book,) = load(course, NAME).notebooks
    hand_in(course, "student", NAME, {"work.ipynb": filled_in(course, book, right_answers(book))})

    call(python.with_name("course"), "grade", NAME, cwd=course.root)

    assert records_of(course, NAME)["student"].earned == sum(one.points for one in book.coded)
    assert (course.folder("feedback") / "student" / NAME / "feedback.html").exists()
    assert "✓ Exercise 1" in call(python, "-c", USE_HELPERS, cwd=python.parent)
    assert data_files(site_packages(python)) == expected
