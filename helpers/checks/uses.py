"""Which of a notebook's names a cell or a function uses, found without running it."""

import ast
import dis
import warnings
from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from functools import lru_cache
from types import CodeType, FunctionType
from typing import Any


def names_of_cell(cell: list[ast.stmt]) -> tuple[set[str], set[str]]:
    """The names that a cell takes from earlier cells, and the names that it sets."""
    taken: set[str] = set()
    made: set[str] = set()
    uncalled: dict[str, list[str]] = {}  # a definition uses nothing until it is used itself

    def take(name: str) -> None:
        if name not in made:
            taken.add(name)
        for inner in uncalled.pop(name, []):
            take(inner)

    for statement in cell:
        steps = _steps_of(statement)
        if isinstance(statement, ast.FunctionDef | ast.ClassDef):
            uncalled[statement.name] = [name for name, sets in steps if not sets]
            steps = [(statement.name, True)]
        for name, sets in steps:
            made.add(name) if sets else take(name)
    return taken, made


def reached_from(start: Iterable[str], names: Mapping[str, Any]) -> set[str]:
    """These names, and all that the notebook's functions among them use, however indirectly."""
    found: set[str] = set()
    waiting = list(start)
    while waiting:
        if (name := waiting.pop()) not in found:
            found.add(name)
            for code in _code_of(names.get(name)):
                waiting += [used for used, sets in _steps(code) if not sets]
    return found


def _code_of(value: Any) -> Iterator[CodeType]:
    """The code of a function, or of a class's or an object's methods, if the notebook wrote it."""
    methods = vars(value if isinstance(value, type) else type(value)).values()
    for function in (value, *methods):
        if isinstance(function, FunctionType) and function.__module__ == "__main__":
            yield function.__code__


def _steps_of(statement: ast.stmt) -> list[tuple[str, bool]]:
    """Any warning or error comes again when the statement is run, so it is passed over here."""
    with warnings.catch_warnings(action="ignore"), suppress(SyntaxError):
        module = ast.Module([statement], [])
        return _steps(compile(module, "", "exec", ast.PyCF_ALLOW_TOP_LEVEL_AWAIT))
    return []


@lru_cache(maxsize=512)
def _steps(code: CodeType) -> list[tuple[str, bool]]:
    """Each global name as the code comes to it, and whether it is set there or only read."""
    steps = []
    for step in dis.get_instructions(code):
        if isinstance(step.argval, CodeType):
            steps += _steps(step.argval)
        elif step.opname in ("LOAD_NAME", "LOAD_GLOBAL", "STORE_NAME", "STORE_GLOBAL"):
            steps.append((step.argval, step.opname.startswith("STORE")))
    return steps
