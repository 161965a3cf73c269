"""What a student reads when they run a check."""

import numpy as np
import pytest
from support.neurons import PULL, SIGMOID, wrong

import helpers
from helpers.checks import notebook


def complaint(key, *answers):
    with pytest.raises(notebook.CheckFailed) as failed:
        helpers.check(key, *answers)
    return str(failed.value)


def stub(x):
    raise NotImplementedError()


def prints(x):
    print("halfway")


def divides_by_zero(x):
    return 1 // 0


def never_ends(x):
    while True:
        print("again")


def overwrites(x):
    if np.ndim(x):
        x[:] = 1 / (1 + np.exp(-x))
        return x
    return 1 / (1 + np.exp(-x))


def test_a_right_answer(capsys):
    helpers.check(SIGMOID, lambda x: np.float32(1) / (1 + np.exp(-np.float32(x))))
    assert capsys.readouterr().out == "✓ Exercise 1, The sigmoid: right.\n"


@pytest.mark.parametrize(
    ("answer", "words"),
    [
        (stub, ["○ Exercise 1, The sigmoid: not attempted yet."]),
        (prints, ["✗", "sigmoid returned nothing", "halfway"]),
        (lambda x: "0.5", ["should be a single number, but it is text"]),
        (lambda x: 0.123, ["input:", "expected:", "got:       0.123"]),
        (lambda x: 1 / (1 + np.exp(x)), [wrong(SIGMOID)["message"]]),
        (divides_by_zero, ["raised ZeroDivisionError", "your line: return 1 // 0"]),
        (overwrites, ["changed one of its arguments"]),
        (never_ends, ["was stopped", "[output cut short]"]),
    ],
)
def test_names_the_first_thing_wrong(monkeypatch, answer, words):
    monkeypatch.setattr(notebook, "SECONDS", 0.5 if answer is never_ends else 30)
    said = complaint(SIGMOID, answer)
    assert [word for word in words if word not in said] == []
    assert "attempt.py" not in said


def test_hints_come_one_at_a_time(capsys):
    helpers.hint(PULL)
    first = capsys.readouterr().out
    helpers.hint(PULL)
    assert first.count("Hint") == 1
    assert capsys.readouterr().out.removeprefix(first).startswith("Hint 2 of")
