"""Slips that can be seen by reading a function. Each rule yields a sentence for each find."""

import ast
import inspect
import re
from collections.abc import Iterator
from types import ModuleType

import numpy as np

from helpers.checks.diagnosis.reading_loops import loop_slips
from helpers.checks.diagnosis.source import Source, assigned, callee, course_names, read

# These change their object and give back None.
IN_PLACE = {"append", "extend", "insert", "sort", "reverse", "update", "add", "remove", "shuffle"}
# These are useful only for what they give back.
PURE = {"astype", "reshape", "copy", "round", "ravel", "flatten", "sorted", "int", "float", "list"}
PURE |= {"where", "array", "zfill", "sum", "mean", "default_rng", "vstack", "concatenate"}
NUMPY = {"np.append", "np.insert", "np.delete", "np.sort", "np.clip"}
# Code that gives an array of positions.
POSITIONS = re.compile(r"np\.flatnonzero\(.*\)|np\.(where|nonzero)\(.*\)\[0\]")
SHARED_DRAW = re.compile(r"np\.random\.(?!default_rng)[a-z_]+\(")
BITWISE = (ast.BitAnd, ast.BitOr)


def slips(source: Source) -> list[str]:
    """What is almost certainly a fault."""
    rules = [
        loop_slips,
        _result_thrown_away,
        _keeps_none,
        _half_a_comparison,
        _and_before_comparison,
        _positions_as_condition,
        _signs_as_condition,
        _position_as_row,
        _generator_bypassed,
        _equals_plus,
        _never_called,
        _notebook_data,
        _fills_a_global,
    ]
    return list(dict.fromkeys(sentence for rule in rules for sentence in rule(source)))


def stub_left_in(source: Source) -> str:
    """What to say if the student has written code, but the stub's `raise` is there too."""
    stubs = [node for node in source.each(ast.Raise) if "NotImplementedError" in read(node)]
    idle = (ast.Raise, ast.Pass, ast.Import, ast.ImportFrom)
    if not stubs or all(isinstance(node, idle) for node in source.each(ast.stmt)):
        return ""
    said = f"Delete the line {source.quote(stubs[0])}: it stops your function as soon as it runs."
    if not source.each(ast.Return):
        said += " Then give the result back with `return`, which your function does not have yet."
    return said


def _result_thrown_away(source: Source) -> Iterator[str]:
    for statement in source.each(ast.Expr):
        value, called = statement.value, ast.unparse(getattr(statement.value, "func", statement))
        if isinstance(value, ast.Compare) and isinstance(value.ops[0], ast.Eq):
            yield f"{source.quote(value)} only compares. To store a value, use a single `=`."
        elif (
            isinstance(value, ast.BinOp)
            or callee(value) in PURE
            or called in course_names() | NUMPY
        ):
            yield (
                f"The result of {source.quote(value)} is thrown away: the line changes no "
                "variable. Store the result with `=`, or return it."
            )


def _keeps_none(source: Source) -> Iterator[str]:
    for statement in source.each(ast.Assign | ast.Return):
        call = statement.value
        if isinstance(call, ast.Call) and isinstance(call.func, ast.Attribute):
            owner = ast.unparse(call.func.value)
            if call.func.attr in IN_PLACE and owner in source.variables:
                yield (
                    f"`{call.func.attr}` works in place and gives back None, which is what "
                    f"{source.quote(statement)} passes on. Call it on a line of its own."
                )


def _half_a_comparison(source: Source) -> Iterator[str]:
    for node in source.each(ast.BoolOp):
        first, second = node.values[:2]
        number = isinstance(getattr(second, "operand", second), ast.Constant)
        given = isinstance(second, ast.Name) and second.id in source.arguments
        equality = isinstance(first, ast.Compare) and isinstance(first.ops[0], ast.Eq | ast.NotEq)
        if equality and (given or number):
            yield (
                f"{source.quote(node)} compares only once: {source.quote(second)} stands alone, "
                "and counts as true unless it is 0. Write out a whole comparison on each side."
            )


def _and_before_comparison(source: Source) -> Iterator[str]:
    for node in source.each(ast.Compare):
        if len(node.ops) > 1 and type(getattr(node.comparators[0], "op", 0)) in BITWISE:
            yield (
                f"In {source.quote(node)}, Python applies `&` and `|` before it compares. "
                "Put each comparison in brackets of its own."
            )


def _positions_as_condition(source: Source) -> Iterator[str]:
    for node in source.bare_conditions:
        name = ast.unparse(node)
        values = [one.value for one in source.each(ast.Assign) if name in assigned(one)]
        if values and all(POSITIONS.fullmatch(ast.unparse(value)) for value in values):
            yield (
                f"`{source.line(node)}` does not ask whether `{name}` is empty: that works for a "
                f"list, but this is an array. `len({name}) == 0` is true when it is empty."
            )


