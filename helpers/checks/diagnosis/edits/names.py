"""Edits that use another variable, or the same ones in another order."""

import ast
import builtins
import inspect
import re
from collections.abc import Iterator
from itertools import combinations
from typing import Any

from helpers.checks.diagnosis.edits.edit import COMMON, OCCASIONAL, RARE, Edit, altered
from helpers.checks.diagnosis.source import Source, callee, course_names, read


def name_edits(source: Source) -> Iterator[Edit]:
    for node in source.each(ast.Name):
        if isinstance(node.ctx, ast.Load):
            yield from _other_variable(source, node)
            yield from _something_else(source, node)
    for node in source.each(ast.Tuple | ast.List | ast.Call | ast.Dict | ast.IfExp):
        yield from _other_order(source, node)
    for node in source.each(ast.Call):
        yield from _earlier_result(source, node)


def _other_variable(source: Source, node: ast.Name) -> Iterator[Edit]:
    is_own = node.id in source.variables
    outside = source.function.__globals__.get(node.id)
    is_code = callable(outside) or inspect.ismodule(outside) or hasattr(builtins, node.id)
    if not is_own and is_code:
        return
    parent = source.parents[node]
    where = source.quote(parent) if isinstance(parent, ast.expr) else f"`{source.line(node)}`"
    for name in source.variables:
        if name != node.id:
            likely = name in source.unused or not is_own or _alike(name, node.id)
            yield Edit(
                {node: altered(node, id=name)},
                f"{where} uses `{node.id}` where it needs `{name}`.",
                COMMON if likely else RARE,
                family=("name", node.id, name),
                weak=not likely,
            )


def _alike(one: str, other: str) -> bool:
    """Such as N1 and N2, X and X_new, or w and best_w."""
    words = [set(re.findall(r"[a-z]+", name.lower())) for name in (one, other)]
    return bool(words[0] & words[1])


def _something_else(source: Source, node: ast.Name) -> Iterator[Edit]:
    """A variable stands where a count should, or some of its rows."""
    parent, here = source.parents[node], f"In `{source.line(node)}`, `{node.id}` is not"
    if isinstance(getattr(parent, "op", None), ast.Div) and node is getattr(parent, "right", None):
        for name in source.variables:
            why = f"{here} the number to divide by. How many items are in `{name}`?"
            yield Edit({node: f"len({name})"}, why, OCCASIONAL)
    if node.id in source.arguments and not isinstance(parent, ast.Subscript | ast.Attribute):
        for rows in sorted(_row_choices(source)):
            why = f"{here} cut down to the same rows as the other array is, with `[{rows}]`."
            yield Edit({node: f"{node.id}[{rows}]"}, why, OCCASIONAL, ("rows", rows, parent))


def _row_choices(source: Source) -> set[str]:
    """The masks and slices with which the function picks rows."""
    firsts = [getattr(pick.slice, "elts", [pick.slice])[0] for pick in source.each(ast.Subscript)]
    return {ast.unparse(first) for first in firsts if read(first)}


def _earlier_result(source: Source, call: ast.Call) -> Iterator[Edit]:
    """An argument that should be what an earlier exercise's function returns."""
    if callee(call) not in course_names() | {"range"}:
        return
    for name in sorted(course_names() - {source.tree.name, *map(callee, call.args)}):
        function = source.function.__globals__.get(name)
        takes = list(inspect.signature(function).parameters) if inspect.isfunction(function) else []
        for node in call.args if len(takes) == 1 and takes[0] in source.arguments else ():
            why = f"{source.quote(call)} needs what `{name}` returns, not {source.quote(node)}."
            yield Edit({node: f"{name}({takes[0]})"}, why, OCCASIONAL)


def _other_order(source: Source, node: Any) -> Iterator[Edit]:
    if isinstance(node, ast.IfExp):
        why = f"The two outcomes of {source.quote(node)} are the wrong way round."
        yield Edit({node: altered(node, body=node.orelse, orelse=node.body)}, why)
        return
    field = {ast.Call: "args", ast.Dict: "values"}.get(type(node), "elts")
    items = getattr(node, field)
    for i, j in combinations(range(len(items) if len(items) < 7 else 0), 2):
        swapped = list(items)
        swapped[i], swapped[j] = items[j], items[i]
        yield Edit(
            {node: altered(node, **{field: swapped})},
            f"In `{source.line(node)}`, {source.quote(items[i])} and {source.quote(items[j])} "
            "are in each other's place.",
            COMMON if j == i + 1 else OCCASIONAL,
            weak=True,
        )
