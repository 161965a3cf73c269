"""The student's function as a syntax tree, and the questions that the other steps ask of it."""

import ast
import inspect
import linecache
import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import cache, cached_property
from types import FrameType, FunctionType
from typing import Any

from helpers.checks.exercise import ExerciseCheck, exercises
from helpers.checks.uses import reached_from
from helpers.checks.verdict import Failure

LOOPS = (ast.For, ast.While)


@dataclass(frozen=True)
class Source:
    function: FunctionType
    tree: ast.FunctionDef
    lines: list[str]  # of the whole cell
    given: dict[str, Any]  # its arguments on the failing example

    @cached_property
    def nodes(self) -> list[Any]:
        """Everything in the function's body, in reading order."""
        body = self.tree.body[1:] if ast.get_docstring(self.tree) else self.tree.body
        found = [node for statement in body for node in ast.walk(statement)]
        placed = [node for node in found if isinstance(node, ast.stmt | ast.expr)]
        return sorted(placed, key=lambda node: (node.lineno, node.col_offset))

    @cached_property
    def parents(self) -> dict[ast.AST, Any]:
        return {child: node for node in ast.walk(self.tree) for child in ast.iter_child_nodes(node)}

    @cached_property
    def arguments(self) -> list[str]:
        return [argument.arg for argument in ast.walk(self.tree.args) if type(argument) is ast.arg]

    @cached_property
    def variables(self) -> list[str]:
        """The function's own names, starting with its arguments."""
        inner = [node.arg for node in ast.walk(self.tree) if isinstance(node, ast.arg)]
        return list(dict.fromkeys([*self.arguments, *inner, *assigned(self.tree)]))

    @cached_property
    def unused(self) -> list[str]:
        used = set(read(self.tree))
        return [name for name in self.variables if name not in used and name[0] != "_"]

    @cached_property
    def entries(self) -> dict[str, str]:
        """For each key of a dictionary that the function was given, the code that reads it."""
        tables = {name: value for name, value in self.given.items() if isinstance(value, dict)}
        return {str(key): f"{name}[{key!r}]" for name, table in tables.items() for key in table}

    @cached_property
    def texts(self) -> list[str]:
        return [node.value for node in self.each(ast.Constant) if isinstance(node.value, str)]

    @cached_property
    def bare_conditions(self) -> list[Any]:
        """The variables and items that are taken as true or false, with no comparison."""
        found = [node.test for node in self.each(ast.If | ast.While | ast.IfExp)]
        found += [node.operand for node in self.each(ast.UnaryOp) if type(node.op) is ast.Not]
        found += [value for node in self.each(ast.BoolOp) for value in node.values]
        found += [call.args[0] for call in self.nodes if callee(call) == "where" and call.args]
        return [node for node in found if isinstance(node, ast.Name | ast.Subscript)]

    def has_many_axes(self, node: ast.AST) -> bool:
        """Whether this code names an argument that is more than a table of rows and columns."""
        return any(getattr(self.given.get(name), "ndim", 0) > 2 for name in read(node))

    def each(self, kind: Any) -> list[Any]:
        return [node for node in self.nodes if isinstance(node, kind)]

    def around(self, node: ast.AST) -> Iterator[Any]:
        """What encloses `node`, from the inside out."""
        while node in self.parents:
            node = self.parents[node]
            yield node

    def loops_around(self, node: ast.AST) -> list[Any]:
        return [outer for outer in self.around(node) if isinstance(outer, LOOPS)]

    def blocks(self) -> Iterator[tuple[Any, list[ast.stmt]]]:
        """Each run of statements at one indentation, with the statement that it belongs to."""
        for owner in [self.tree, *self.each(ast.stmt)]:
            for field in ("body", "orelse"):
                if block := getattr(owner, field, None):
                    yield owner, block

    def quote(self, node: Any) -> str:
        """The code in backticks, as the student wrote it. Of a block, only its first line."""
        lines = [line.encode() for line in self.lines[node.lineno - 1 : node.end_lineno]]
        lines[-1] = lines[-1][: node.end_col_offset]
        lines[0] = lines[0][node.col_offset :]
        typed = [re.sub(r"\s#.*", "", line.decode()).strip() for line in lines]
        is_block = isinstance(getattr(node, "body", None), list) and typed[0].endswith(":")
        return f"`{typed[0] if is_block else ' '.join(typed)}`"

    def runs_in(self, frame: FrameType) -> bool:
        """Whether `frame` is at a line of this function."""
        same_cell = frame.f_code.co_filename == self.function.__code__.co_filename
        return same_cell and any(node.lineno == frame.f_lineno for node in self.nodes)

    def line(self, node: Any) -> str:
        return self.lines[node.lineno - 1].strip()


def sources(exercise: ExerciseCheck, answers: Mapping[str, Any], failure: Failure) -> list[Source]:
    """The functions being checked, then those of the student's own in their cell that they call."""
    names = notebook_of(answers)
    checked = [name for name in exercise.arguments if name in exercise.defines]
    own = sorted(reached_from(checked, names) - course_names())
    functions = [names[name] for name in checked + own if inspect.isfunction(names.get(name))]
    cells = [function.__code__.co_filename for function in functions]
    args = {call.name: call.args for call in failure.tried.calls}
    found = [_parsed(f, args) for f, cell in zip(functions, cells, strict=True) if cell == cells[0]]
    return [source for source in found if source] if any(found[:1]) else []


def notebook_of(answers: Mapping[str, Any]) -> dict[str, Any]:
    """The variables that the student's functions see."""
    homes = [answer.__globals__ for answer in answers.values() if inspect.isfunction(answer)]
    return {**(homes[0] if homes else {}), **answers}


@cache
def course_names() -> frozenset[str]:
    """Every name that an exercise of the course defines."""
    return frozenset(name for exercise in exercises().values() for name in exercise.defines)


def read(node: ast.AST) -> list[str]:
    """The names whose values are used."""
    return [n.id for n in ast.walk(node) if isinstance(n, ast.Name) and type(n.ctx) is ast.Load]


def assigned(node: ast.AST) -> list[str]:
    """The names that are given a value."""
    return [n.id for n in ast.walk(node) if isinstance(n, ast.Name) and type(n.ctx) is ast.Store]


def callee(node: ast.AST) -> str:
    """The last name of what a call calls: `sum` for `np.sum(x)` and for `x.sum()`."""
    called = node.func if isinstance(node, ast.Call) else None
    return str(getattr(called, "attr", getattr(called, "id", "")))


def _parsed(function: FunctionType, args: Mapping[str, tuple[Any, ...]]) -> Source | None:
    """IPython keeps each cell's text in `linecache`, where tracebacks find it too."""
    code = function.__code__
    lines = linecache.getlines(code.co_filename)
    try:
        cell = ast.parse("".join(lines))
    except SyntaxError:
        return None
    for node in ast.walk(cell):
        if isinstance(node, ast.FunctionDef) and node.lineno == code.co_firstlineno:
            given = dict(zip(code.co_varnames, args.get(node.name, ()), strict=False))
            return Source(function, node, lines, given)
    return None
