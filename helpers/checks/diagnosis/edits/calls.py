"""Edits that change a call."""

import ast
from collections.abc import Iterator
from typing import Any

from helpers.checks.diagnosis.edits.edit import COMMON, OCCASIONAL, RARE, Edit, altered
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
AXES_OF_A_TABLE = "In a table, `axis=0` gives one result for each column, `axis=1` for each row."
MANY_AXES = (
    "The axes that you name disappear, and the others stay: summing an array of shape (5, 4, 3) "
    "with `axis=0` leaves (4, 3), and with `axis=(1, 2)` leaves (5,)."
)


def call_edits(source: Source) -> Iterator[Edit]:
    for node in source.each(ast.Call):
        yield from _other_function(source, node)
        yield from _other_axis(source, node)
        yield from _call_left_out(source, node)
        yield from _other_reach(source, node)
        yield from _other_arguments(source, node)


def _other_function(source: Source, node: Any) -> Iterator[Edit]:
    name, field = callee(node), "attr" if isinstance(node.func, ast.Attribute) else "id"
    for other in (one for group in CONFUSED if name in group for one in group if one != name):
        family = frozenset({name, other})  # so that sin and cos are also tried changed round
        why = f"`{name}` is the wrong function in {source.quote(node)}. Compare it with `{other}`."
        yield Edit({node.func: altered(node.func, **{field: other})}, why, COMMON, family)
    if isinstance(node.func, ast.Name) and name in ("min", "max", "sum", "round", "abs"):
        why = f"Python's own `{name}` does not work through an array as NumPy's `np.{name}` does."
        yield Edit({node.func: f"np.{name}"}, why, family="builtin")
    if name == "any":
        rows = ast.unparse(node.args[0] if node.args else getattr(node.func, "value", node))
        why = f"{source.quote(node)} asks if an item is not 0, and not if there are any items."
        yield Edit({node: f"len({rows}) > 0"}, why)
    if name == "len" and node.args:
        for argument in source.unused:
            why = f"{source.quote(node)} stands where `{argument}` is needed."
            yield Edit({node: argument}, why)
        why = f"{source.quote(node)} counts the rows. You need the number of columns."
        yield Edit({node: f"({ast.unparse(node.args[0])}).shape[1]"}, why)


def _other_axis(source: Source, node: ast.Call) -> Iterator[Edit]:
    if callee(node) not in ("sum", "mean", "min", "max", "all", "any", "norm", "unique", "stack"):
        return
    others = [keyword for keyword in node.keywords if keyword.arg != "axis"]
    given = len(others) < len(node.keywords)
    fault = "works along the wrong axis" if given else "has no `axis`, so it takes in everything"
    for axis in ("0", "1", "None", "2", "(1, 2)", "(2, 3)"):
        is_table = axis in ("0", "1", "None") and not source.has_many_axes(source.tree)
        why = f"{source.quote(node)} {fault}. {AXES_OF_A_TABLE if is_table else MANY_AXES}"
        pattern: Any = ast.parse(f"_(axis={axis})", mode="eval").body
        changed = altered(node, keywords=[*others, *pattern.keywords])
        yield Edit({node: changed}, why, COMMON if axis in "01" else RARE, ("axis", axis))


def _other_reach(source: Source, node: Any) -> Iterator[Edit]:
    """Let a call such as `round` or `sum` take in more of the arithmetic round it, or less."""
    parent, name = source.parents[node], callee(node)
    owner = getattr(node.func, "value", None)
    inner = owner if isinstance(owner, ast.BinOp) else next(iter(node.args), None)

    def applied_to(value: Any) -> Any:
        if inner is owner:
            return altered(node, func=altered(node.func, value=value))
        return altered(node, args=[value, *node.args[1:]])

    if inner and isinstance(parent, ast.BinOp):
        wider = altered(parent, **{"left" if parent.left is node else "right": inner})
        why = f"In {source.quote(parent)}, `{name}` comes too soon. It should take in the rest too."
        yield Edit({parent: applied_to(wider)}, why, OCCASIONAL)
    if isinstance(term := getattr(inner, "elt", inner), ast.BinOp):
        rest = term.left if term is inner else altered(inner, elt=term.left)
        why = f"{source.quote(term.right)} should come after the `{name}`, not inside it."
        yield Edit({node: altered(term, left=applied_to(rest))}, why, OCCASIONAL)


def _other_arguments(source: Source, node: ast.Call) -> Iterator[Edit]:
    here, name, args = source.quote(node), callee(node), list(map(ast.unparse, node.args))
    if len(args) > 1:
        why = f"{here} passes its values one by one. Put them in brackets, as a single argument."
        yield Edit({node: f"{ast.unparse(node.func)}(({', '.join(args)}))"}, why, OCCASIONAL)
    if name == "int" and len(args) == 1:
        why = f"{here} reads the digits as a decimal number. Tell `int` that they are binary."
        yield Edit({node: f"int({args[0]}, 2)"}, why)
    if name == "zip" and len(args) == 2:
        why = f"{here} pairs first with first and second with second, not each with every other."
        yield Edit({node: f"[(_a, _b) for _a in {args[0]} for _b in {args[1]}]"}, why)


def _call_left_out(source: Source, node: ast.Call) -> Iterator[Edit]:
    name = callee(node)
    owner = [node.func.value] if isinstance(node.func, ast.Attribute) else []
    fault = "loses digits that are needed" if name in ("round", "int") else "should not be there"
    # Examples take a list for an array, so they cannot vouch for leaving `array` out.
    for inner in [*node.args[:1], *owner] if name not in ("print", "array", "asarray") else ():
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
