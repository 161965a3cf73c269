"""What looks odd in a function, though a right answer might have it. Told when nothing surer is."""

import ast
import re
from collections.abc import Iterator

from helpers.checks.diagnosis.oddities_loops import loop_oddities
from helpers.checks.diagnosis.source import Source, assigned, callee, read
from helpers.checks.values import listing


def oddities(source: Source) -> list[str]:
    """The most telling come first."""
    rules = [
        _never_used,
        loop_oddities,
        _caret,
        _whole_number_store,
        _paired_by_order,
        _relabelled_twice,
        _fixed_columns,
        _notebook_variable,
        _drawn_twice,
    ]
    return list(dict.fromkeys(sentence for rule in rules for sentence in rule(source)))


def _never_used(source: Source) -> Iterator[str]:
    for name in source.unused:
        if name in source.arguments:
            yield f"Your function never uses its argument `{name}`. Should the result depend on it?"
    unread = [f"`{entry}`" for key, entry in source.entries.items() if key not in source.texts]
    if 0 < len(unread) < len(source.entries) / 2:
        yield f"Your function never reads {listing(unread)}."
    for statement in source.each(ast.Assign):
        for name in sorted(set(assigned(statement.targets[0])) & set(source.unused)):
            yield f"`{name}` is worked out in {source.quote(statement)}, but never used after that."


def _caret(source: Source) -> Iterator[str]:
    for node in source.each(ast.BinOp):
        if isinstance(node.op, ast.BitXor) and "2" in map(ast.unparse, (node.left, node.right)):
            yield f"In {source.quote(node)}, `^` is not a power. Python writes a power as `**`."


def _whole_number_store(source: Source) -> Iterator[str]:
    copies = {
        ast.unparse(made.targets[0]): made.value
        for made in source.each(ast.Assign)
        if callee(made.value) in ("copy", "zeros_like", "empty_like")
        and "float" not in ast.unparse(made)
    }
    for store in source.each(ast.Assign):
        array = ast.unparse(store.targets[0]).partition("[")[0]
        if array in copies and any(isinstance(node, ast.Div) for node in ast.walk(store.value)):
            yield (
                f"If the input holds integers, so does {source.quote(copies[array])}, and "
                f"{source.quote(store)} loses the fractions. Make it an array of floats."
            )


def _paired_by_order(source: Source) -> Iterator[str]:
    for call in source.each(ast.Call):
        if callee(call) == "zip" and "values" in map(callee, call.args):
            yield (
                f"{source.quote(call)} pairs values by their order, but a dictionary may hold its "
                "keys in any order. Look each value up by its key."
            )
    calls = {ast.unparse(call) for call in source.each(ast.Call)}
    for name in source.variables:
        if f"{name}.values()" in calls and calls & {f"sorted({name})", f"sorted({name}.keys())"}:
            yield f"You sort the keys of `{name}`, but `{name}.values()` keeps the old order."


def _relabelled_twice(source: Source) -> Iterator[str]:
    stores = [one for one in source.each(ast.Assign) if isinstance(one.targets[0], ast.Subscript)]
    for first, second in zip(stores, stores[1:], strict=False):
        array, mask = ast.unparse(first.targets[0].value), second.targets[0].slice
        masked = isinstance(first.targets[0].slice, ast.Compare)
        if masked and isinstance(mask, ast.Compare) and array in read(mask):
            yield (
                f"{source.quote(second)} looks at `{array}` after {source.quote(first)} has "
                "changed it, so a value can be changed twice. Make both masks first."
            )


def _fixed_columns(source: Source) -> Iterator[str]:
    picked = {ast.unparse(node) for node in source.each(ast.Subscript)}
    for name in source.arguments:
        any_width = re.search(rf"\b{name}\b[^.]*?\(\w, d\)", source.function.__doc__ or "")
        if any_width and {f"{name}[:, 0]", f"{name}[:, 1]"} <= picked:
            yield f"Your code picks columns 0 and 1 of `{name}`, which may have any number of them."


def _notebook_variable(source: Source) -> Iterator[str]:
    for name in read(source.tree):
        value = source.function.__globals__.get(name)
        if name not in source.variables and isinstance(value, int | float | list):
            yield f"`{name}` is a variable of the notebook, so it ignores what is passed in."


def _drawn_twice(source: Source) -> Iterator[str]:
    draws = [call for call in source.each(ast.Call) if callee(call) in ("integers", "choice")]
    if len(draws) > 1:
        yield f"Each {source.quote(draws[1])} makes a new draw. To use one draw twice, store it."
