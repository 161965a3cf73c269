"""Edits that move, add or remove a statement."""

import ast
from collections.abc import Iterator
from typing import Any

from helpers.checks.diagnosis.edits.edit import COMMON, OCCASIONAL, RARE, Edit, altered, statement
from helpers.checks.diagnosis.source import LOOPS, Source, assigned, read


def statement_edits(source: Source) -> Iterator[Edit]:
    for owner, block in source.blocks():
        yield from _indent_less(source, owner, block)
        for first, second in zip(block, block[1:], strict=False):
            yield from _neighbours(source, first, second)
        for index in range(len(block)):
            yield from _into_loop(source, block[index : index + 1], block[index + 1 :])
            yield from _into_loop(source, block[index : index + 2], block[index + 2 :])
    for node in source.each(ast.stmt):
        yield from _one_statement(source, node)
    for branch in source.each(ast.If):
        yield from _record_not_kept(source, branch)
    for node in source.each(ast.Assign):
        if not source.loops_around(node):
            yield from _starting_values(source, node)


def _indent_less(source: Source, owner: Any, block: list[ast.stmt]) -> Iterator[Edit]:
    """Take statements out of a loop or branch, to after it or to before it."""
    if not isinstance(owner, (*LOOPS, ast.If)):
        return
    field = "body" if block is owner.body else "orelse"
    when = "on every pass" if isinstance(owner, LOOPS) else "only when that branch is taken"
    for cut in range(len(block) - 1, 0, -1):
        yield Edit(
            {owner: [altered(owner, **{field: block[:cut]}), *block[cut:]]},
            f"{source.quote(block[cut])} is indented too far. It is inside {source.quote(owner)}, "
            f"so it runs {when}.",
        )
    for node in block if isinstance(owner, LOOPS) and len(block) > 1 else ():
        if isinstance(node, ast.Assign):
            yield Edit(
                {owner: [node, altered(owner, **{field: [n for n in block if n is not node]})]},
                f"{source.quote(node)} is inside {source.quote(owner)}, so it is done afresh on "
                "every pass. It should run only once, before the loop.",
                OCCASIONAL if read(node) else COMMON,
            )


def _neighbours(source: Source, first: Any, second: Any) -> Iterator[Edit]:
    one, two = source.quote(first), source.quote(second)
    if isinstance(first, (*LOOPS, ast.If)):
        yield Edit(
            {second: [], first: altered(first, body=[*first.body, second])},
            f"{two} is not indented far enough. It belongs inside {one}, but runs after it.",
        )
    if isinstance(first, ast.If) and isinstance(second, ast.If) and not first.orelse:
        yield Edit(
            {second: [], first: altered(first, orelse=[second])},
            f"{two} is tested even when {one} has just been taken, so both can act. "
            "Only one of the branches should run: see `elif`.",
        )
    if not isinstance(second, ast.Return) and first in source.nodes:
        yield Edit(
            {first: [], second: [second, first]},
            f"{one} comes too early: it has to run after {two}.",
            OCCASIONAL,
        )


def _into_loop(source: Source, nodes: list[ast.stmt], later: list[ast.stmt]) -> Iterator[Edit]:
    """Repeat assignments at the start of each pass of a loop that follows them."""
    for loop in (inner for one in later for inner in ast.walk(one) if isinstance(inner, LOOPS)):
        used = {*read(loop), *assigned(loop)}
        if all(isinstance(node, ast.Assign) and used & set(assigned(node)) for node in nodes):
            also = "".join(f" So does {source.quote(node)}." for node in nodes[1:])
            yield Edit(
                {loop: altered(loop, body=[*nodes, *loop.body])},
                f"{source.quote(nodes[0])} runs only before the loop {source.quote(loop)}, so each "
                "pass carries on with the value from the pass before. It belongs inside that "
                f"loop.{also}",
                OCCASIONAL if also else COMMON,
            )


