"""Run one example on a student's answer and record what happened."""

import ast
import os
import re
import time
import traceback
from collections.abc import Callable, Mapping
from contextlib import nullcontext, redirect_stdout
from dataclasses import dataclass, field
from functools import cache
from types import CodeType
from typing import Any

import numpy as np

from helpers.checks.runaway import CappedText, time_limit
from helpers.checks.values import plain

EXAMPLE_FILE = "<example>"
RAISED = "<raised>"
LIBRARIES = (
    os.path.dirname(os.path.dirname(__file__)),
    os.path.dirname(os.path.dirname(np.__file__)),
    os.path.dirname(os.__file__),
)


class NoReturn(Exception):
    """A function gave back None."""


class ChangedArgument(Exception):
    """A function altered what it was given. Its `args` are its name and the argument's place."""


@dataclass
class Call:
    """One call that an example made to a function of the student's."""

    name: str
    args: tuple[Any, ...]
    kwargs: dict[str, Any]
    result: Any = None


@dataclass(frozen=True)
class Attempt:
    value: Any = None
    error: BaseException | None = None
    printed: str = ""
    calls: list[Call] = field(default_factory=list)
    variables: dict[str, Any] = field(default_factory=dict)  # the example's own
    seconds: float = 0.0

    @property
    def outcome(self) -> Any:
        """The value or the kind of error, in a form that can be stored and compared."""
        if self.error is None:
            return self.value
        # The first word tells errors of one type apart, and seldom changes with a new version.
        first_word = re.findall(r"[A-Za-z]+", str(self.error))[:1]
        return {RAISED: " ".join([type(self.error).__name__, *first_word])}


def attempt(code: str, answers: Mapping[str, Any], seconds: float | None = None) -> Attempt:
    """Evaluate `code` with the student's functions and classes bound to their names."""
    calls: list[Call] = []
    names = {"np": np} | {name: _watched(name, one, calls) for name, one in answers.items()}
    steps, last = _compiled(code)
    printed, started = CappedText(600), time.thread_time()
    value, error = None, None
    try:
        with redirect_stdout(printed), time_limit(seconds) if seconds else nullcontext():
            exec(steps, names)
            value = plain(eval(last, names))
    except (Exception, SystemExit) as raised:
        error = raised
    return Attempt(value, error, printed.getvalue(), calls, names, time.thread_time() - started)


def students_line(error: BaseException) -> str:
    """The line that `error` came through in the function being checked, not in one it calls."""
    if hasattr(error, "students_line"):  # raised in another process, which looked the line up
        return error.students_line
    frames = traceback.extract_tb(error.__traceback__)
    catcher = [os.path.dirname(frame.filename) for frame in frames[:1]]
    own = (one.line for one in frames if not one.filename.startswith((*LIBRARIES, *catcher)))
    return next(filter(None, own), "")


@cache
def _compiled(code: str) -> tuple[CodeType, CodeType]:
    *steps, last = ast.parse(code).body
    if not isinstance(last, ast.Expr):
        raise ValueError(f"An example must end with a value: {code}")
    return (
        compile(ast.Module(steps, []), EXAMPLE_FILE, "exec"),
        compile(ast.Expression(last.value), EXAMPLE_FILE, "eval"),
    )


def _watched(name: str, answer: Any, calls: list[Call]) -> Any:
    """A function wrapped so as to notice the two faults that its result cannot show."""
    if type(answer).__name__ != "function":
        return answer
    function: Callable[..., Any] = answer

    def watched(*args: Any, **kwargs: Any) -> Any:
        calls.append(call := Call(name, args, kwargs))
        given = dict(enumerate(args)) | kwargs  # type: ignore[operator]
        before = {place: plain(value) for place, value in given.items()}
        call.result = function(*args, **kwargs)
        if call.result is None:
            raise NoReturn(name)
        for place, value in given.items():
            # NaN is unequal to itself, but it is written the same.
            if (after := plain(value)) != before[place] and repr(after) != repr(before[place]):
                raise ChangedArgument(name, place)
        return call.result

    return watched
