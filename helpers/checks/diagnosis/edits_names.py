"""Edits that use another variable, key or index."""

import ast
import builtins
import inspect
import re
from collections.abc import Iterator
from itertools import combinations
from typing import Any

from helpers.checks.diagnosis.edit import COMMON, OCCASIONAL, RARE, Edit, altered
from helpers.checks.diagnosis.source import Source, callee, course_names, read


def name_edits(source: Source) -> Iterator[Edit]:
    for node in source.each(ast.Name):
        if isinstance(node.ctx, ast.Load):
            yield from _other_variable(source, node)
            yield from _something_else(source, node)
    for node in source.each(ast.Constant):
        if isinstance(node.value, str):
            yield from _other_key(source, node)
    for node in source.each(ast.Subscript):
        yield from _other_index(source, node)
    for node in source.each(ast.Tuple | ast.List | ast.Call | ast.Dict | ast.IfExp):
        yield from _other_order(source, node)
    for node in source.each(ast.Assign):
        yield from _position_for_item(source, node)
    for loop in source.parents:
        if isinstance(loop, ast.For | ast.comprehension):
            yield from _positions_or_items(source, loop.iter)


def _other_variable(source: Source, node: ast.Name) -> Iterator[Edit]:
    is_own = node.id in source.variables
    outside = source.function.__globals__.get(node.id)
    is_code = callable(outside) or inspect.ismodule(outside) or hasattr(builtins, node.id)
    if not is_own and is_code:
        return
    where = source.quote(source.parents[node]) if _is_placed(source, node) else ""
    for name in source.variables:
        if name != node.id:
            likely = name in source.unused or not is_own or _alike(name, node.id)
            yield Edit(
                {node: altered(node, id=name)},
                f"{where or f'`{source.line(node)}`'} uses `{node.id}` where it needs `{name}`.",
                COMMON if likely else RARE,
                family=("name", node.id, name),
            )


def _is_placed(source: Source, node: ast.AST) -> bool:
    return isinstance(source.parents[node], ast.expr | ast.stmt)


def _alike(one: str, other: str) -> bool:
    """Such as N1 and N2, X and X_new, or w and best_w."""
    words = [set(re.findall(r"[a-z]+", name.lower())) for name in (one, other)]
    return bool(words[0] & words[1])


def _something_else(source: Source, node: ast.Name) -> Iterator[Edit]:
    """A variable stands where a count, or an earlier exercise's result, should."""
    parent, here = source.parents[node], f"In `{source.line(node)}`, `{node.id}` is not"
    if isinstance(getattr(parent, "op", None), ast.Div) and node is getattr(parent, "right", None):
        for name in source.variables:
            why = f"{here} the number to divide by. How many items are in `{name}`?"
            yield Edit({node: f"len({name})"}, why, OCCASIONAL)
    if isinstance(parent, ast.Call) and node in parent.args and node.id in source.arguments:
        for name, function in source.function.__globals__.items():
            if (
                name in course_names()
                and inspect.isfunction(function)
                and function is not source.function
            ):
                for argument in set(inspect.signature(function).parameters) & {*source.arguments}:
                    why = f"{here} what `{callee(parent)}` needs. It needs what `{name}` returns."
                    yield Edit({node: f"{name}({argument})"}, why, RARE)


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
    texts = [one.value for one in source.each(ast.Constant) if isinstance(one.value, str)]
    for key in _near_keys(node.value, [*texts, *source.keys]):
        yield Edit({node: repr(key)}, why, OCCASIONAL, family=("key", node.value, key))


def _near_keys(key: str, known: list[str]) -> list[str]:
    """Those that differ from `key` in one character, as a slip in copying leaves them."""
    equally_long = [other for other in dict.fromkeys(known) if len(other) == len(key)]
    return [other for other in equally_long if sum(map(str.__ne__, key, other)) == 1]


def _other_index(source: Source, node: Any) -> Iterator[Edit]:
    table, index, here = ast.unparse(node.value), node.slice, source.quote(node)

    def indexed(text: str) -> Any:
        return altered(node, slice=ast.parse(f"_[{text}]").body[0].value.slice)  # type: ignore[attr-defined]

    if isinstance(index, ast.Tuple):
        whole = [ast.unparse(part) == ":" for part in index.elts]
        if len(whole) == 2:
            why = f"{here} has rows and columns mixed up. In the brackets the rows come first."
            swapped = altered(node, slice=altered(index, elts=index.elts[::-1]))
            yield Edit({node: swapped}, why, family=("axes", table))
        for at, (one, two) in enumerate(zip(index.elts, index.elts[1:], strict=False)):
            parts = [ast.unparse(part) for part in index.elts]
            parts[at : at + 2] = [f"{parts[at]}:{parts[at + 1]}"]
            if not isinstance(one, ast.Slice) and not isinstance(two, ast.Slice):
                why = f"In {here}, a comma starts a new axis. A range is written with a colon."
                yield Edit({node: indexed(", ".join(parts))}, why, OCCASIONAL)
    elif not isinstance(getattr(index, "value", None), str):
        why = (
            f"{here} picks from the first axis of `{table}`, the rows. You need the second, the "
            "columns: put a colon and a comma in front, for every row."
        )
        yield Edit({node: indexed(f":, {ast.unparse(index)}")}, why, family=("column", table))
    if isinstance(node.ctx, ast.Load):
        why = f"{here} takes only a part of `{table}`, where all of it is needed."
        yield Edit({node: node.value}, why, OCCASIONAL, family=("whole", ast.unparse(index)))
    if isinstance(index, ast.Slice) and bool(index.lower) != bool(index.upper):
        other_end = altered(index, lower=index.upper, upper=index.lower)
        why = f"{here} takes the wrong end: the colon is on the wrong side."
        yield Edit({index: other_end}, why, family=("end", ast.unparse(index)))
    elif not isinstance(index, ast.Slice | ast.Tuple):
        why = f"{here} is a single item, where all the items up to there are needed."
        yield Edit({node: indexed(f":{ast.unparse(index)}")}, why, RARE, ("to", ast.dump(index)))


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
        )


def _position_for_item(source: Source, node: ast.Assign) -> Iterator[Edit]:
    """`k % len(rows)` and `argmin(errors)` are places in a list, not what is stored there."""
    lengths = [call for call in ast.walk(node.value) if callee(call) == "len"]
    for name in (name for call in lengths for name in read(call)[1:]):
        yield Edit(
            {node.value: f"{name}[{ast.unparse(node.value)}]"},
            f"{source.quote(node.value)} is a position in `{name}`. You need the item that is "
            "stored at that position.",
        )
