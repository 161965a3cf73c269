"""Run one example on a student's answer and record what happened."""

import ast
import os
import traceback
from collections.abc import Callable, Mapping
from contextlib import nullcontext, redirect_stdout
from dataclasses import dataclass
from functools import cache
from types import CodeType
from typing import Any

import numpy as np

from helpers.checks.runaway import CappedText, TooSlow, time_limit
from helpers.checks.values import plain, same

EXAMPLE_FILE = "<example>"
PACKAGE = os.path.dirname(os.path.dirname(__file__))


class NoReturn(Exception):
    """A function gave back None."""


class ChangedArgument(Exception):
    """A function altered what it was given."""


@dataclass(frozen=True)
class Attempt:
    value: Any = None
    error: BaseException | None = None
    printed: str = ""

    @property
    def outcome(self) -> Any:
        """The value or the kind of error, in a form that can be stored and compared."""
        return self.value if self.error is None else {"<raised>": type(self.error).__name__}


def attempt(code: str, answers: Mapping[str, Any], seconds: float | None = None) -> Attempt:
    """Evaluate `code` with the student's functions and classes bound to their names."""
    names = {"np": np} | {name: _watched(name, answer) for name, answer in answers.items()}
    steps, last = _compiled(code)
    printed = CappedText(600)
    try:
        with redirect_stdout(printed), time_limit(seconds) if seconds else nullcontext():
            exec(steps, names)
            value = plain(eval(last, names))
    except (Exception, SystemExit) as error:
        return Attempt(error=error, printed=printed.getvalue())
    return Attempt(value=value, printed=printed.getvalue())


def students_line(error: BaseException) -> str:
    """The last line of the student's own code that ran before `error`."""
    if hasattr(error, "students_line"):  # raised in another process, which looked the line up
        return error.students_line
    if isinstance(error, TooSlow) and error.__cause__:
        error = error.__cause__
    libraries = (
        PACKAGE,
        os.path.dirname(os.path.dirname(np.__file__)),
        os.path.dirname(os.__file__),
    )
    own = [
        frame.line
        for frame in traceback.extract_tb(error.__traceback__)
        if frame.line and not frame.filename.startswith(libraries)
    ]
    return own[-1] if own else ""


@cache
def _compiled(code: str) -> tuple[CodeType, CodeType]:
    *steps, last = ast.parse(code).body
    if not isinstance(last, ast.Expr):
        raise ValueError(f"An example must end with a value: {code}")
    return (
        compile(ast.Module(steps, []), EXAMPLE_FILE, "exec"),
        compile(ast.Expression(last.value), EXAMPLE_FILE, "eval"),
    )


def _watched(name: str, answer: Any) -> Any:
    """A function wrapped so as to notice the two faults that its result cannot show."""
    if type(answer).__name__ != "function":
        return answer
    function: Callable[..., Any] = answer

    def watched(*args: Any, **kwargs: Any) -> Any:
        before = plain([args, kwargs])
        result = function(*args, **kwargs)
        if result is None:
            raise NoReturn(name)
        after = plain([args, kwargs])
        if before != after and not same(before, after):
            raise ChangedArgument(name)
        return result

    return watched
