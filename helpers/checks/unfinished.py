"""Keep a half-finished notebook calm: a cell that needs an exercise says so, and Run All goes on.

A cell that uses no unfinished exercise runs as it always would. One that does use one still runs,
so that you can try out your function, but not for long, and a figure is left undrawn.
"""

import ast
import os
from collections.abc import Awaitable, Callable
from functools import partial
from types import FunctionType
from typing import Any

from helpers.checks.need_card import need_card
from helpers.checks.needs import Names, exercises_here, fingerprints, first_need, remember
from helpers.checks.notebook import SECONDS, shell, show
from helpers.checks.runaway import TooSlow, time_limit
from helpers.checks.uses import names_of_cell, reached_from
from helpers.checks.verdict import State

STUB = "○ Put your answer in place of `raise NotImplementedError()`."
_undrawn: list[str] = []  # the cell that has just been run, if its figure was held back


def start() -> None:
    """From now on, a cell that needs an unfinished exercise names it in place of failing."""
    ipython = shell()
    if hasattr(ipython, "kernel") and "NBGRADER_EXECUTION" not in os.environ:
        ipython.run_ast_nodes = partial(_run_cell, ipython)


async def _run_cell(ipython: Any, cell: list[ast.stmt], *args: Any, **options: Any) -> bool:
    """Stands in for IPython's way to run a cell's statements. True means that it failed."""
    run = partial(type(ipython).run_ast_nodes, ipython, cell, *args, **options)
    result, names = options["result"], ipython.user_ns
    if not result.info.store_history:  # a program such as nbval is asking, and must see errors
        return await run()
    stubs = [place for place, statement in enumerate(cell) if _is_stub(statement)]
    if stubs and "# YOUR CODE HERE" in result.info.raw_cell:
        failed = await type(ipython).run_ast_nodes(ipython, cell[: stubs[0]], *args, **options)
        show({"text/plain": STUB})
        return failed
    taken, made = names_of_cell(cell)
    used = _missing_answers(taken, names) if _is_check(cell) else reached_from(taken, names)
    need = first_need(used, names)
    remember(made, None, names)
    second_try = _undrawn == [result.info.raw_cell]
    _undrawn.clear()
    if need is None:
        return await run()

    wrong = need.state is State.NOT_YET_RIGHT
    if _draws(used, names) and not (wrong and second_try):
        _undrawn.append(result.info.raw_cell)
        show(need_card(need, undrawn=True))
    else:
        before = fingerprints(used, names) if wrong else {}
        show(need_card(need, error=await _error_from(run, ipython, result)))
        made |= {name for name, _ in before.items() - fingerprints(before, names).items()}
    remember(made, need, names)
    return False


async def _error_from(
    run: Callable[[], Awaitable[bool]], ipython: Any, result: Any
) -> BaseException | None:
    """Run a cell within a time limit, and keep its error from the screen and from Jupyter."""
    ipython.showtraceback = lambda *_args, **_options: None
    try:
        with time_limit(SECONDS):
            await run()
            error, result.error_in_exec = result.error_in_exec, None
            if not isinstance(error, Exception | SystemExit | None):
                raise error  # IPython caught the time limit or the stop button
    except TooSlow as slow:
        return slow
    finally:
        del ipython.showtraceback
    return error


def _is_stub(statement: ast.stmt) -> bool:
    """Where the answer is a variable, the placeholder stands outside any function."""
    return isinstance(statement, ast.Raise) and "NotImplementedError" in ast.unparse(statement)


def _is_check(cell: list[ast.stmt]) -> bool:
    return any(ast.unparse(statement).startswith("helpers.check(") for statement in cell)


def _missing_answers(taken: set[str], names: Names) -> set[str]:
    """A check reports on any answer itself, so all that it needs is that there be one."""
    answers = {name for exercise in exercises_here(names) for name in exercise.defines}
    return (taken & answers) - set(names)


def _draws(used: set[str], names: Names) -> bool:
    functions = (names[name] for name in used if isinstance(names.get(name), FunctionType))
    return any(str(function.__module__).startswith("helpers.plots") for function in functions)
