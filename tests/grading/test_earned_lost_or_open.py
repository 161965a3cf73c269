"""A mark is lost only for a cause in the student's work. The answers are model-written."""

import os
import random
import signal
import subprocess
import time
from contextlib import suppress
from dataclasses import replace

import psutil
import pytest
from support.in_process import grade, points, result_of
from support.neurons import (
    COURSE,
    FILE,
    NAME,
    NOTEBOOK,
    POINTS,
    PULL,
    RIGHT,
    SIGMOID,
    TRAIN,
    automatic,
    cell,
    code,
    configure,
    deleted,
    duplicated,
    edited,
    inserted,
    losing,
    solved,
    wrong,
)
from support.tutor import BIN, hand_in, records_of, run

from grader.authoring.samples import filled_in, mixed_answers
from grader.course.sources import load
from grader.grading.results import CellStatus
from grader.grading.version import version
from grader.runner.launcher import launch
from grader.runner.limits import Limits

TEST = f"{SIGMOID}-test"
BARE_EXP = "def sigmoid(z):\n    return 1 / (1 + exp(-z))"
MODULE = "import numpy\ndef sigmoid(z):\n    return 1 / (1 + numpy.exp(-z))\n"
ADDED_CHECK = f"helpers.check({SIGMOID!r}, second_version)"
WRONG_PULL = "def pull(label, S):\n    return label"
BURN = "import time\nuntil = time.process_time() + {}\nwhile time.process_time() < until: pass"


def sigmoid(source, above=None):
    notebook = solved(sigmoid_activation=source)
    return inserted(notebook, "setup", above) if above else notebook


def with_body(line):
    return sigmoid(f"def sigmoid(z):\n    {line}\n    return 1 / (1 + np.exp(-z))")


def ticked(notebook, test):
    card = {"output_type": "display_data", "data": {"text/plain": "✓ Exercise: right."}}
    return edited(notebook, test, outputs=[card])


