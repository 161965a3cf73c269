"""Watch the student's function run, and note its variables."""

import ast
import sys
from collections.abc import Callable, Mapping
from types import FrameType
from typing import Any

from helpers.checks.attempt import attempt
from helpers.checks.diagnosis.source import LOOPS, Source, assigned, course_names, read
from helpers.checks.values import OTHER, plain, show
from helpers.checks.verdict import Failure

ROWS, COLUMNS, WIDTH = 6, 8, 44
SECONDS = 0.03


class _SeenEnough(Exception):
    """Ends the run early."""


def table(source: Source, failure: Failure, answers: Mapping[str, Any]) -> list[tuple[str, ...]]:
    """The variables after each pass of the main loop or, if there is none, at the end."""
    loop = max(source.each(LOOPS), key=_busyness, default=None)
    passes: list[dict[str, str]] = []
    last: dict[str, str] = {}
    own = [name for name in source.variables if name not in source.arguments]
    previous = 0

    def note(frame: FrameType, event: str) -> None:
        nonlocal previous
        was_inside = loop and loop.body[0].lineno <= previous <= loop.end_lineno
        previous = frame.f_lineno
        leaves = loop and not loop.body[0].lineno <= previous <= loop.end_lineno
        if was_inside and (leaves or event == "return"):
            passes.append(_shown(frame, _changed_in(loop), WIDTH))
        if event == "return":
            last.update(_shown(frame, own, 4 * WIDTH))
        if len(passes) > ROWS:
            raise _SeenEnough

    _watch(source, failure, answers, note)
    if not passes:
        return [("variable", "value at the end"), *list(last.items())[:10]] if last else []
    names = list(dict.fromkeys(name for one in passes for name in one))[:COLUMNS]
    rows = [(str(n), *(one.get(name, "") for name in names)) for n, one in enumerate(passes, 1)]
    more = [("...", *[""] * len(names))] if len(rows) > ROWS else []
    return [("after pass", *names), *rows[:ROWS], *more] if names else []


def calls(source: Source, failure: Failure, answers: Mapping[str, Any]) -> list[str]:
    """What the function passes to those of earlier exercises, under the names that they give it."""
    made: dict[str, list[dict[str, Any]]] = {}
    earlier = course_names() & set(read(source.tree)) - {source.tree.name}

    def trace(frame: FrameType, *_: Any) -> None:
        name, caller = frame.f_code.co_name, frame.f_back
        if name in earlier and frame.f_code.co_argcount > 1 and caller and source.runs_in(caller):
            made.setdefault(name, []).append(plain(dict(frame.f_locals)))

    _traced(failure, answers, trace)
    lines = []
    for name, (first, *rest) in made.items():
        given = ", ".join(f"{key}={_in_brief(value, WIDTH)}" for key, value in first.items())
        more = " at first" if any(other != first for other in rest) else ", the same every time"
        lines.append(f"{name}({given}){more if rest else ''}")
    return lines


def line_that_changes(
    source: Source, failure: Failure, answers: Mapping[str, Any], argument: str
) -> str:
    """The line after which the caller's `argument` is no longer as it was passed in."""
    given: list[Any] = []
    lines: list[str] = []
    found: list[str] = []

    def note(frame: FrameType, event: str) -> None:
        if event == "call":
            given[:] = frame.f_locals[argument], repr(plain(frame.f_locals[argument]))
        elif repr(plain(given[0])) != given[1]:
            found.append(lines[-1])
            raise _SeenEnough
        lines.append(source.lines[frame.f_lineno - 1].strip())

    _watch(source, failure, answers, note)
    return "".join(found)


def how_it_ends(source: Source, failure: Failure, answers: Mapping[str, Any]) -> str:
    """Why a function gave back None: which line was the last to run."""
    if not source.each(ast.Return):
        return "Your function has no `return`. Printing or storing a result does not give it back."
    lines = [""]
    _watch(
        source, failure, answers, lambda frame, _: lines.append(source.lines[frame.f_lineno - 1])
    )
    last = lines[-1].strip()
    if last.startswith("return"):
        return f"On this input, `{last}` gives back None. Where should its value have come from?"
    return (
        f"On this input no `return` is reached: the function runs off its end after `{last}`. "
        "Either this case lacks its `return`, or your method misses the answer that there is."
    )


def _watch(
    source: Source,
    failure: Failure,
    answers: Mapping[str, Any],
    note: Callable[[FrameType, str], None],
) -> None:
    """Run the failing example again, calling `note` before each line of the function."""

    def trace(frame: FrameType, event: str, _value: Any) -> Any:
        if frame.f_code is not source.function.__code__:
            return None
        note(frame, event)
        return trace

    _traced(failure, answers, trace)


def _traced(failure: Failure, answers: Mapping[str, Any], trace: Callable[..., Any]) -> None:
    debugger = sys.gettrace()
    sys.settrace(trace)
    try:
        attempt(failure.example.code, answers, SECONDS)
    finally:
        sys.settrace(debugger)


def _busyness(loop: Any) -> int:
    """How many of a loop's statements are its own, and not those of a loop inside it."""
    inner = [node for node in loop.body if isinstance(node, LOOPS)]
    return _statements(loop) - sum(map(_statements, inner))


def _statements(node: ast.AST) -> int:
    return sum(isinstance(inner, ast.stmt) for inner in ast.walk(node))


def _changed_in(loop: Any) -> list[str]:
    """The names that a loop assigns, and the lists and dictionaries that it fills."""
    filled = [
        ast.unparse(node.value)
        for node in ast.walk(loop)
        if (isinstance(node, ast.Attribute) and node.attr == "append")
        or (isinstance(node, ast.Subscript) and isinstance(node.ctx, ast.Store))
    ]
    return list(dict.fromkeys([*assigned(loop), *filled]))


def _shown(frame: FrameType, names: list[str], width: int) -> dict[str, str]:
    values = {name: plain(frame.f_locals[name]) for name in names if name in frame.f_locals}
    return {
        name: _in_brief(value, width)
        for name, value in values.items()
        if name != "_" and not (isinstance(value, dict) and OTHER in value)
    }


def _in_brief(value: Any, width: int) -> str:
    """What a loop has just added is at the end of a value, so a long one loses its middle."""
    text = show(value, 2000)
    if len(text) > width and isinstance(value, list) and all(type(one) is bool for one in value):
        text = f"True at {[place for place, one in enumerate(value) if one]}"
    start, end = text[: width // 2].rsplit(", ", 1)[0], text[-width // 2 :].split(", ", 1)[-1]
    return text if len(text) <= width else f"{start} ... {end}"
