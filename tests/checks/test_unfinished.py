"""In a real kernel, a cell that needs an unfinished exercise says so, and is no error."""

import json
import os

import pytest
from jupyter_client.manager import start_new_kernel
from support.neurons import NOTEBOOK, PULL, RIGHT, SIGMOID, solved, untouched

from helpers.checks.cards import EDGES
from helpers.checks.verdict import State

CELLS = {cell["id"]: cell["source"] for cell in untouched()["cells"]}
NEEDS_SIGMOID = "○ This cell needs Exercise 1, The sigmoid. Finish that first."
AFRESH = """
import helpers.checks.needs, helpers.checks.unfinished
get_ipython().run_line_magic("reset", "-f")
import helpers
helpers.checks.needs._made_early.clear()
helpers.checks.needs.SECONDS = helpers.checks.unfinished.SECONDS = 1.0
"""


class Kernel:
    def __init__(self, **environment):
        self.manager, self.client = start_new_kernel(env=os.environ | environment)

    def run(self, *cells, **options):
        """Run cells, given by id or as code. Returns the last one's status and what it showed."""
        for cell in cells:
            self.outputs = []
            reply = self.client.execute_interactive(
                CELLS.get(cell, cell), output_hook=self.keep, stop_on_error=False, **options
            )
        texts = [one.get("text") or one.get("ename") or one["text/plain"] for one in self.outputs]
        return reply["content"]["status"], "".join(texts)

    def keep(self, message):
        if message["msg_type"] in ("stream", "error", "display_data", "execute_result"):
            self.outputs.append(message["content"].get("data", message["content"]))

    def close(self):
        self.client.stop_channels()
        self.manager.shutdown_kernel(now=True)


@pytest.fixture(scope="module")
def saved(tmp_path_factory):
    return tmp_path_factory.mktemp("work") / "mine.ipynb"


@pytest.fixture(scope="module")
def running(saved):
    kernel = Kernel(JPY_SESSION_NAME=str(saved))
    yield kernel
    kernel.close()


@pytest.fixture
def kernel(running):
    running.run(AFRESH, "setup", "data", "names", "example")
    return running


def test_a_wait_is_told_in_the_same_line_however_far_it_is_handed_on(kernel):
    assert kernel.run(SIGMOID, "a = sigmoid(0)") == ("ok", NEEDS_SIGMOID)
    assert kernel.run("b = [a]", "c = b", "c[0]") == ("ok", NEEDS_SIGMOID)
    assert kernel.run(RIGHT["network-forward"], "forward-plot") == ("ok", NEEDS_SIGMOID)


def test_a_check_names_a_cell_that_was_not_run_and_otherwise_speaks_for_itself(kernel):
    line = "○ This cell needs Exercise 6, The pull. Run its cell first."
    assert kernel.run(f"{PULL}-test") == ("ok", line)
    kernel.run(PULL, f"{PULL}-test")
    (card,) = kernel.outputs
    assert card["text/plain"].startswith("○ Exercise 6") and card["text/html"].count("<details") > 1
    kernel.run("def pull(label, S):\n    return '<b>'", f"{PULL}-test")
    assert "&lt;b&gt;" in kernel.outputs[0]["text/html"]


@pytest.mark.parametrize(
    ("cell", "error"),
    [
        ("misspelt", "NameError"),
        ("raise NotImplementedError()", "NotImplementedError"),
        ("sigmoid('text')", "TypeError"),
        ("return 1", "SyntaxError"),
    ],
)
def test_errors_that_no_unfinished_exercise_explains_stay_errors(kernel, cell, error):
    assert kernel.run(RIGHT[SIGMOID], PULL, cell) == ("error", error)


def test_definitions_settings_and_namesakes_wait_for_nothing(kernel):
    assert kernel.run(SIGMOID, "def twice(x):\n    return 2 * sigmoid(x)") == ("ok", "")
    assert kernel.run("SIZE = 3\ntwice(SIZE)") == ("ok", NEEDS_SIGMOID)
    assert kernel.run("SIZE") == ("ok", "3")
    assert kernel.run(PULL, "def update(x):\n    return x", "update(4)") == ("ok", "4")


def test_a_figure_of_a_wrong_answer_is_drawn_only_on_request(kernel):
    status, shown = kernel.run("def sigmoid(x):\n    return x", "sigmoid-plot")
    assert status == "ok" and shown.startswith("✗ This cell needs Exercise 1")
    _, shown = kernel.run("sigmoid-plot")
    assert shown.startswith("Figure:") and "may not match the text" in shown
    _, shown = kernel.run(RIGHT[SIGMOID], "sigmoid-plot")
    assert shown.startswith("Figure:") and "needs" not in shown


