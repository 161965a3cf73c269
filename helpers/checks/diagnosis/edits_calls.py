"""Edits that change a call, or add a step that is missing."""

import ast
from collections.abc import Iterator
from typing import Any

from helpers.checks.diagnosis.edit import COMMON, FAR_FETCHED, OCCASIONAL, RARE, Edit, altered
from helpers.checks.diagnosis.source import Source, callee

CONFUSED = [
    ("min", "max", "argmin", "argmax"),
    ("any", "all"),
    ("sum", "mean"),
    ("len", "sum"),
    ("sin", "cos"),
    ("radians", "degrees"),
    ("round", "floor", "ceil", "int"),
    ("zeros", "ones", "empty"),
    ("append", "extend"),
    ("vstack", "hstack", "column_stack", "array"),
    ("normal", "random", "uniform"),
    ("keys", "values", "items"),
    ("minimum", "maximum"),
]
# A step that is often left out, and what to say of the expression that lacks it.
MISSING = {
    "({}).copy()": "is not a copy: it is one and the same object under a second name, so a change "
    "to either shows in both. Copy it.",
    "({}).astype(float)": "holds integers when the input does, so it cannot keep fractions. Make "
    "it an array of floats.",
    "int({})": "has to be turned into a Python int.",
    "({}).astype(int)": "has to be turned into whole numbers (int).",
    "({}).astype(bool)": "has to hold True and False, not numbers.",
    "np.array({})": "is a list, and lists do not do arithmetic or comparisons item by item. Make "
    "it an array.",
    "list({})": "has to be turned into a list.",
    "np.round({})": "has to be rounded to the nearest whole number first.",
    "np.radians({})": "is in degrees, but the sine and cosine take radians.",
    "({}).T": "has its rows and columns the wrong way round.",
    "np.ravel({})": "has to be laid out flat, with one axis.",
    "-({})": "has the wrong sign.",
    "1 - ({})": "is the opposite of what is needed: the two add up to 1.",
    "({}) ** 2": "has to be squared.",
    "np.sum({})": "has to be added up to one number.",
    "np.mean({})": "has to be averaged to one number.",
    "np.sum({}, axis=1)": "has to be added up along each row.",
    "sorted({})": "is in an order that matters here, and it is not the right one.",
    "np.abs({})": "can be negative, where only its size should count.",
    "({})[::-1]": "is in reverse order.",
    "({})[0]": "holds what you need inside it, as its first item.",
}


def call_edits(source: Source) -> Iterator[Edit]:
    for node in source.each(ast.Call):
        yield from _other_function(source, node)
        yield from _other_axis(source, node)
        yield from _call_left_out(source, node)
    for node in source.each(ast.expr):
        if isinstance(getattr(node, "ctx", ast.Load()), ast.Load):
            yield from _step_added(source, node)


def _other_function(source: Source, node: Any) -> Iterator[Edit]:
    name, field = callee(node), "attr" if isinstance(node.func, ast.Attribute) else "id"
    for other in (one for group in CONFUSED if name in group for one in group if one != name):
        why = f"`{name}` is the wrong function in {source.quote(node)}. Compare it with `{other}`."
        yield Edit({node.func: altered(node.func, **{field: other})}, why, COMMON, (name, other))
    if isinstance(node.func, ast.Name) and name in ("min", "max", "sum", "round", "abs"):
        why = f"Python's own `{name}` does not work through an array as NumPy's `np.{name}` does."
        yield Edit({node.func: f"np.{name}"}, why, family="builtin")
    if name == "any":
        rows = ast.unparse(node.args[0] if node.args else getattr(node.func, "value", node))
        why = f"{source.quote(node)} asks if an item is not 0, and not if there are any items."
        yield Edit({node: f"len({rows}) > 0"}, why)
    if name == "len" and node.args:
        why = f"{source.quote(node)} counts the rows. You need the number of columns."
        yield Edit({node: f"({ast.unparse(node.args[0])}).shape[1]"}, why)


def _other_axis(source: Source, node: ast.Call) -> Iterator[Edit]:
    if callee(node) not in ("sum", "mean", "min", "max", "all", "any", "norm", "unique", "stack"):
        return
    others = [keyword for keyword in node.keywords if keyword.arg != "axis"]
    given = len(others) < len(node.keywords)
    fault = "works along the wrong axis" if given else "has no `axis`, so it takes in everything"
    why = (
        f"{source.quote(node)} {fault}. In a table, axis=0 gives one result for each column and "
        "axis=1 one for each row."
    )
    for axis in ("0", "1", "None", "(1, 2)", "(2, 3)"):
        keyword = ast.parse(f"_(axis={axis})").body[0].value.keywords[0]  # type: ignore[attr-defined]
        changed = altered(node, keywords=[*others, keyword])
        yield Edit({node: changed}, why, COMMON if len(axis) == 1 else RARE, ("axis", axis))


def _call_left_out(source: Source, node: ast.Call) -> Iterator[Edit]:
    name = callee(node)
    owner = [node.func.value] if isinstance(node.func, ast.Attribute) else []
    fault = "loses digits that are needed" if name in ("round", "int") else "should not be there"
    for inner in [*node.args[:1], *owner] if name != "print" else ():
        why = f"The call of `{name}` in {source.quote(node)} {fault}."
        yield Edit(
            {node: inner},
            why,
            COMMON if name == "round" else OCCASIONAL,
            ("without", name, inner in owner),
        )
    for keyword in node.keywords:
        rest = [other for other in node.keywords if other is not keyword]
        why = f"`{ast.unparse(keyword)}` does harm in {source.quote(node)}."
        yield Edit({node: altered(node, keywords=rest)}, why, OCCASIONAL)


def _step_added(source: Source, node: Any) -> Iterator[Edit]:
    """Wrap a value in one more step. Whole results are likelier to lack one than their parts."""
    parent = source.parents[node]
    is_value = isinstance(node, ast.BinOp | ast.Call | ast.Subscript | ast.Compare | ast.ListComp)
    if not is_value and getattr(node, "id", "") not in source.variables:
        return
    if isinstance(parent, ast.Expr) or node is getattr(parent, "func", None):
        return
    whole = isinstance(parent, ast.Assign | ast.AugAssign | ast.Return | ast.Dict | ast.Tuple)
    code, rarity = ast.unparse(node), RARE if whole else FAR_FETCHED
    here = f"In `{source.line(node)}`, {source.quote(node)}"
    for step, fault in MISSING.items():
        aliased = "copy" in step and whole and isinstance(node, ast.Name)
        family = (step, code if isinstance(node, ast.Name) else type(parent))
        likely = COMMON if aliased else rarity
        yield Edit({node: step.format(code)}, f"{here} {fault}", likely, family)
    for name in source.variables if whole or callee(parent) == "append" else ():
        for step, fault in (
            ("({}) * {}", "lacks a factor"),
            ("({}) + {}", "lacks a term"),
            ("({}) - {}", "lacks a term"),
            ("({}) / {}", "has still to be divided"),
            ("({}) / len({})", "has still to be divided by a count"),
        ):
            why = f"{here} {fault}. Where does `{name}` come in?"
            likely = OCCASIONAL if name in source.unused else FAR_FETCHED
            yield Edit({node: step.format(code, name)}, why, likely, (step, name, type(parent)))
