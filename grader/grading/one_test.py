"""Execute one test cell in the judge, and put its failure in words that give no test away."""

import builtins
import warnings
from contextlib import redirect_stdout
from functools import cache
from types import CodeType
from typing import Any

from grader.course.assignment import Cell, Exercise
from grader.course.names import names_in
from grader.grading.results import CellResult, CellStatus
from grader.runner.connection import Stopped
from grader.runner.session import Session
from helpers.checks.exercise import ExerciseCheck, exercises
from helpers.checks.notebook import marker
from helpers.checks.runaway import CappedText
from helpers.checks.verdict import NOT_ATTEMPTED, State, Verdict, assess

BLANK = CellResult(CellStatus.BLANK, "Not attempted.")


class Failed(Exception):
    def __init__(self, verdict: Verdict) -> None:
        self.verdict = verdict


def run_test(session: Session, test: Cell, answers: frozenset[str], hidden: bool) -> CellResult:
    """Run a test's visible part, or the rest. It may take only `answers` from the runner."""
    source = test.source if hidden else test.released
    wanted = (names_in(source).uses - names_in(source).binds) & answers
    token = marker.set(_skip_check if hidden else _check)
    try:
        names = session.link().look_up(wanted)
        if absent := sorted(wanted - names.keys()):
            return CellResult(
                CellStatus.WRONG, f"{absent[0]} is not defined when your notebook is run."
            )
        return _execute(source, names, hidden)
    except Stopped as stopped:
        session.runner_lost()
        where = " on a further case" if hidden else ""
        return CellResult(CellStatus.STOPPED, f"Your code {stopped}{where}.")
    finally:
        marker.reset(token)


def advice_on(exercise: Exercise, mistake: str) -> str:
    """The course's message for a known mistake. A hidden test's complaint is its own message."""
    known = exercises()[exercise.key].mistakes if exercise.key in exercises() else []
    return next((one.message for one in known if one.name == mistake), mistake)


def _execute(source: str, names: dict[str, Any], hidden: bool) -> CellResult:
    try:
        with redirect_stdout(CappedText(0)), warnings.catch_warnings(action="ignore"):
            exec(_compiled(source), {"__name__": "__test__"} | names)
    except Failed as failed:
        if failed.verdict is NOT_ATTEMPTED:
            return BLANK
        return CellResult(
            CellStatus.WRONG, f"Not right: {failed.verdict.text()}", failed.verdict.mistake
        )
    except Exception as error:
        if isinstance(error, NotImplementedError) and not hidden:
            return BLANK
        opening = "The visible check passes, but a further case does not. " if hidden else ""
        named = str(error) if _is_ours(error) else ""
        return CellResult(CellStatus.WRONG, opening + (named or _unexpected(error)), named)
    return CellResult(CellStatus.RIGHT)


def _is_ours(error: Exception) -> bool:
    """A one-line message from a test's own `assert`. NumPy's longer ones list expected values."""
    return type(error) is AssertionError and "\n" not in str(error)


def _unexpected(error: Exception) -> str:
    """The error's own name and message are left out: they could carry a test's inputs."""
    if not hasattr(error, "students_line"):
        return "The result is not what the exercise asks for."
    kind = next(k for k in type(error).__mro__ if getattr(builtins, k.__name__, None) is k)
    line = f" in this line: {error.students_line}" if error.students_line else "."
    return f"Your code raised {kind.__name__}{line}"


def _check(check: ExerciseCheck, answers: dict[str, Any], part: str) -> None:
    verdict = assess(check, answers, part)
    if verdict.state is not State.RIGHT:
        raise Failed(verdict)


def _skip_check(check: ExerciseCheck, answers: dict[str, Any], part: str) -> None:
    """The hidden tests run only once the check has passed."""


@cache
def _compiled(source: str) -> CodeType:
    return compile(source, "<test>", "exec", optimize=0)
