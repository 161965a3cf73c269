"""Decide the state of an answer from what it returns, and say what went wrong.

Nothing here reads the student's code, so it works on functions that live in another process.
"""

import ast
import re
from collections.abc import Mapping
from dataclasses import dataclass, replace
from enum import Enum
from typing import Any

from helpers.checks.attempt import Attempt, ChangedArgument, NoReturn, attempt, students_line
from helpers.checks.differences import difference, type_difference
from helpers.checks.exercise import Example, ExerciseCheck
from helpers.checks.mistakes import advice_on, recognise
from helpers.checks.runaway import TooSlow
from helpers.checks.values import plain, same, show, written_like
from helpers.checks.variables import fault_of_form, is_unanswered

# What NumPy and scikit-learn suggest after an error seldom fits a beginner's slip.
POOR_ADVICE = re.compile(r"( Use a\.any\(\)| Use `array\.size|:?\n).*", re.DOTALL)


class State(Enum):
    NOT_ATTEMPTED = "○"
    NOT_YET_RIGHT = "✗"
    RIGHT = "✓"


@dataclass(frozen=True)
class Verdict:
    state: State
    summary: str
    facts: tuple[tuple[str, str], ...] = ()  # such as ("expected", "0.5")
    advice: str = ""  # a paragraph to a line, with code between backticks
    mistake: str = ""  # the name of the known mistake, if it was recognised
    table: tuple[tuple[str, ...], ...] = ()  # the student's variables, under a row of headings

    def text(self) -> str:
        facts = [
            f"  {name + ':':<10} {fact}".replace("\n", "\n" + " " * 13) for name, fact in self.facts
        ]
        advice = [f"  {paragraph}" for paragraph in self.advice.splitlines()]
        widths = [max(map(len, column)) for column in zip(*self.table, strict=True)]
        rows = [("    " + "  ".join(map(str.ljust, row, widths))).rstrip() for row in self.table]
        caption = ["  Your variables on this input:"] if rows else []
        return "\n".join([self.summary, *facts, *advice, *caption, *rows])


@dataclass(frozen=True)
class Failure:
    example: Example
    tried: Attempt


NOT_ATTEMPTED = Verdict(State.NOT_ATTEMPTED, "not attempted yet.")
RIGHT = Verdict(State.RIGHT, "right.")


def assess(
    exercise: ExerciseCheck,
    answers: Mapping[str, Any],
    part: str = "",
    seconds: float | None = None,
) -> Verdict:
    """Run the examples of one `part` of an exercise, or of all parts, up to the first failure."""
    if is_unanswered(exercise, answers):
        return NOT_ATTEMPTED
    if fault := fault_of_form(exercise, answers):
        return Verdict(State.NOT_YET_RIGHT, fault)
    failure = first_failure(exercise.examples_of(part), answers, seconds)
    if failure is None:
        return RIGHT
    if isinstance(failure.tried.error, NotImplementedError):
        return NOT_ATTEMPTED
    verdict = describe(failure)
    endless = isinstance(failure.tried.error, TooSlow)
    if not endless and (mistake := recognise(exercise, answers, seconds)):
        return replace(verdict, advice=advice_on(exercise, mistake), mistake=mistake.name)
    return verdict


def first_failure(
    examples: list[Example], answers: Mapping[str, Any], seconds: float | None
) -> Failure | None:
    for example in examples:
        tried = attempt(example.code, answers, seconds)
        if not same(example.expected, tried.outcome):
            return Failure(example, tried)
        if example.same_types and type_difference(example.expected, tried.value):
            return Failure(example, tried)
    return None


