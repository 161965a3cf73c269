"""Edits that add a step, a term or a factor that is missing."""

import ast
from collections.abc import Iterator
from typing import Any

from helpers.checks.diagnosis.edits.edit import COMMON, FAR_FETCHED, OCCASIONAL, RARE, Edit
from helpers.checks.diagnosis.source import Source, callee

VALUES = ast.Name | ast.BinOp | ast.Call | ast.Subscript | ast.Compare | ast.ListComp
VALUES |= ast.GeneratorExp | ast.List
WHOLES = ast.Assign | ast.AugAssign | ast.Return | ast.Dict | ast.DictComp | ast.Tuple | ast.List
# A step that is often left out, and what to say of the expression that lacks it.
MISSING = {
    "({}).copy()": "is not a copy: it is one and the same object under a second name, so a change "
    "to either shows in both. Copy it.",
    "({}).astype(float)": "holds integers on this input, so it cannot keep fractions. Make "
    "it an array of floats.",
    "int({})": "has to be turned into a Python int.",
    "({}).astype(int)": "has to be turned into whole numbers (int).",
    "({}).astype(bool)": "has to hold True and False, not numbers.",
    "np.array({})": "is a list, and lists do not do arithmetic or comparisons item by item. Make "
    "it an array.",
    "list({})": "has to be turned into a list.",
    "np.arange({})": "is a single number, where all the numbers from 0 up to it are needed.",
    "np.round({})": "has to be rounded to the nearest whole number first.",
    "np.radians({})": "is in degrees, but the sine and cosine take radians.",
    "({}).T": "has its rows and columns the wrong way round.",
    "({})[0]": "is a tuple, list or array with what you need inside it. Take that out with `[0]`.",
    "np.ravel({})": "has to be laid out flat, with one axis.",
    "-({})": "has the wrong sign.",
    "1 - ({})": "stands where 1 minus that value is needed.",
    "2 * ({})": "is only half of what is needed at that point.",
    "({}) ** 2": "has to be squared.",
    "np.sum({})": "has to be added up to one number.",
    "np.mean({})": "has to be averaged to one number.",
    "np.sum({}, axis=1)": "has to be added up along each row.",
    "sorted({})": "has to be sorted first: the order of its items changes the result.",
    "np.abs({})": "can be negative, where only its size should count.",
    "({})[::-1]": "is in reverse order.",
}
LACKING = {
    "({}) * {}": "has still to be multiplied by `{}`.",
    "({}) + {}": "has still to have `{}` added to it.",
    "({}) - {}": "has still to have `{}` taken away from it.",
    "({}) / {}": "has still to be divided by `{}`.",
    "({}) / len({})": "has still to be divided by the number of items in `{}`.",
}


def missing_steps(source: Source, rarest: int) -> Iterator[Edit]:
    """Wrap a value in one more step. Whole results are likelier to lack one than their parts."""
    for node in source.each(VALUES):
        parent = source.parents[node]
        is_read = isinstance(getattr(node, "ctx", ast.Load()), ast.Load)
        is_own = not isinstance(node, ast.Name) or node.id in source.variables
        is_called = node is getattr(parent, "func", None)
        if is_read and is_own and not is_called and not isinstance(parent, ast.Expr):
            whole = isinstance(parent, WHOLES) or callee(parent) == "append"
            yield from _step_added(source, node, RARE if whole else FAR_FETCHED, rarest)
            yield from _variable_added(source, node, rarest) if whole else ()


def _step_added(source: Source, node: Any, rarity: int, rarest: int) -> Iterator[Edit]:
    here, is_name = f"In `{source.line(node)}`, {source.quote(node)}", isinstance(node, ast.Name)
    code = ast.unparse(node)
    is_result = isinstance(source.parents[node], ast.Assign | ast.Return)
    for step, fault in MISSING.items():
        likely = COMMON if "copy" in step and is_name and rarity == RARE else rarity
        # Deep in an expression, these two would pass in places that are not at fault.
        misplaced = ("bool" in step and not is_result) or ("2 *" in step and rarity != RARE)
        if likely <= rarest and not misplaced:
            family = (step, rarity, node.id if is_name else type(source.parents[node]))
            yield Edit({node: step.format(code)}, f"{here} {fault}", likely, family)


def _variable_added(source: Source, node: Any, rarest: int) -> Iterator[Edit]:
    here, code = f"In `{source.line(node)}`, {source.quote(node)}", ast.unparse(node)
    rarities = {entry: RARE for key, entry in source.entries.items() if key not in source.texts}
    rarities |= dict.fromkeys(source.unused, OCCASIONAL)
    for name in (name for name in rarities if rarities[name] <= rarest):
        for step, fault in LACKING.items():
            why, family = f"{here} {fault.format(name)}", (step, name, type(source.parents[node]))
            yield Edit({node: step.format(code, name)}, why, rarities[name], family)
