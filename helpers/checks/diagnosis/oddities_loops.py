"""What looks odd in a loop, though a right answer might have it."""

import ast
from collections.abc import Iterator

from helpers.checks.diagnosis.source import LOOPS, Source, assigned, callee, read


def loop_oddities(source: Source) -> Iterator[str]:
    yield from _argument_replaced(source)
    yield from _loop_variable_assigned(source)
    yield from _last_pass_returned(source)
    yield from _appended_in_inner_loop(source)
    yield from _inserted_in_loop(source)


def _argument_replaced(source: Source) -> Iterator[str]:
    for statement in source.each(ast.Assign):
        for name in sorted(set(assigned(statement.targets[0])) & set(source.arguments))[:1]:
            cut = any(type(node) is ast.Slice and not node.lower for node in ast.walk(statement))
            in_loop = any(isinstance(outer, LOOPS) for outer in source.around(statement))
            if name not in read(statement):
                yield f"{source.quote(statement)} replaces the `{name}` that was passed in."
            elif cut and in_loop:
                yield (
                    f"{source.quote(statement)} overwrites `{name}`, so the next pass of the loop "
                    "has only what this pass left of it. Give the slice a name of its own."
                )


def _inserted_in_loop(source: Source) -> Iterator[str]:
    for call in source.each(ast.Call):
        if callee(call) in ("insert", "remove") and source.loops_around(call):
            yield (
                f"Each {source.quote(call)} shifts the items after it, including any that an "
                "earlier pass put in place."
            )


def _loop_variable_assigned(source: Source) -> Iterator[str]:
    for loop in source.each(ast.For):
        last = loop.body[-1]
        if isinstance(last, ast.Assign) and ast.unparse(last.targets[0]) in assigned(loop.target):
            yield (
                f"{source.quote(last)} changes only the loop's variable, which the next pass "
                f"replaces. It leaves {source.quote(loop.iter)} as it was."
            )


def _last_pass_returned(source: Source) -> Iterator[str]:
    looped = {name for loop in source.each(ast.For) for name in assigned(loop.target)}
    last = source.tree.body[-1]
    stale = sorted(looped & set(read(last)) - set(assigned(last)))
    if isinstance(last, ast.Return) and stale and not source.each(ast.Break):
        yield (
            f"After the loop, `{stale[0]}` in {source.quote(last)} holds whatever the last pass "
            "had. Save the value that you want in a variable of its own when you meet it."
        )


def _appended_in_inner_loop(source: Source) -> Iterator[str]:
    for call in source.each(ast.Call):
        loops = source.loops_around(call) if callee(call) == "append" and call.args else []
        outer = assigned(loops[1].target) if loops[1:] and isinstance(loops[1], ast.For) else []
        in_else = loops and any(call in ast.walk(one) for one in loops[0].orelse)
        if outer and ast.unparse(call.args[0]) in outer and not in_else:
            yield (
                f"{source.quote(call)} is inside {source.quote(loops[0])}, so it can run once for "
                "each pass of that loop, before the later passes have had their say."
            )
