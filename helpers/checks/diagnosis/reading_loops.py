"""Slips in a loop that can be seen by reading it."""

import ast
from collections.abc import Iterator

from helpers.checks.diagnosis.source import LOOPS, Source, assigned, callee, read


def loop_slips(source: Source) -> Iterator[str]:
    yield from _return_on_first_pass(source)
    yield from _changes_what_it_loops_over(source)
    yield from _generator_in_loop(source)
    yield from _loop_never_ends(source)


def _return_on_first_pass(source: Source) -> Iterator[str]:
    for loop in source.each(LOOPS):
        leaves_early = any(isinstance(node, ast.Continue) for node in ast.walk(loop))
        if _always_returns(loop.body) and not leaves_early:
            last = [node for node in source.each(ast.Return) if loop in source.around(node)][-1]
            yield (
                f"{source.quote(last)} is inside the loop {source.quote(loop)}, so the function "
                "ends on that loop's first pass. The other passes never run."
            )


def _always_returns(block: list[ast.stmt]) -> bool:
    last = block[-1] if block else None
    if isinstance(last, ast.If):
        return _always_returns(last.body) and _always_returns(last.orelse)
    return isinstance(last, ast.Return)


def _changes_what_it_loops_over(source: Source) -> Iterator[str]:
    for call in source.each(ast.Call):
        for loop in source.loops_around(call) if callee(call) == "remove" else ():
            if (
                isinstance(loop, ast.For)
                and ast.unparse(call.func) == f"{ast.unparse(loop.iter)}.remove"
            ):
                yield (
                    f"{source.quote(call)} shortens the list that {source.quote(loop)} is going "
                    "through, so the loop skips the next item. Build a new list instead."
                )


def _generator_in_loop(source: Source) -> Iterator[str]:
    repeats = (*LOOPS, ast.ListComp, ast.DictComp, ast.GeneratorExp)
    for call in source.each(ast.Call):
        loop = next((outer for outer in source.around(call) if isinstance(outer, repeats)), None)
        fixed_seed = loop and call.args and not set(read(call)) & set(assigned(loop))
        heads = [one.iter for one in getattr(loop, "generators", [loop]) if hasattr(one, "iter")]
        in_head = any(call in ast.walk(head) for head in heads)
        if callee(call) in ("default_rng", "seed") and fixed_seed and not in_head:
            yield (
                f"{source.quote(call)} is inside a loop, so every pass starts again from the same "
                "seed and draws the same numbers. Make the generator once, before the loop."
            )


def _loop_never_ends(source: Source) -> Iterator[str]:
    for loop in source.each(ast.While):
        tested = [name for name in read(loop.test) if name in source.variables]
        exits = (ast.Break, ast.Return, ast.Raise)
        inside = [node for statement in loop.body for node in ast.walk(statement)]
        owners = [n.value for n in inside if isinstance(n, ast.Attribute | ast.Subscript)]
        changed = {*assigned(loop), *(ast.unparse(owner) for owner in owners)}
        if tested and not changed & set(tested) and not any(isinstance(n, exits) for n in inside):
            names = " or ".join(f"`{name}`" for name in dict.fromkeys(tested))
            yield f"Nothing inside {source.quote(loop)} changes {names}, so it never ends."
