"""Execute one of the course's own tests in the judge, against the student's objects in a runner."""

import ast
import re
import traceback
import warnings
from contextlib import chdir, redirect_stdout
from dataclasses import replace
from functools import cache, partial
from types import CodeType
from typing import Any

from grader.course.names import names_in
from grader.grading.disclosure import Trial, disclosed, left_open
from grader.grading.own_limits import own_time_limit
from grader.grading.plan import Test
from grader.grading.results import CellResult, CellStatus
from grader.runner.connection import ENDED
from grader.runner.refusals import ANY_NAME, Refusal
from grader.runner.remote import CannotBePassed, Link
from grader.runner.session import Session
from grader.runner.watch import Stopped
from helpers.checks.exercise import ExerciseCheck, exercises
from helpers.checks.mistakes import PERHAPS
from helpers.checks.notebook import marker
from helpers.checks.runaway import CappedText
from helpers.checks.values import plain
from helpers.checks.verdict import NOT_ATTEMPTED, State, Verdict, assess

PART = re.compile(r"""\bpart=["']([^"']*)""")
TEST_FILE = "<test>"
NOT_ATTEMPTED_TEXT = "Not attempted."
FURTHER = "The visible check passes, but a further case does not. "
UNDEFINED = " is not defined when your notebook is run."
NOT_RIGHT = "Not right: "
RAISED = "Your code raised"
FAULTY = "has a fault of its own"


class CheckFailed(Exception):
    def __init__(self, verdict: Verdict) -> None:
        self.verdict = verdict


class Undefined(Exception):
    """The notebook lacks a name that the test needs."""


class FaultyTest(Exception):
    """The test itself has gone wrong."""


def run_test(
    session: Session, test: Test, answers: frozenset[str], hidden: bool, seconds_a_call: float
) -> CellResult:
    """Run a test's visible part, or the rest. It may take only `answers` from the runner."""
    session.has_seen_secrets |= hidden
    source = test.cell.source if hidden else test.cell.released
    wanted = (names_in(source).uses - names_in(source).binds) & answers
    try:
        trial = _attempt(session, test, wanted, hidden, seconds_a_call)
        if ENDED in trial.sentence:  # something outside may have killed it
            trial = _attempt(session, test, wanted, hidden, seconds_a_call)
    except FaultyTest as fault:
        more = f". {_in_full(fault.__cause__, source)}" if session.for_author else ""
        return left_open(f"the test {test.cell.key} {FAULTY}: it raises {fault}{more}")
    if trial.status in (CellStatus.WRONG, CellStatus.BLANK) and not trial.refusal:
        missing = trial.status is CellStatus.BLANK or "is not defined" in trial.evidence
        names = wanted & test.exercise.defines or wanted
        trial = replace(trial, refusal=session.refusal_of({*names, *[ANY_NAME] * missing}))
    return disclosed(trial, test.exercise.label, session.must_keep_quiet)


def lacks_a_cause(result: CellResult) -> bool:
    """Whether a failed check has only told what happened, or guessed at why."""
    is_named = result.mistake and PERHAPS not in result.diagnosis
    is_told = result.status is CellStatus.BLANK or result.diagnosis.startswith(NOT_RIGHT)
    return is_told and not is_named


def explained(session: Session, test: Test, result: CellResult) -> CellResult:
    """A failed check with the cause that the student's own check finds by reading their code."""
    part = PART.search(test.cell.released)
    said = session.ask("diagnose", test.exercise.key, part[1] if part else "").get("diagnosis")
    if not isinstance(said, str) or not said or said == NOT_ATTEMPTED.text():
        return result
    trial = Trial(result.status, result.diagnosis, result.mistake, NOT_RIGHT + said[:5000])
    return disclosed(trial, test.exercise.label, session.has_seen_secrets)


