"""Edits to brackets and operators."""

import ast
from collections.abc import Iterator
from itertools import combinations
from typing import Any

from helpers.checks.diagnosis.edits.edit import COMMON, OCCASIONAL, RARE, Edit, altered
from helpers.checks.diagnosis.source import Source

SIGNS = {ast.Add: "+", ast.Sub: "-", ast.Mult: "*", ast.Div: "/", ast.FloorDiv: "//"}
SIGNS |= {ast.Mod: "%", ast.MatMult: "@", ast.Pow: "**"}
SIGN = "has the wrong sign: it {} where it should {}."
OPERATORS: dict[type, list[tuple[Any, str]]] = {
    ast.Add: [(ast.Sub, SIGN.format("adds", "subtract")), (ast.Mult, "should multiply, not add.")],
    ast.Sub: [(ast.Add, SIGN.format("subtracts", "add"))],
    ast.Mult: [
        (ast.Div, "multiplies where it should divide."),
        (ast.Add, "multiplies where it should add."),
        (ast.MatMult, "multiplies item by item, but never adds the products up, as `@` does."),
    ],
    ast.Div: [
        (ast.Mult, "divides where it should multiply."),
        (ast.Mod, "gives the quotient. The remainder is written with `%`."),
        (ast.FloorDiv, "gives a float, as `/` always does. A whole number is needed: see `//`."),
    ],
    ast.FloorDiv: [
        (ast.Div, "drops the fraction, as `//` always does."),
        (ast.Mod, "gives the quotient, not the remainder."),
    ],
    ast.Mod: [(ast.FloorDiv, "gives the remainder, where the quotient is needed.")],
    ast.Pow: [(ast.Mult, "is a power, where a product is needed.")],
    ast.BitAnd: [(ast.BitOr, "asks for both conditions at once, where either should do.")],
    ast.BitOr: [(ast.BitAnd, "is content with either condition, where both are needed.")],
    ast.And: [(ast.Or, "asks for both conditions at once, where either should do.")],
    ast.Or: [(ast.And, "is content with either condition, where both are needed.")],
}
EDGE = "decides wrongly when the two sides are equal."
BACKWARDS = "is the wrong way round."
COMPARISONS: dict[type, list[tuple[Any, str]]] = {
    ast.Lt: [(ast.LtE, EDGE), (ast.Gt, BACKWARDS), (ast.GtE, BACKWARDS)],
    ast.LtE: [(ast.Lt, EDGE), (ast.GtE, BACKWARDS), (ast.Gt, BACKWARDS)],
    ast.Gt: [(ast.GtE, EDGE), (ast.Lt, BACKWARDS), (ast.LtE, BACKWARDS)],
    ast.GtE: [(ast.Gt, EDGE), (ast.LtE, BACKWARDS), (ast.Lt, BACKWARDS)],
    ast.Eq: [(ast.NotEq, "picks out the equal ones, where you need those that differ.")],
    ast.NotEq: [(ast.Eq, "picks out those that differ, where you need the equal ones.")],
    ast.In: [(ast.NotIn, BACKWARDS)],
    ast.NotIn: [(ast.In, BACKWARDS)],
}


def arithmetic_edits(source: Source) -> Iterator[Edit]:
    for node in source.each(ast.BinOp):
        if not isinstance(source.parents[node], ast.BinOp):
            yield from _other_brackets(source, node)
        yield from _fewer_terms(source, node)
    for node in source.each(ast.BinOp | ast.BoolOp | ast.AugAssign):
        for operator, fault in OPERATORS.get(type(node.op), []):
            why = f"{source.quote(node)} {fault}"
            yield Edit({node: altered(node, op=operator())}, why, OCCASIONAL, (fault, operator))
    for node in source.each(ast.Compare):
        for operator, fault in COMPARISONS.get(type(node.ops[0]), []):
            changed = altered(node, ops=[operator(), *node.ops[1:]])
            family = fault if fault == EDGE else (fault, operator)
            yield Edit({node: changed}, f"The test {source.quote(node)} {fault}", COMMON, family)
    for node in source.each(ast.UnaryOp):
        why = f"{source.quote(node)} should not be negated, in `{source.line(node)}`."
        yield Edit({node: node.operand}, why, OCCASIONAL)


def _other_brackets(source: Source, node: ast.BinOp) -> Iterator[Edit]:
    """The same terms and signs, with brackets round up to two stretches of them."""
    terms, signs = _flattened(node)
    if not 2 < len(terms) < 9:
        return
    stretches = [span for span in combinations(range(len(terms)), 2) if _matters(signs, *span)]
    pairs = [(one, two) for one, two in combinations(stretches, 2) if one[1] < two[0]]
    for chosen in [(), *((one,) for one in stretches), *pairs]:
        marked = list(terms)
        for first, last in chosen:
            marked[first], marked[last] = "(" + marked[first], marked[last] + ")"
        groups = [f"`{_joined(terms[i : j + 1], signs[i:j])}`" for i, j in chosen]
        needs = f" {' and '.join(groups)} should be worked out first." if groups else ""
        yield Edit(
            {node: _joined(marked, signs)},
            f"The brackets are wrong or missing in {source.quote(node)}. Python does `**` first, "
            f"then `*` and `/`, then `+` and `-`, from left to right.{needs}",
            COMMON if len(terms) < 6 or len(chosen) < 2 else RARE,
            family=(tuple(signs), chosen),
        )


def _flattened(node: Any) -> tuple[list[str], list[str]]:
    if not isinstance(node, ast.BinOp) or type(node.op) not in SIGNS:
        loose = isinstance(node, ast.BinOp | ast.Compare | ast.IfExp | ast.BoolOp)
        return [f"({ast.unparse(node)})" if loose else ast.unparse(node)], []
    (terms, signs), (more_terms, more_signs) = _flattened(node.left), _flattened(node.right)
    return terms + more_terms, [*signs, SIGNS[type(node.op)], *more_signs]


def _matters(signs: list[str], first: int, last: int) -> bool:
    """Whether brackets from term `first` to term `last` could change the value."""
    strength = [0 if sign in "+-" else 2 if sign == "**" else 1 for sign in signs]
    weakest = min(strength[first:last])
    after = last < len(signs) and (strength[last] > weakest or signs[last] == "**")
    before = first > 0 and strength[first - 1] + (signs[first - 1] not in "+*") > weakest
    return before or after


def _joined(terms: list[str], signs: list[str]) -> str:
    return terms[0] + "".join(f" {s} {term}" for s, term in zip(signs, terms[1:], strict=True))


def _fewer_terms(source: Source, node: ast.BinOp) -> Iterator[Edit]:
    sign = SIGNS.get(type(node.op), "")
    for kept, dropped in ((node.left, node.right), (node.right, node.left)):
        why = f"{source.quote(dropped)} does not belong in {source.quote(node)}."
        yield Edit({node: kept}, why, OCCASIONAL, family=(sign, ast.dump(dropped)))
    if sign not in "+*":
        why = f"The two sides of {source.quote(node)} are the wrong way round."
        swapped = altered(node, left=node.right, right=node.left)
        yield Edit({node: swapped}, why, COMMON, sign, weak=True)
    if sign == "-":
        why = f"{source.quote(node)} measures how far apart they are, not whether they differ."
        yield Edit({node: f"({ast.unparse(node.left)}) != ({ast.unparse(node.right)})"}, why, RARE)
    if sign == "*" and ast.unparse(node.right) == "2":
        why = f"{source.quote(node)} doubles. To square, use `**`."
        yield Edit({node: altered(node, op=ast.Pow())}, why, family="square")
