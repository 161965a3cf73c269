"""What looks odd in a function, though a right answer might have it. Told when nothing surer is."""

import ast
import re
from collections.abc import Iterator
from itertools import pairwise

from helpers.checks.diagnosis.oddities_loops import loop_oddities
from helpers.checks.diagnosis.source import Source, assigned, callee, read
from helpers.checks.values import listing


def oddities(source: Source) -> list[str]:
    """The most telling come first."""
    rules = [
        _paired_by_order,
        _never_used,
        _never_asked,
        loop_oddities,
        _caret,
        _overwritten_unread,
        _relabelled_twice,
        _fixed_columns,
        _drawn_twice,
    ]
    return list(dict.fromkeys(sentence for rule in rules for sentence in rule(source)))


def _never_used(source: Source) -> Iterator[str]:
    if idle := [f"`{name}`" for name in source.unused if name in source.arguments]:
        yield f"Your function never uses its argument{'s' * (len(idle) > 1)} {listing(idle)}."
    unread = [f"`{entry}`" for key, entry in source.entries.items() if key not in source.texts]
    if 0 < len(unread) < len(source.entries) / 2:
        yield f"Your function never reads {listing(unread)}."
    for statement in source.each(ast.Assign):
        for name in sorted(set(assigned(statement.targets[0])) & set(source.unused)):
            yield f"`{name}` is worked out in {source.quote(statement)}, but never used after that."


def _never_asked(source: Source) -> Iterator[str]:
    methods = {callee(node) for node in source.each(ast.Call) if type(node.func) is ast.Attribute}
    if "fit" in methods and not methods & {"predict", "predict_proba", "score", "transform"}:
        yield "Your model is trained with `fit`, but never asked for its labels with `predict`."


def _caret(source: Source) -> Iterator[str]:
    for node in source.each(ast.BinOp):
        if isinstance(node.op, ast.BitXor) and "2" in map(ast.unparse, (node.left, node.right)):
            yield f"In {source.quote(node)}, `^` is not a power. Python writes a power as `**`."


def _overwritten_unread(source: Source) -> Iterator[str]:
    for first, second in (pair for _, block in source.blocks() for pair in pairwise(block)):
        if isinstance(first, ast.Assign) and isinstance(second, ast.Assign):
            name = ast.unparse(first.targets[0])
            if assigned(second) == [name] and name not in read(second) and read(first):
                yield f"{source.quote(second)} replaces all that the line before put in `{name}`."


def _paired_by_order(source: Source) -> Iterator[str]:
    for call in (node for node in source.nodes if callee(node) == "values"):
        if callee(source.parents[call]) not in ("sum", "min", "max", "all", "any"):
            yield (
                f"{source.quote(call)} gives the values in the order in which they were stored, "
                "whatever their keys. That need not be the order of what they are paired with."
            )


def _relabelled_twice(source: Source) -> Iterator[str]:
    stores = [one for one in source.each(ast.Assign) if isinstance(one.targets[0], ast.Subscript)]
    for first, second in pairwise(stores):
        array, mask = ast.unparse(first.targets[0].value), second.targets[0].slice
        masked = isinstance(first.targets[0].slice, ast.Compare)
        if masked and isinstance(mask, ast.Compare | ast.BinOp) and array in read(mask):
            yield (
                f"{source.quote(second)} looks at `{array}` after {source.quote(first)} has "
                "changed it, so a value can be changed twice. Make both masks first."
            )


def _fixed_columns(source: Source) -> Iterator[str]:
    picked = {ast.unparse(node) for node in source.each(ast.Subscript)}
    for name in source.arguments:
        any_width = re.search(rf"\b{name}\b[^.]*?\(\w, d\)", source.function.__doc__ or "")
        two_here = getattr(source.given.get(name), "shape", ())[1:] == (2,)
        if any_width and not two_here and {f"{name}[:, 0]", f"{name}[:, 1]"} <= picked:
            yield f"Your code picks columns 0 and 1 of `{name}`, which may have any number of them."


def _drawn_twice(source: Source) -> Iterator[str]:
    draws = [call for call in source.each(ast.Call) if callee(call) in ("integers", "choice")]
    picks = [source.quote(call) for call in draws if any(map(read, call.args))]
    if len(picks) > 1:
        yield f"{listing(picks[:2])} are separate draws, so they need not pick the same row."