def _attempt(
    session: Session, test: Test, wanted: frozenset[str], hidden: bool, seconds_a_call: float
) -> Trial:
    source = test.cell.source if hidden else test.cell.released
    # A notebook may be run more than once, which must not give a student more than one guess.
    chosen = session.choices.setdefault(test.exercise.key, {})
    link = session.link(seconds_a_call)
    token = marker.set(_skip_check if hidden else partial(_check, chosen))
    try:
        with (
            own_time_limit(max(session.limits.cell_seconds, 10)),
            chdir(session.launcher.side_files or "."),
        ):
            _execute(link, source, wanted, chosen)
    except Stopped as stopped:
        session.runner_lost()
        sentence = f"Your code {stopped}{' on a further case' * hidden}."
        return Trial(
            CellStatus.STOPPED, sentence, refusal=stopped.refused and Refusal(stopped.refused)
        )
    except Exception as error:
        trial = replace(_failure(error, test, hidden), refusal=link.refusal)
        if session.for_author and not trial.evidence:
            return replace(trial, evidence=_in_full(error, source))
        return trial
    finally:
        marker.reset(token)
    return Trial(CellStatus.RIGHT)


def _execute(link: Link, source: str, wanted: frozenset[str], chosen: dict[str, Any]) -> None:
    names = link.look_up(wanted) | chosen
    if absent := sorted(wanted - names.keys()):
        raise Undefined(absent[0] + UNDEFINED)
    with redirect_stdout(CappedText(0)), warnings.catch_warnings(action="ignore"):
        exec(_compiled(source), {"__name__": "__test__"} | names)


def _failure(error: Exception, test: Test, hidden: bool) -> Trial:
    check = exercises().get(test.exercise.key)
    opening = FURTHER if hidden and not (check and check.variables) else ""
    match error:
        case CheckFailed(verdict=verdict) if verdict is not NOT_ATTEMPTED:
            evidence = NOT_RIGHT + verdict.text()
            return Trial(CellStatus.WRONG, "A visible case fails.", verdict.mistake, evidence)
        case CheckFailed() | NotImplementedError() if not hidden:
            return Trial(CellStatus.BLANK, NOT_ATTEMPTED_TEXT)
        case Undefined():
            return Trial(CellStatus.WRONG, str(error), evidence=str(error))
        case _ if hasattr(error, "students_line"):
            said = f"{RAISED} {type(error).__name__}: {error}"
            return Trial(CellStatus.WRONG, f"{opening}{RAISED} an error.", evidence=said)
        case NameError() | ImportError() | SyntaxError() | CannotBePassed():
            raise FaultyTest(type(error).__name__) from error
    message = _assert_message(error, test.cell.source if hidden else test.cell.released)
    sentence = message or "The result is not what the exercise asks for."
    return Trial(CellStatus.WRONG, opening + sentence, mistake=message)


def _in_full(error: Any, source: str) -> str:
    frames = traceback.walk_tb(error.__traceback__)
    lines = [line for frame, line in frames if frame.f_code.co_filename == TEST_FILE]
    where = f" in `{source.splitlines()[lines[-1] - 1].strip()}`" if lines else ""
    return f"The test raises {error!r}{where}."


def _assert_message(error: Exception, source: str) -> str:
    """The message of the test's own `assert`, if all of its text stands in the test."""
    frames = list(traceback.walk_tb(error.__traceback__))
    if type(error) is not AssertionError or frames[-1][0].f_code.co_filename != TEST_FILE:
        return ""
    nodes, line = list(ast.walk(ast.parse(source))), frames[-1][1]
    failed = (
        n for n in nodes if isinstance(n, ast.Assert) and n.lineno <= line <= (n.end_lineno or 0)
    )
    if not (message := next((node.msg for node in failed), None)):
        return ""
    texts = {n.value for n in nodes if isinstance(n, ast.Constant) and isinstance(n.value, str)}
    parts = message.values if isinstance(message, ast.JoinedStr) else [message]
    fixed = [str(part.value) if isinstance(part, ast.Constant) else None for part in parts]
    any_text = f"(?:{'|'.join(map(re.escape, sorted(texts)))})"
    if re.fullmatch("".join(any_text if p is None else re.escape(p) for p in fixed), str(error)):
        return str(error)
    return "".join("..." if part is None else part for part in fixed) if any(fixed) else ""


def _check(
    chosen: dict[str, Any], check: ExerciseCheck, answers: dict[str, Any], part: str
) -> None:
    verdict = assess(check, answers, part)
    if verdict.state is not State.RIGHT:
        raise CheckFailed(verdict)
    if check.options:
        chosen.update({name: plain(answers[name]) for name in check.variables})


def _skip_check(check: ExerciseCheck, answers: dict[str, Any], part: str) -> None:
    """The hidden tests run only once the check has passed."""


@cache
def _compiled(source: str) -> CodeType:
    return compile(source, TEST_FILE, "exec", optimize=0)
