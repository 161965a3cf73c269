"""A check finds the cause of a mistake that the catalogue does not list."""

import tomllib
from pathlib import Path

import pytest
from IPython.core.interactiveshell import InteractiveShell
from support.answers import answers_in, notebook_with
from support.neurons import COURSE, LESSONS, PULL, RIGHT, SIGMOID

from grader.course.known_answers import known_answers
from grader.course.sources import select
from helpers.checks import notebook
from helpers.checks.attempt import Attempt
from helpers.checks.diagnosis import cause, reading
from helpers.checks.diagnosis.cause import diagnose, diagnosis
from helpers.checks.diagnosis.source import sources
from helpers.checks.exercise import find
from helpers.checks.verdict import Failure, State, assess

pytestmark = pytest.mark.filterwarnings("error:The check could not")

SLIPS = tomllib.loads(Path(__file__).with_name("slips.toml").read_text(encoding="utf-8"))["slip"]
WRONG_SIGMOID = "def sigmoid(x):\n    return np.tanh(x)"
LONG_FORWARD = RIGHT["network-forward"].replace("sigmoid(z", "np.tanh(z")


@pytest.fixture(autouse=True)
def time_to_search(monkeypatch):
    monkeypatch.setattr(cause, "SEARCH_SECONDS", 1)  # so that a slow machine finds the same


@pytest.mark.parametrize("slip", SLIPS, ids=lambda slip: slip["means"])
def test_the_message_gives_the_cause(slip):
    key = slip["exercise"]
    answers = answers_in(key, notebook_with(key, slip["code"]))
    said = diagnose(find(key), answers, seconds=0.5).text()
    assert [words for words in slip["says"] if words not in said] == [], said
    assert [words for words in slip.get("not", []) if words in said] == [], said
    assert assess(find(key), answers, seconds=0.5).state is not State.RIGHT


@pytest.mark.parametrize("book", select(COURSE, LESSONS), ids=lambda book: book.name)
def test_reading_accuses_no_right_answer(book):
    for exercise in book.coded:
        check = find(exercise.key)
        for right in known_answers(COURSE, book.path, exercise.key)["right"]:
            answers = answers_in(exercise.key, notebook_with(exercise.key, right["code"]))
            for source in sources(check, answers, Failure(check.examples[0], Attempt())):
                assert reading.slips(source) == [], right["name"]


def test_start_there_is_said_only_of_an_exercise_that_is_called():
    calls_it = diagnosis("network-forward", notebook_with("network-forward", WRONG_SIGMOID))
    assert "This calls Exercise 1, The sigmoid, whose check fails. Start there." in calls_it
    names = notebook_with("network-forward", WRONG_SIGMOID, LONG_FORWARD)
    assert "N1" in diagnosis("network-forward", names)
    assert "Start there" not in diagnosis("network-forward", names)


def test_an_answer_that_calls_an_open_exercise_waits_for_it():
    names = notebook_with("network-forward", "def sigmoid(x):\n    raise NotImplementedError()")
    assert diagnosis("network-forward", names) == "waits for Exercise 1, The sigmoid."


def test_a_right_answer_and_a_missing_one():
    assert diagnosis(PULL, notebook_with(PULL)) == ""
    assert diagnosis(PULL, {}) == "pull is not defined when your notebook is run."


def test_the_search_leaves_the_notebook_as_it_was(capsys):
    names = notebook_with(SIGMOID, "def sigmoid(x):\n    print(x)\n    return 1 / (2 + np.exp(-x))")
    before = dict(names)
    assert "is the wrong number" in diagnosis(SIGMOID, names)
    assert names.keys() == before.keys()
    assert all(names[name] is before[name] for name in before)
    assert names["sigmoid"](0) == 1 / 3
    assert capsys.readouterr().out == "0\n"


def test_a_function_that_writes_files_is_not_edited(tmp_path):
    code = "def pull(label, S):\n    open(f'{folder}/{label}', 'w').close()\n    return label"
    names = notebook_with(PULL, f"folder = {str(tmp_path)!r}", code.replace("{label}", "{label+5}"))
    assert diagnosis(PULL, names)
    assert sorted(path.name for path in tmp_path.iterdir()) == ["4", "6"]


def test_after_a_syntax_error_the_old_function_is_not_reported_on(monkeypatch, tmp_path):
    ipython, cards = InteractiveShell(ipython_dir=str(tmp_path)), []
    monkeypatch.setattr(notebook, "shell", lambda: ipython)
    monkeypatch.setattr(notebook, "show", lambda card: cards.append(card["text/plain"]))
    for cell in (RIGHT[PULL], "def pull(label, S)\n    return 0", "%time 1\n" + RIGHT[PULL]):
        ipython.run_cell(cell, store_history=True)
        notebook.check(PULL, ipython.user_ns["pull"])
    assert [card[0] for card in cards] == ["✓", "✗", "✓"]
    assert "SyntaxError: expected ':'\n  your line: def pull(label, S)" in cards[1]


@pytest.mark.parametrize(
    "body",
    [
        "for x in [S]: return label",
        "match label:\n        case 1: return 1\n        case _: raise ValueError",
        "(größe := S); return [größe for größe, *_ in [(label,)]][0] if größe else 0",
        "class Local:\n        sign = label\n    return Local.sign",
        "global S0\n    S0 = yield label",
        "try:\n        return {}[[label]]\n    finally:\n        del label",
        "return pull(label, S)",
        "import sys; sys.exit(f'{label!r:>{S}}')",
        "assert S > 99, (label,\n        S)",
        "while True:\n        pass",
    ],
)
def test_any_python_gets_a_verdict(body, monkeypatch):
    monkeypatch.setattr(cause, "SEARCH_SECONDS", 0.2)
    answers = answers_in(PULL, notebook_with(PULL, f"def pull(label, S):\n    {body}"))
    assert diagnose(find(PULL), answers, seconds=0.1).state is State.NOT_YET_RIGHT