EARNED = {
    "autoreload": sigmoid("%load_ext autoreload\n%autoreload 2\n" + RIGHT[SIGMOID]),
    "reset": inserted(solved(), "install", "%reset -f"),
    "writefile": sigmoid("from own import sigmoid", f"%%writefile own.py\n{MODULE}"),
    "run-own-script": sigmoid("%run own.py", f"%%writefile own.py\n{MODULE}"),
    "module-handed-in": {FILE: sigmoid("from own import *"), "own.py": MODULE.encode()},
    "pylab": sigmoid(BARE_EXP, "%pylab inline"),
    "capture": sigmoid("%%capture\n" + RIGHT[SIGMOID]),
    "time": sigmoid("%%time\n" + RIGHT[SIGMOID]),
    "timeit": sigmoid("t = %timeit -o -n 10000000 1 + 1\nprint(t.best)\n" + RIGHT[SIGMOID]),
    "command-result": sigmoid("here = !pwd\nprint(here[0])\n" + RIGHT[SIGMOID]),
    "unknown-magic": sigmoid("%tensorflow_version 2.x\n" + RIGHT[SIGMOID]),
    "colab-upload": sigmoid(
        "from google.colab import files\nfor f in files.upload(): pass\n" + RIGHT[SIGMOID]
    ),
    "typed-name": sigmoid("who = input()\nprint(who)\n" + RIGHT[SIGMOID]),
    "import-in-a-demo": edited(sigmoid(BARE_EXP), "data-plot", source="from numpy import *"),
    "import-in-a-check": edited(sigmoid(BARE_EXP), TEST, source="from numpy import exp"),
    "import-in-the-last-cell": inserted(sigmoid(BARE_EXP), "progress", "from numpy import exp"),
    "modulo-at-line-start": sigmoid("odd = (3\n% 2)\n" + RIGHT[SIGMOID]),
    "await": sigmoid("import asyncio\nawait asyncio.sleep(0)\n" + RIGHT[SIGMOID]),
    "old-attempt-as-raw": duplicated(solved(), PULL, cell_type="raw", source=WRONG_PULL),
    "old-attempt-as-text": inserted(
        edited(solved(), PULL, cell_type="markdown", source=WRONG_PULL),
        "pull-question",
        RIGHT[PULL],
    ),
    "name-reused-at-the-end": inserted(
        solved(), "progress", "np.savez('a.npz', a=1)\nwith np.load('a.npz') as train: pass"
    ),
    "name-from-a-demo": solved(network_pull="assert values0\n" + RIGHT[PULL]),
    "name-from-a-demo-by-eval": solved(network_pull="eval('values' + '0')\n" + RIGHT[PULL]),
    "prints-a-tensor": with_body("import torch; print(torch.ones(1))"),
    "breakpoint": with_body("breakpoint()"),
    "database": with_body(
        "import shutil, sqlite3; db = sqlite3.connect('a'); "
        "db.execute('create table if not exists t(x)'); db.close(); shutil.copy2('a', 'b')"
    ),
    "pandas-and-seaborn": with_body("import pandas, seaborn"),
    "sleeps-past-the-limit": sigmoid("import time; time.sleep(1.3)\n" + RIGHT[SIGMOID]),
    "slow-experiment-above": sigmoid("while True: pass\n" + RIGHT[SIGMOID]),
}
OPEN = {
    "package": (with_body("import jax"), "a package that marking lacks"),
    "package-at-the-top": (
        sigmoid("def sigmoid(z):\n    return jax.nn.sigmoid(z)", "import jax"),
        "jax",
    ),
    "optional-package": (
        sigmoid(
            "def sigmoid(z):\n    return jnp.tanh(z)",
            "try:\n    import jax.numpy as jnp\nexcept ImportError:\n    jnp = None",
        ),
        "jax",
    ),
    "module-not-handed-in": (sigmoid("from own import *"), "own"),
    "script-not-handed-in": (sigmoid("%run own.py"), "a file"),
    "file": (
        sigmoid(
            "def sigmoid(z):\n    return top / (1 + np.exp(-z))",
            "one = np.load('one.npy')\ntop = one * 1",
        ),
        "one.npy",
    ),
    "command": (
        sigmoid(
            "def sigmoid(z):\n    return len(lines) / (1 + np.exp(-z))", "lines = !echo one line"
        ),
        "a shell command",
    ),
    "input": (with_body("input()"), "typed input"),
    "graphics-card": (with_body("import torch; torch.ones(1).cuda()"), "a graphics card"),
    "ticked-in-another-cell": (
        ticked(inserted(sigmoid("sigmoid = abs"), TEST, code(ADDED_CHECK) | {"id": "new"}), "new"),
        "shows it ticked",
    ),
    "process": (with_body("import os; os.fork()"), "a file, program or network"),
    "memory": (with_body("np.ones(5 * 10**8)"), "more memory"),
    "library-crash": (with_body("import ctypes; ctypes.string_at(0)"), "crashed"),
    "ticked-at-home": (ticked(with_body("np.only_on_colab"), TEST), "shows it ticked"),
    "cell-too-long": (sigmoid("#" * 200_001 + "\n" + RIGHT[SIGMOID]), "200,000 characters"),
}
LOST = {
    "no-import": (sigmoid(BARE_EXP), "exp"),
    "syntax-error": (sigmoid("def sigmoid(z)\n    return z"), "SyntaxError"),
    "cell-ends-early": (sigmoid("1 / 0\n" + RIGHT[SIGMOID]), "ZeroDivisionError"),
    "stub-left-in": (with_body("raise NotImplementedError()"), "Delete the line"),
    "no-such-name-in-numpy": (with_body("from numpy import sigmoid"), "ImportError"),
    "wrong-beside-refusals": (
        sigmoid(
            "import jax\n!pip install jax\ndef sigmoid(z):\n    return z\nsigmoid(np.load('a.npy'))"
        ),
        "Not right",
    ),
    "refused-and-then-redefined": (
        sigmoid("from absent import sigmoid\ndef sigmoid(z):\n    return z"),
        "Not right",
    ),
    "endless-appending": (with_body("a = []\n    while True: a.append(z)"), "was stopped"),
}