def _one_statement(source: Source, node: Any) -> Iterator[Edit]:
    line = source.quote(node)
    match node:
        case ast.Assign(value=ast.List(elts=[])) if not source.loops_around(node):
            for name in source.arguments:
                why = f"{line} starts empty, but the list should open with `{name}`."
                yield Edit({node.value: f"[{name}]"}, why, OCCASIONAL)
        case ast.Assign(targets=[ast.Name() | ast.Subscript() as target]) if source.loops_around(
            node
        ):
            name, value = ast.unparse(target), ast.unparse(node.value)
            for cure in (f"{name} += {value}", f"{name}.append({value})"):
                why = f"{line} replaces `{name}` on each pass, where it should add to it."
                yield Edit({node: statement(cure)}, why, OCCASIONAL)
        case ast.AugAssign(target=target, op=op, value=value):
            name, right = ast.unparse(target), ast.unparse(value)
            total = ast.unparse(ast.BinOp(target, op, value))
            why = f"{line} changes the original array. Build a new one, as `a = a + b` does."
            yield Edit({node: statement(f"{name} = {total}")}, why, family="in place")
            why = f"{line} builds on the old `{name}`, where it should replace it."
            yield Edit({node: statement(f"{name} = {right}")}, why, OCCASIONAL)
            if isinstance(op, ast.Add):
                why = f"{line} adds the items one by one. To add them as one item, use `append`."
                yield Edit({node: statement(f"{name}.append({right})")}, why, OCCASIONAL)
        case ast.Break():
            yield Edit({node: statement("pass")}, "`break` ends the loop before its work is done.")
            why = "`break` leaves the whole loop, where only this one pass should end."
            yield Edit({node: statement("continue")}, why)
        case ast.Continue():
            why = "`continue` only goes on to the next pass, where the whole loop should end."
            yield Edit({node: statement("break")}, why)
        case ast.Expr(value=ast.Call(func=ast.Name(id="print"), args=[*_, shown])):
            why = f"{line} shows the result but does not give it back. That takes `return`."
            yield Edit({node: statement(f"return {ast.unparse(shown)}")}, why)
        case ast.For(body=[ast.For() as inner]):
            outer = altered(inner, body=[altered(node, body=inner.body)])
            yield Edit({node: outer}, _nesting(line, source.quote(inner)))
    if not isinstance(node, ast.Return | ast.Import | ast.ImportFrom | ast.FunctionDef):
        why = f"{line} does harm: your function is right without it."
        yield Edit({node: statement("pass")}, why, OCCASIONAL)
    if isinstance(node, ast.If):
        why = f"The test {line} should not be there: the lines under it apply in every case."
        yield Edit({node: node.body}, why)
    if isinstance(node, ast.If) and node.orelse:
        why = f"The branch that runs when {source.quote(node.test)} is false should not be there."
        yield Edit({node: altered(node, orelse=[])}, why, OCCASIONAL)


def _nesting(outer: str, inner: str) -> str:
    return f"The loops {outer} and {inner} are nested the wrong way. The inner one changes fastest."


def _record_not_kept(source: Source, branch: ast.If) -> Iterator[Edit]:
    """In a search for the best, bring the best so far up to date."""
    test = branch.test
    for compare in (node for node in ast.walk(test) if isinstance(node, ast.Compare)):
        sides = [compare.left, compare.comparators[0]]
        for record, value in (sides, sides[::-1]):
            if isinstance(record, ast.Name) and record.id not in assigned(branch):
                keep = statement(f"{record.id} = {ast.unparse(value)}")
                yield Edit(
                    {branch: altered(branch, body=[*branch.body, keep])},
                    f"`{record.id}` is never brought up to date inside {source.quote(branch)}, so "
                    "each candidate is compared with the starting value, not the best so far.",
                    COMMON if source.loops_around(branch) else RARE,
                )


def _starting_values(source: Source, node: ast.Assign) -> Iterator[Edit]:
    """A best so far that starts too good, and a counter that is never moved on."""
    targets, values = (getattr(side, "elts", [side]) for side in (node.targets[0], node.value))
    for name, value in zip(map(ast.unparse, targets), values, strict=False):
        start = f"`{name} = {ast.unparse(value)}`"
        uses = [use for use in source.each(ast.Name) if use.id == name and source.loops_around(use)]
        if any(isinstance(source.parents[use], ast.Compare) for use in uses):
            why = (
                f"{start} is a poor start for a search: it can be as good as every candidate, or "
                "better. Start from a value that any candidate beats, such as infinity."
            )
            yield from (Edit({value: infinity}, why) for infinity in ("1e999", "-1e999"))
        if uses and isinstance(value, ast.Constant) and assigned(source.tree).count(name) == 1:
            last = next(one for one in source.around(uses[-1]) if isinstance(one, ast.stmt))
            last = last.body[-1] if isinstance(last, ast.While) else last
            why = f"After {start}, nothing ever changes `{name}`. The loop has to count it up."
            yield Edit({last: [last, statement(f"{name} += 1")]}, why)