def _signs_as_condition(source: Source) -> Iterator[str]:
    for node in source.bare_conditions:
        name = ast.unparse(getattr(node, "value", node))
        given = source.given.get(name) if name not in assigned(source.tree) else None
        if isinstance(given, np.ndarray) and set(given.flat) == {-1, 1}:
            yield (
                f"In `{source.line(node)}`, {source.quote(node)} stands alone as a condition. "
                "Every number but 0 counts as true, so -1 and +1 are both true. Compare it with "
                "a label, using `==`."
            )


def _position_as_row(source: Source) -> Iterator[str]:
    turns = {ast.unparse(one.targets[0]): one.value for one in source.each(ast.Assign)}
    for pick in source.each(ast.Subscript):
        index, table = ast.unparse(turns.get(ast.unparse(pick.slice), pick.slice)), pick.value
        found = re.fullmatch(r"\w+ % len\((.+)\)|\w+\.integers\((?:0, )?len\((.+)\)\)", index)
        among = found and (found[1] or found[2])
        made = ast.unparse(turns[among]) if among in turns else among or ""
        if ast.unparse(table) in source.arguments and POSITIONS.fullmatch(made):
            yield (
                f"`{index}` is a position in `{among}`, but it is used as a row number. The row "
                f"number is the item that `{among}` holds at that position."
            )


def _generator_bypassed(source: Source) -> Iterator[str]:
    shared = [one for one in source.each(ast.Call) if SHARED_DRAW.match(ast.unparse(one))]
    if shared and "seed" in source.arguments and "seed" not in map(callee, source.nodes):
        yield (
            f"{source.quote(shared[0])} does not use a generator of yours, so `seed` has no effect "
            "on it. Draw from the one that `np.random.default_rng(seed)` returns."
        )


def _equals_plus(source: Source) -> Iterator[str]:
    for node in source.each(ast.Assign):
        # `label =+1` and `b =-x` may be just what is meant.
        if found := re.match(r"[^=]*=(\+(?!\d)|-(?= ))", source.quote(node)):
            yield (
                f"{source.quote(node)} has `={found[1]}`, which replaces the old value. "
                f"To build on the old value, write `{found[1]}=`."
            )


def _never_called(source: Source) -> Iterator[str]:
    names = source.function.__globals__
    for node in source.each(ast.Name | ast.Attribute):
        parent = source.parents[node]
        if isinstance(node, ast.Name):
            function = node.id not in source.variables and inspect.isfunction(names.get(node.id))
        else:
            given = source.given.get(ast.unparse(node.value))
            kinds = (np.ndarray, np.random.Generator, dict)
            function = any(callable(getattr(kind, node.attr, None)) for kind in kinds)
            function &= not isinstance(names.get(ast.unparse(node.value)), ModuleType)
            function &= node.attr != "values" or isinstance(given, dict)  # pandas needs no call
        passed_on = isinstance(
            parent, ast.Call | ast.keyword | ast.Attribute | ast.Tuple | ast.List
        )
        renamed = isinstance(parent, ast.Assign) and isinstance(parent.targets[0], ast.Name)
        is_called = any(callee(call) in assigned(parent) for call in source.each(ast.Call))
        if function and not passed_on and not (renamed and is_called):
            yield (
                f"{source.quote(node)} is a function, and here it is never called. To get its "
                "result, put brackets after it, with any arguments that it needs inside them."
            )


def _notebook_data(source: Source) -> Iterator[str]:
    names = source.function.__globals__
    for name in read(source.tree):
        value = names.get(name)
        is_data = isinstance(value, np.ndarray | np.generic | dict) or hasattr(value, "tree_")
        in_own_cell = any(line.startswith(f"{name} =") for line in source.lines)
        if is_data and name not in source.variables and not in_own_cell:
            unused = "".join(f" It never uses its own `{one}`." for one in source.unused[:1])
            yield (
                f"Your function reads `{name}`, which belongs to the notebook and is the same "
                f"whatever is passed in. It should work from its arguments.{unused}"
            )


def _fills_a_global(source: Source) -> Iterator[str]:
    for call in source.each(ast.Call):
        owner = ast.unparse(getattr(call.func, "value", call))
        outside = source.function.__globals__.get(owner) if owner not in source.variables else None
        if callee(call) in IN_PLACE and isinstance(outside, list):
            yield (
                f"`{owner}` is made outside your function, so it still holds what earlier calls "
                "put in. Start a new list inside the function."
            )