@pytest.fixture(scope="module")
def launcher():
    with launch(COURSE, [NOTEBOOK], sandboxed=True) as started:
        yield replace(started, limits=Limits(cell_seconds=1))


@pytest.fixture(scope="module")
def patient(launcher):
    return replace(launcher, limits=Limits())


@pytest.mark.parametrize("case", EARNED)
def test_right_work_earns_its_marks(launcher, patient, case):
    graded = grade(launcher if case.startswith(("sleeps", "slow")) else patient, EARNED[case])
    assert (points(graded), graded.result.problems) == (POINTS, [])


@pytest.mark.parametrize("case", OPEN)
def test_what_may_be_our_fault_is_left_open_and_costs_nothing_else(patient, case):
    notebook, cause = OPEN[case]
    graded = grade(patient, notebook)
    assert points(graded) == POINTS | {SIGMOID: None}
    assert cause in result_of(graded, TEST).cause


@pytest.mark.parametrize("case", LOST)
def test_a_plain_mistake_is_lost_and_named(launcher, case):
    notebook, said = LOST[case]
    graded = grade(launcher, notebook)
    assert points(graded) == losing(SIGMOID)
    assert said in result_of(graded, TEST).diagnosis


def test_a_students_own_lesson_cell_is_not_overruled_by_the_one_put_back(patient):
    own = "example = 0.5"
    answer = "def pull(label, S):\n    return label if label * S < 2 * example else 0"
    notebook = deleted(inserted(solved(network_pull=answer), "setup", own), "example")
    assert points(grade(patient, notebook)) == POINTS


def test_each_run_has_its_own_allowance(launcher):
    limited = replace(launcher, limits=Limits(cell_seconds=1, notebook_seconds=1.2))
    notebook = sigmoid("def sigmoid(z):\n    while True: pass", BURN.format(0.1))
    assert None in points(grade(replace(launcher, limits=Limits(1, 0.5)), notebook)).values()
    notebook = inserted(
        solved(sigmoid_activation=wrong(SIGMOID)["code"]), "setup", BURN.format(0.7)
    )
    assert points(grade(limited, notebook)) == losing(SIGMOID)


def test_unseeded_draws_are_the_same_in_every_run(patient):
    draws = "import random, torch\nprint(random.Random().random(), torch.rand(1), np.random.rand())"
    first, second = (grade(patient, sigmoid(RIGHT[SIGMOID], draws)).notebooks for _ in range(2))
    assert "tensor([0." in first[FILE]
    assert first == second


def test_evidence_and_advice_come_from_one_run(patient):
    own_slip = wrong("network-forward")
    notebook = solved(sigmoid_activation=wrong(SIGMOID)["code"], network_forward=own_slip["code"])
    said = result_of(grade(patient, notebook), "network-forward-test").diagnosis
    assert said == f"It fails even with the earlier exercises put right. {own_slip['message']}"


def test_a_solution_never_earns_the_marks_of_its_own_exercise(patient):
    notebook = solved(sigmoid_activation=None, network_forward=wrong("network-forward")["code"])
    for moved in ("network-predict-test", "network-predict"):  # above what it builds on
        inserted(notebook, "setup", cell(notebook, moved).copy() | {"id": f"{moved}-up"})
        notebook["cells"].remove(cell(notebook, moved))
    assert points(grade(patient, notebook)) == losing(SIGMOID, "network-forward")


def replace_in(path, old, new):
    assert old in path.read_text()
    path.write_text(path.read_text().replace(old, new, 1))


