"""The line under a cell that needs an unfinished exercise."""

import traceback

from helpers.checks.cards import EDGES, macros
from helpers.checks.needs import Need
from helpers.checks.runaway import TooSlow
from helpers.checks.verdict import State


def need_card(
    need: Need, undrawn: bool = False, error: BaseException | None = None
) -> dict[str, str]:
    """`undrawn`: the cell's figure was held back. `error`: what ended the cell, if anything did."""
    wrong = need.state is State.NOT_YET_RIGHT
    state = State.NOT_YET_RIGHT if wrong else State.NOT_ATTEMPTED
    name = f"{need.exercise.label}, {need.exercise.title}"
    advice = _about_wrong_answer(undrawn, error) if wrong else _next_step(need)
    line = f"{state.value} This cell needs {name}. {advice}"
    # A name is missing only because of the wait, but a wrong answer's own errors help to mend it.
    expected = NotImplementedError | TooSlow | (TooSlow if wrong else NameError)
    said, where = ("", "") if error is None or isinstance(error, expected) else _describe(error)
    html = macros("need_card").need(EDGES[state], line, said, where)
    return {"text/plain": f"{line}\n{said}".strip(), "text/html": str(html)}


def _next_step(need: Need) -> str:
    if need.stale:
        return (
            f"That passes now, but did not when the cell that makes {need.stale} was run. "
            "Run all the cells above again, and then this one."
        )
    return "Finish that first." if need.state else "Run its cell first."


def _about_wrong_answer(undrawn: bool, error: BaseException | None) -> str:
    if undrawn:
        effect = "this is left undrawn. To see it anyway, run this cell a second time"
    elif isinstance(error, TooSlow):
        effect = "this cell was stopped when it ran for too long"
    else:
        effect = "this cell could not finish" if error else "the result may not match the text"
    return f"That is not yet right (see its check), so {effect}."


def _describe(error: BaseException) -> tuple[str, str]:
    """An error in one line, and the notebook's own lines that led to it."""
    frames = traceback.walk_tb(error.__traceback__)
    own = ((frame, line) for frame, line in frames if frame.f_globals.get("__name__") == "__main__")
    steps = traceback.StackSummary.extract(own)[-8:]
    where = [f"{step.name.replace('<module>', 'this cell')}:  {step.line}" for step in steps]
    return f"{type(error).__name__}: {str(error)[:300]}", "\n".join(where)
