"""Edits to numbers, counts and the ends of ranges."""

import ast
from collections.abc import Iterator
from typing import Any

from helpers.checks.diagnosis.edits.edit import COMMON, OCCASIONAL, Edit
from helpers.checks.diagnosis.source import Source, callee, read


def number_edits(source: Source) -> Iterator[Edit]:
    for node in source.each(ast.BinOp):
        yield from _other_count(source, node)
    for node in source.each(ast.Constant):
        if isinstance(node.value, int | float):
            yield from _other_number(source, node)
    for node in source.each(ast.Call | ast.Slice | ast.Subscript | ast.BinOp):
        yield from _off_by_one(source, node)


def _other_count(source: Source, node: ast.BinOp) -> Iterator[Edit]:
    """Multiply or divide by a count's neighbour, its square or its double."""
    for side in (node.left, node.right) if isinstance(node.op, ast.Mult | ast.Div) else ():
        if isinstance(side, ast.Name) and side.id in source.given:
            whole = isinstance(source.given[side.id], int)
            for form in ("{} - 1", "{} + 1", "{} ** 2") if whole else ("2 * {}",):
                why = f"In {source.quote(node)}, `{side.id}` by itself is not the right amount."
                yield Edit(
                    {side: form.format(side.id)}, why, OCCASIONAL, (form, side.id), weak=True
                )


def _other_number(source: Source, node: Any) -> Iterator[Edit]:
    value = node.value
    if isinstance(getattr(source.parents[node], "op", None), ast.USub):
        node, value = source.parents[node], -value
    parent = source.parents[node]
    args = parent.args if isinstance(parent, ast.Call) else []
    within = source.quote(parent) if args else f"`{source.line(node)}`"
    places = dict(zip(args, ("first", "second", "third"), strict=False))
    which = f", its {places[node]} argument," if args[1:] and node in places else ""
    here = f"The {source.quote(node)} in {within}{which}"
    if isinstance(value, bool):
        yield Edit({node: repr(not value)}, f"{here} should be its opposite.", OCCASIONAL)
        return
    in_power = any(isinstance(getattr(n, "op", None), ast.Pow) for n in source.around(node))
    why = f"{here} is the wrong number."
    for other in sorted({value - 1, value + 1, -value, value + 2} - {value}):
        if other == value - 1 or not in_power:
            yield Edit({node: repr(other)}, why, OCCASIONAL, ("number", value, other), weak=True)
    for name in (one for one in source.arguments if one in source.unused or value not in (0, 1)):
        why = f"{here} is fixed, but it should depend on the argument `{name}`."
        weak = name not in source.unused
        for code in (name, f"len({name})", f"{name}.shape[1]", f"{name} * {name}", f"{name} - 1"):
            yield Edit({node: code}, why, OCCASIONAL, ("fixed", value, code), weak)


def _off_by_one(source: Source, node: Any) -> Iterator[Edit]:
    ends: list[Any]
    if isinstance(node, ast.Slice):
        indexing = next(one for one in source.around(node) if isinstance(one, ast.Subscript))
        ends, here = [node.lower, node.upper], source.quote(indexing)
    elif callee(node) in ("range", "arange", "integers", "randint"):
        ends, here = node.args[:2], source.quote(node)
    elif isinstance(node, ast.Subscript) and isinstance(node.slice, ast.BinOp | ast.Name):
        ends, here = [node.slice], source.quote(node)
    elif isinstance(getattr(node, "op", None), ast.RShift | ast.Pow) and read(node.right):
        ends, here = [node.right], source.quote(node)
    else:
        return
    rule = "a range or slice includes its start but not its end"
    rule = "the last of n items is n - 1" if isinstance(node, ast.Subscript | ast.BinOp) else rule
    for step, fault in (("-", "too large"), ("+", "too small")):
        # A start of -1 can pass, since it means the last item, but nobody meant it.
        movable = [end for end in ends if end and ast.unparse(end) + step != "0-"]
        for moved in [movable] * (len(movable) == 2) + [[end] for end in movable]:
            what = "both ends are" if moved[1:] else f"{source.quote(moved[0])} is"
            why = f"In {here}, {what} one {fault}. Counting starts at 0, and {rule}."
            changes = {end: f"{ast.unparse(end)} {step} 1" for end in moved}
            rarity = OCCASIONAL if moved[1:] else COMMON
            yield Edit(changes, why, rarity, (*map(ast.dump, moved), step), weak=True)
