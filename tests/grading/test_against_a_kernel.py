"""Right and wrong answers, dressed in students' habits, get the marks that a real kernel gives.

The exceptions are follow-through, and the second try of a test that has part of its answer below.
Set COURSE_SAMPLES to try more than the few that the test suite does.
"""

import copy
import os
import random
import re

import nbformat
import pytest
from nbclient import NotebookClient
from support.in_process import grade, result_of
from support.neurons import COURSE, NOTEBOOK, cell, duplicated, edited, inserted, position

from grader.authoring.samples import filled_in, mixed_answers
from grader.grading.plan import quick_plan
from grader.grading.results import CellStatus
from grader.intake.notebook_file import read
from grader.intake.submission import prepare
from grader.runner.launcher import launch

TESTS = {test.key: test for exercise in NOTEBOOK.coded for test in exercise.tests}
QUICK_DEMOS = ("parameters-try", "pull-try", "nudge", "derivatives-s-try", "step-try")
FIRST_LINES = [
    "%load_ext autoreload\n%autoreload 2",
    "%matplotlib inline",
    "%%time",
    "%%capture",
    "%timeit -n 2 -r 2 sum(range(9))",
    "!echo hello",
    "listing = !ls\nprint(len(listing))",
    "import pandas as pd",
    "print(not_defined_anywhere)",
    "print(7\n% 2)",
    "np.exp?",
    "import os\nos.makedirs('out', exist_ok=True)\nnp.save('out/a.npy', [1])",
]
LAST_LINES = ["1 / 0", "print('done'", "%who", "np.load('missing.npy')", "import sys; sys.exit()"]


def opens_with(notebook, key, chance):
    cell(notebook, key)["source"] = f"{chance.choice(FIRST_LINES)}\n{cell(notebook, key)['source']}"


def ends_with(notebook, key, chance):
    cell(notebook, key)["source"] += f"\n{chance.choice(LAST_LINES)}"


def resets_first(notebook, key, chance):
    inserted(notebook, chance.choice(["install", "install", "setup"]), "%reset -f")


def writes_a_module(notebook, key, chance):
    name, source = key.replace("-", "_"), cell(notebook, key)["source"]
    edited(notebook, key, source=chance.choice([f"from {name} import *", f"%run -i {name}.py"]))
    inserted(notebook, "setup", f"%%writefile {name}.py\nimport numpy as np\n{source}")


def drops_the_prefix(notebook, key, chance):
    edited(
        notebook,
        key,
        source=re.sub(r"\bnp\.(exp|where|mean)\b", r"\1", cell(notebook, key)["source"]),
    )
    imports = ["%pylab inline", "from numpy import *", "from numpy import exp, where, mean", ""]
    inserted(notebook, "setup", chance.choice(imports))


def imports_in_a_demo(notebook, key, chance):
    edited(notebook, key, source=cell(notebook, key)["source"].replace("np.", "xp."))
    cell(notebook, "parameters-try")["source"] = "import numpy as xp"


def keeps_an_old_attempt(notebook, key, chance):
    name = min(next(one for one in NOTEBOOK.coded if one.key == key).defines)
    kind = chance.choice(["raw", "markdown", "code"])
    duplicated(notebook, key, cell_type=kind, source=f"def {name}(*arguments):\n    return 0")


def needs_a_demo(notebook, key, chance):
    use = chance.choice(["nudged", "eval('nud' + 'ged')", "globals()['stepped']"])
    cell(notebook, key)["source"] = f"earlier = {use}\n{cell(notebook, key)['source']}"


def scribbles(notebook, key, chance):
    scribble = ["X = S = params = 3", "def (", "del NAMES", "NAMES = NAMES[::-1]", "%xmode Plain"]
    inserted(notebook, f"{key}-test" if f"{key}-test" in TESTS else key, chance.choice(scribble))


HABITS = [opens_with] * 3 + [ends_with, resets_first, writes_a_module, drops_the_prefix]
HABITS += [imports_in_a_demo, keeps_an_old_attempt, needs_a_demo, scribbles]


def dressed(seed):
    chance = random.Random(seed)
    notebook = filled_in(COURSE, NOTEBOOK, mixed_answers(COURSE, NOTEBOOK, chance, 0.15))
    for one in notebook["cells"]:  # drawing the figures would only make the test slow
        if "demo" in one["metadata"].get("tags", []) and one["id"] not in QUICK_DEMOS:
            one["source"] = ""
    for exercise in chance.sample(NOTEBOOK.coded, chance.randint(2, 4)):
        chance.choice(HABITS)(notebook, exercise.key, chance)
    return notebook


def passes_in_a_kernel(notebook, folder):
    """Whether each test cell, with its hidden part, runs without an error."""
    cells = [one for one in copy.deepcopy(notebook)["cells"] if one["cell_type"] == "code"]
    sources = [TESTS[one["id"]].source if one["id"] in TESTS else one["source"] for one in cells]
    document = nbformat.v4.new_notebook(cells=list(map(nbformat.v4.new_code_cell, sources)))
    environment = os.environ | {"NBGRADER_EXECUTION": "autograde", "PYTHONPATH": str(COURSE.root)}
    NotebookClient(document, allow_errors=True).execute(env=environment, cwd=folder)
    outputs = {key: document.cells[position({"cells": cells}, key)].outputs for key in TESTS}
    return {key: all(one.output_type != "error" for one in outputs[key]) for key in TESTS}


def tried_twice(notebook):
    plan = quick_plan(prepare("", read(notebook), NOTEBOOK))
    return [step.cell.key for step in plan if getattr(step, "second_try", False)]


@pytest.fixture(scope="module")
def launcher():
    with launch(COURSE, [NOTEBOOK], sandboxed=True) as started:
        yield started


@pytest.mark.parametrize("seed", range(int(os.environ.get("COURSE_SAMPLES", 6))))
def test_the_marks_agree_or_are_open_with_a_cause(launcher, tmp_path, seed):
    notebook = dressed(seed)
    graded, theirs = grade(launcher, notebook), passes_in_a_kernel(notebook, tmp_path)
    results = {key: result_of(graded, key) for key in TESTS}
    left_open = [key for key, one in results.items() if one.status is CellStatus.OPEN]
    print(f"seed {seed}: {sum(theirs.values())} of {len(TESTS)} pass, {len(left_open)} open")
    assert all(results[key].cause for key in left_open)
    ours = {
        key: one.passed
        for key, one in results.items()
        if key not in left_open and one.status is not CellStatus.FOLLOW_THROUGH
    }
    for key in tried_twice(notebook):  # a kernel knows nothing of what lies below the test
        theirs[key] |= ours.get(key, False)
    assert ours == {key: theirs[key] for key in ours}
