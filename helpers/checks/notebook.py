"""The calls that an exercise's cells make: `check` and `hint`."""

import os
import sys
from collections import Counter
from collections.abc import Callable
from contextvars import ContextVar
from typing import Any

from helpers.checks import cards
from helpers.checks.diagnosis.cause import SECONDS, diagnose
from helpers.checks.diagnosis.elsewhere import syntax_error
from helpers.checks.exercise import ExerciseCheck, find
from helpers.checks.verdict import State

# A grader sets this to take over from `check`. It gets the exercise, the answers and the part.
marker: ContextVar[Callable[[ExerciseCheck, dict[str, Any], str], None] | None] = ContextVar(
    "marker", default=None
)

_hints_shown: Counter[str] = Counter()


class CheckFailed(AssertionError):
    """Raised where a program, not a person, reads the result of a check."""

    def _render_traceback_(self) -> list[str]:  # IPython shows this in place of our frames
        return str(self).splitlines()


def check(key: str, *answers: Any, part: str = "") -> None:
    """Try an exercise's answers on a few examples, and say how they did."""
    exercise = find(key)
    named = dict(zip(exercise.arguments, answers, strict=False))
    if take_over := marker.get():
        return take_over(exercise, named, part)
    cells_run = shell().history_manager.input_hist_parsed if shell() else []
    verdict = syntax_error(exercise, cells_run) or diagnose(exercise, named, part, SECONDS)
    card = cards.verdict_card(exercise, part, verdict)
    if verdict.state is not State.RIGHT and ("NBGRADER_EXECUTION" in os.environ or not shell()):
        raise CheckFailed(card["text/plain"])
    show(card)


def hint(key: str) -> None:
    """Print an exercise's hints, one more at each call."""
    hints = find(key).hints
    _hints_shown[key] += 1
    for number, text in enumerate(hints[: _hints_shown[key]], start=1):
        print(f"Hint {number} of {len(hints)}: {text}")


def shell() -> Any:
    """The running IPython, if there is one."""
    return sys.modules["IPython"].get_ipython() if "IPython" in sys.modules else None


def show(card: dict[str, str]) -> None:
    if shell():
        sys.modules["IPython.display"].display(card, raw=True)
    else:
        print(card["text/plain"])
