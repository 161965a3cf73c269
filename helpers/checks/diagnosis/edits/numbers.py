"""Edits to numbers, counts and the ends of ranges."""

import ast
from collections.abc import Iterator
from typing import Any

from helpers.checks.diagnosis.edits.edit import COMMON, FAR_FETCHED, OCCASIONAL, Edit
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
                yield Edit({side: form.format(side.id)}, why, OCCASIONAL, (form, side.id))


def _other_number(source: Source, node: Any) -> Iterator[Edit]:
    value = node.value
    here = f"The {source.quote(node)} in `{source.line(node)}`"
    if isinstance(value, bool):
        yield Edit({node: repr(not value)}, f"{here} should be its opposite.", OCCASIONAL)
        return
    in_power = any(isinstance(getattr(n, "op", None), ast.Pow) for n in source.around(node))
    for other in dict.fromkeys(
        [value - 1, value + 1, -value, value + 2] if not in_power else [value - 1]
    ):
        if other != value:
            family = ("number", value, other)
            yield Edit({node: repr(other)}, f"{here} is the wrong number.", OCCASIONAL, family)
    for name in source.arguments:
        why = f"{here} is fixed, but it should depend on the argument `{name}`."
        likely = name in source.unused or value not in (0, 1)
        for code in (name, f"len({name})", f"{name}.shape[1]", f"{name} * {name}", f"{name} - 1"):
            rarity = OCCASIONAL if likely else FAR_FETCHED
            yield Edit({node: code}, why, rarity, ("fixed", value, code))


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
        if len(ends) == 2 and all(ends):
            why = f"In {here}, both ends are one {fault}. Counting starts at 0, and {rule}."
            both = {end: f"{ast.unparse(end)} {step} 1" for end in ends}
            yield Edit(both, why, OCCASIONAL, ("both", *map(ast.dump, ends), step))
        for end in filter(None, ends):
            why = (
                f"In {here}, {source.quote(end)} is one {fault}. Counting starts at 0, and {rule}."
            )
            yield Edit({end: f"{ast.unparse(end)} {step} 1"}, why, COMMON, (ast.dump(end), step))