def test_nobody_is_graded_by_a_test_that_the_solutions_fail(course):
    hand_in(course, "a", NAME, {FILE: solved()})
    replace_in(course.folder("source") / NAME / FILE, '"    import numpy as np', '"    import np')
    said = run(course, "course", "grade", NAME, succeeds=False)
    assert "nobody was graded" in said and f"{TEST} has a fault of its own" in said
    assert records_of(course, NAME)["a"].result is None


def test_a_sandbox_that_cannot_read_the_libraries_grades_nobody(course, tmp_path, monkeypatch):
    start = tmp_path / "start.py"
    start.write_text(
        "import landlock, runpy, sys\nlandlock.Ruleset.allow = lambda *_, **__: None\n"
        "sys.argv = sys.argv[2:]\nrunpy.run_module(sys.argv[0], run_name='__main__')"
    )
    popen = subprocess.Popen
    monkeypatch.setattr(
        "grader.runner.launcher.subprocess.Popen",
        lambda command, **options: popen([command[0], start, *command[1:]], **options),
    )
    with (
        launch(course, [NOTEBOOK], sandboxed=True) as broken,
        pytest.raises(Exception, match="the sandbox does not work here: PermissionError"),
    ):
        grade(broken, solved())


def test_a_draft_blocks_no_other_assignment_and_torch_may_be_imported(course):
    (course.folder("source") / "03-draft").mkdir()
    (course.folder("source") / "03-draft" / "draft.ipynb").write_text('{"cells": [')
    replace_in(course.folder("source") / NAME / FILE, '"NAMES = ', '"import torch\\nNAMES = ')
    hand_in(course, "a", NAME, {FILE: solved()})
    run(course, "course", "grade", NAME)
    assert automatic(records_of(course, NAME)["a"]) == POINTS


def test_code_that_can_change_a_mark_changes_the_version(course):
    assignment = load(course, NAME)
    before = version(course, assignment)
    replace_in(course.root / "helpers/plots/style.py", '"""', '"""Reworded. ')
    assert version(course, assignment) == before
    replace_in(course.root / "helpers/checks/values.py", '"""', '"""Reworded. ')
    assert version(course, assignment) != before


def test_a_suspended_machine_changes_no_mark(course):
    configure(course, "c.Course.cell_seconds = 1")
    for number in range(12):
        hand_in(course, f"s{number}", NAME, {FILE: sigmoid(RIGHT[SIGMOID], BURN.format(0.3))})
    with subprocess.Popen(
        [BIN / "course", "grade", NAME, "--jobs", "2"], cwd=course.root
    ) as grader:
        while not list(course.folder("autograded").glob("*")):
            assert grader.poll() is None
            time.sleep(0.05)
        for _ in range(3):
            family = [psutil.Process(grader.pid), *psutil.Process(grader.pid).children(True)]
            for how, seconds in ((signal.SIGSTOP, 1.5), (signal.SIGCONT, 0.2)):
                for process in family:
                    with suppress(ProcessLookupError):
                        os.kill(process.pid, how)
                time.sleep(seconds)
    assert [automatic(one) for one in records_of(course, NAME).values()] == [POINTS] * 12


def test_a_class_of_plain_answers_needs_no_tutor(patient):
    chance = random.Random(11)
    for _ in range(25):
        notebook = filled_in(COURSE, NOTEBOOK, mixed_answers(COURSE, NOTEBOOK, chance, 0.5))
        assert grade(patient, notebook).result.problems == []


def test_a_function_that_hangs_is_given_its_full_time_once(launcher):
    limited = replace(launcher, limits=Limits(cell_seconds=2))
    graded = grade(limited, solved(network_train="def train(*_, **__):\n    while True: pass"))
    results = [result_of(graded, f"{TRAIN}-{part}-test") for part in ("steps", "picks")]
    assert [one.status for one in results] == [CellStatus.STOPPED] * 2
    assert ["over 2 s" in results[0].diagnosis, "over 1 s" in results[1].diagnosis] == [True, True]
