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
from helpers.checks.needs import Names, exercises_here, first_need, remember
from helpers.checks.notebook import SECONDS, shell, show
from helpers.checks.runaway import TooSlow, time_limit
from helpers.checks.uses import names_of_cell, reached_from
from helpers.checks.verdict import State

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
    try:
        taken, made = names_of_cell(cell)
    except SyntaxError:  # IPython will explain it
        return await run()
    used = reached_from(taken, names)
    if _is_check(cell):  # it reports on any answer itself, so it needs only that there is one
        used = {name for one in exercises_here(names) for name in one.defines} & taken - set(names)
    need = first_need(used, names)
    insisted = _undrawn == [result.info.raw_cell]
    _undrawn.clear()
    failed = False
    if need is None:
        failed = await run()
    elif _draws(used, names) and not (insisted and need.state is State.NOT_YET_RIGHT):
        _undrawn.append(result.info.raw_cell)
        show(need_card(need, undrawn=True))
    else:
        show(need_card(need, error=await _error_from(run, ipython, result)))
    remember(made, need, names)
    return failed


async def _error_from(
    run: Callable[[], Awaitable[bool]], ipython: Any, result: Any
) -> BaseException | None:
    """Run a cell within a time limit, and keep its error from the screen and from Jupyter."""
    ipython.showtraceback = lambda *_args, **_options: None
    try:
        with time_limit(SECONDS):
            await run()
            error, result.error_in_exec = result.error_in_exec, None
            if isinstance(error, KeyboardInterrupt):  # the time limit, or else the stop button
                raise error
    except TooSlow as slow:
        return slow
    finally:
        del ipython.showtraceback
    return error


def _is_check(cell: list[ast.stmt]) -> bool:
    return any(ast.unparse(statement).startswith("helpers.check(") for statement in cell)


def _draws(used: set[str], names: Names) -> bool:
    functions = (names[name] for name in used if isinstance(names.get(name), FunctionType))
    return any(str(function.__module__).startswith("helpers.plots") for function in functions)
