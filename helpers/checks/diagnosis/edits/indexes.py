"""Edits to what stands in square brackets: keys, axes, positions and rows."""

import ast
import re
from collections.abc import Iterator
from typing import Any

from helpers.checks.diagnosis.edits.edit import COMMON, OCCASIONAL, RARE, Edit, altered
from helpers.checks.diagnosis.source import Source


def index_edits(source: Source) -> Iterator[Edit]:
    for node in source.each(ast.Constant):
        if isinstance(node.value, str):
            yield from _other_key(source, node)
    for node in source.each(ast.Subscript):
        yield from _other_index(source, node)
    for loop in source.parents:
        if isinstance(loop, ast.For | ast.comprehension):
            yield from _positions_or_items(source, loop.iter)


def _positions_or_items(source: Source, over: Any) -> Iterator[Edit]:
    """Loop over a list's items in place of its positions, or the reverse."""
    if found := re.fullmatch(r"range\(len\((\w+)\)\)", ast.unparse(over)):
        why = f"{source.quote(over)} gives the positions 0, 1, 2 and so on, not the items there."
        yield Edit({over: found[1]}, why)
    elif isinstance(over, ast.Name):
        why = f"A loop over `{over.id}` gives its items, but you use them as positions."
        yield Edit({over: f"range(len({over.id}))"}, why)
        why = f"`{over.id}` is a number. To loop that many times, use `range`."
        yield Edit({over: f"range({over.id})"}, why)


def _other_key(source: Source, node: Any) -> Iterator[Edit]:
    parent = source.parents[node]
    if not isinstance(parent, ast.Subscript | ast.Dict):
        return
    if node.value in source.variables:
        why = f"{source.quote(node)} in quotes is that very text, not the variable `{node.value}`."
        yield Edit({node: node.value}, why, family=("unquote", node.value))
    why = f"{source.quote(node)} is the wrong key in `{source.line(node)}`."
    for key in _near_keys(node.value, [*source.texts, *source.entries]):
        yield Edit({node: repr(key)}, why, OCCASIONAL, family=("key", node.value, key))


def _near_keys(key: str, known: list[str]) -> list[str]:
    """Those that differ from `key` in one character, as a slip in copying leaves them."""
    equally_long = [other for other in dict.fromkeys(known) if len(other) == len(key)]
    return [other for other in equally_long if sum(map(str.__ne__, key, other)) == 1]


def _other_index(source: Source, node: Any) -> Iterator[Edit]:
    table, index, here = ast.unparse(node.value), node.slice, source.quote(node)
    if isinstance(index, ast.Tuple):
        yield from _other_axes(source, node)
    elif not isinstance(getattr(index, "value", None), str):
        rows = "" if source.has_many_axes(node.value) else " (the columns, not the rows)"
        why = (
            f"{here} picks from the first axis of `{table}`, and you need the second{rows}. Put a "
            "colon and a comma in front, to keep all of the first."
        )
        yield Edit({node: _indexed(node, f":, {ast.unparse(index)}")}, why, COMMON, (":,", table))
    if isinstance(node.ctx, ast.Load):
        fault = "reverses it" if here.endswith("::-1]`") else "takes only a part of it"
        why = f"`{table}` is needed as it is, but {here} {fault}."
        yield Edit({node: node.value}, why, OCCASIONAL, family=("whole", ast.unparse(index)))
    if isinstance(index, ast.Slice) and bool(index.lower) != bool(index.upper):
        other_end = altered(index, lower=index.upper, upper=index.lower)
        why = f"{here} takes the wrong end: the colon is on the wrong side."
        yield Edit({index: other_end}, why, family=("end", ast.unparse(index)))
    elif not isinstance(index, ast.Slice | ast.Tuple):
        why = f"{here} is a single item, where all the items up to there are needed."
        up_to = f":{ast.unparse(index)}"
        yield Edit({node: _indexed(node, up_to)}, why, RARE, family=up_to)


def _other_axes(source: Source, node: Any) -> Iterator[Edit]:
    table, here = ast.unparse(node.value), source.quote(node)
    parts = [ast.unparse(part) for part in node.slice.elts]
    for at in range(1, len(parts)):
        why = f"{here} picks along the wrong axis. Compare it with the shape of `{table}`."
        if len(parts) == 2:
            why = f"{here} has rows and columns mixed up. In the brackets the rows come first."
        turned = _indexed(node, ", ".join(parts[at:] + parts[:at]))
        yield Edit({node: turned}, why, family=("turn", table, at))
        if ":" not in parts[at - 1] + parts[at]:
            joined = [*parts[: at - 1], f"{parts[at - 1]}:{parts[at]}", *parts[at + 1 :]]
            why = f"In {here}, a comma starts a new axis. A range is written with a colon."
            yield Edit({node: _indexed(node, ", ".join(joined))}, why, OCCASIONAL)


def _indexed(node: ast.Subscript, index: str) -> Any:
    """`node` with other text in its brackets. Code alone would not do left of an `=`."""
    pattern: Any = ast.parse(f"_[{index}]", mode="eval").body
    return altered(node, slice=pattern.slice)