def describe(failure: Failure) -> Verdict:
    """What happened on the example, with no word yet on why."""
    example, tried = failure.example, failure.tried
    facts = [("case", example.about), ("input", _input(failure)), *_worked_out(failure)]
    advice = ""
    match tried.error:
        case None if isinstance(example.expected, bool) and example.about:
            summary = "your code runs, but does not do what is wanted here."
            facts[0] = ("wanted", example.about)
        case None if _is_a_test(example):
            summary = difference(example.expected, tried.value)
        case None:
            expected = written_like(example.expected, tried.value)
            equal = same(expected, tried.value)
            summary = (type_difference if equal else difference)(expected, tried.value)
            summary = _about_the_right_thing(summary, tried)
            facts += [("expected", show(expected)), ("got", show(tried.value))]
        case NoReturn(args=(name,)):
            summary = f"{name} returned nothing."
            advice = "On this input it gives back None. Printing is not returning."
            is_direct = example.code.strip().splitlines()[-1].startswith(f"{name}(")
            facts.append(("expected", show(example.expected) * is_direct))
        case ChangedArgument(args=(name, _)):
            summary = f"{name} changed one of its arguments."
            advice = "Leave it as it is, and change a copy or a new object. A second name for it "
            advice += "is no copy, and nor is a slice of an array."
        case TooSlow() as error:
            summary = "your code was stopped, because it ran for too long."
            facts.append(("your line", students_line(error)))
            advice = "Either a loop never ends, or the method needs too many steps for this input."
        case error:
            line = students_line(error)
            who = "your code" if line else "running the input"
            summary = (
                f"{who} raised {type(error).__name__}: {POOR_ADVICE.sub('', str(error))[:300]}"
            )
            facts.append(("your line", line))
            if not line and tried.calls and tried.calls[-1].result is not None:
                facts.append(("returned", show(plain(tried.calls[-1].result))))
                advice = "What your function returned is not of the form that its docstring gives."
            elif not line and isinstance(error, TypeError):
                advice = "Keep the `def` line as the exercise gives it, with all its arguments."
    facts.append(("printed", tried.printed.strip()))
    return Verdict(State.NOT_YET_RIGHT, summary, tuple(fact for fact in facts if fact[1]), advice)


def _about_the_right_thing(summary: str, tried: Attempt) -> str:
    """Some examples work on what the function returned. Their value is not its result."""
    if not tried.calls or repr(plain(tried.calls[-1].result)) == repr(tried.value):
        return summary
    summary = summary.replace("the result", "the input's last line")
    return re.sub(r"^result((?:\[.*?\])+)", r"item \1 of the input's last line", summary)


def _is_a_test(example: Example) -> bool:
    """Whether the example's last line tests the answer's results, and is not one of them."""
    wanted = example.expected
    claims = list(wanted.values()) if isinstance(wanted, dict) else [wanted]
    is_direct = isinstance(getattr(ast.parse(example.code).body[-1], "value", None), ast.Call)
    all_true = bool(claims) and all(claim is True for claim in claims)
    return bool(example.about) and all_true and not (isinstance(wanted, dict) and is_direct)


def _input(failure: Failure) -> str:
    """The example's code. What follows the call is left out, unless it is needed to follow it."""
    code, error = failure.example.code, failure.tried.error
    if not (students_line(error) if error else _is_a_test(failure.example)):
        return code.strip()
    called = {call.name for call in failure.tried.calls}
    ends = [
        statement.end_lineno
        for statement in ast.parse(code).body
        if any(getattr(node, "id", None) in called for node in ast.walk(statement))
    ]
    return "\n".join(code.splitlines()[: ends[-1] if ends else None]).strip()


def _worked_out(failure: Failure) -> list[tuple[str, str]]:
    """The example's variables that come from the student's results, such as `w` and `b`."""
    known, found = {call.name for call in failure.tried.calls}, {}
    for statement in ast.parse(failure.example.code).body:
        names = [node for node in ast.walk(statement) if isinstance(node, ast.Name)]
        if isinstance(statement, ast.Assign) and any(name.id in known for name in names):
            assigned = [name.id for name in names if isinstance(name.ctx, ast.Store)]
            known.update(assigned)
            found.update(dict.fromkeys(assigned))
    values = failure.tried.variables
    lines = [f"{name} = {show(plain(values[name]), 120)}" for name in found if name in values]
    return [("yours", "\n".join(lines))]