def test_a_wrong_answer_can_still_be_tried_out(kernel):
    faulty = "def sigmoid(x):\n    print('halfway')\n    return {}['<b>']"
    status, shown = kernel.run(faulty, "sigmoid(0)")
    assert status == "ok" and shown.startswith("halfway\n✗") and shown.endswith("KeyError: '<b>'")
    assert "sigmoid:  return {}[&#39;&lt;b&gt;&#39;]" in kernel.outputs[-1]["text/html"]


def test_an_endless_answer_is_stopped(kernel):
    status, shown = kernel.run("def pull(label, S):\n    while True:\n        pass", "pull-try")
    assert status == "ok" and "Exercise 6" in shown and "ran for too long" in shown


def test_the_stop_button_still_stops_run_all(kernel):
    kernel.run(PULL, "helpers.checks.unfinished.SECONDS = 60")
    kernel.client.execute("print('begun', flush=True)\nwhile pull:\n    pass", stop_on_error=False)
    while kernel.client.get_iopub_msg(timeout=60)["msg_type"] != "stream":
        pass
    kernel.manager.interrupt_kernel()
    assert kernel.client.get_shell_msg(timeout=60)["content"]["ename"] == "KeyboardInterrupt"


def test_what_a_wrong_answer_made_is_not_trusted_until_it_is_made_again(kernel):
    kernel.run("def sigmoid(x):\n    return x", RIGHT["network-forward"])
    making, drawing = "values = forward(example, X0, Y0)", "plot_graph(values | example)"
    _, shown = kernel.run(making, RIGHT[SIGMOID], drawing)
    assert "the cell that makes values" in shown and "Figure" not in shown
    assert kernel.run(making, "round(float(values['S']), 2)") == ("ok", "0.17")


def test_data_that_a_wrong_answer_changed_is_not_trusted_either(kernel):
    kernel.run("def sigmoid(x):\n    x *= 0\n    return x", "sigmoid(ten_points), ten_labels")
    assert kernel.run(RIGHT[SIGMOID], "len(ten_labels)") == ("ok", "10")
    assert "the cell that makes ten_points" in kernel.run("data-plot")[1]
    assert kernel.run("data", "data-plot")[1].startswith("Figure:")


def test_nbval_and_nbgrader_see_errors(kernel):
    assert kernel.run(PULL, "pull-try", store_history=False) == ("error", "NotImplementedError")
    grading = Kernel(NBGRADER_EXECUTION="autograde")
    try:
        assert grading.run("setup", PULL, "pull-try") == ("error", "NotImplementedError")
        assert grading.run(f"{PULL}-test")[0] == "error"
    finally:
        grading.close()


def test_the_last_card_tells_waiting_from_not_attempted(kernel):
    faulty = "def pull(label, S):\n    return 7"
    answers = [SIGMOID, RIGHT["network-parameters"], RIGHT["network-forward"], "network-predict"]
    _, card = kernel.run(*answers, faulty, "progress")
    assert card.splitlines()[:7] == [
        "1 of 12 coded exercises pass their checks.",
        "○ Exercise 1, The sigmoid: not attempted",
        "✓ Exercise 2, The nine parameters: right",
        "○ Exercise 3, The forward pass: waits for Exercise 1",
        "○ Exercise 4, Predictions: not attempted",
        "○ Exercise 5, Accuracy: its cell has not been run",
        "✗ Exercise 6, The pull: not yet right",
    ]
    assert "To hand in" in card


@pytest.mark.parametrize(
    ("file", "words", "green"),
    [
        (json.dumps(solved()), "3 of 3 written questions", True),
        (json.dumps(solved(pull_is_descent=None)), "gradient descent: not answered", False),
        (json.dumps(solved(why_activation=" \n")), "function: not answered", False),
        ('{"cells": [', "cannot see your written answers", False),
    ],
    ids=["all answered", "placeholder", "blank", "unreadable"],
)
def test_the_last_card_is_green_only_with_every_answer_seen(kernel, saved, file, words, green):
    saved.write_text(file)
    _, card = kernel.run("backward", *(RIGHT[one.key] for one in NOTEBOOK.coded), "progress")
    assert "12 of 12 coded" in card and words in card
    assert (EDGES[State.RIGHT] in kernel.outputs[0]["text/html"]) == green
