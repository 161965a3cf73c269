"""Verdicts, hints and progress as a notebook shows them: HTML, with the same in plain text."""

from collections.abc import Mapping
from functools import cache
from typing import Any

from helpers.checks.exercise import Exercise
from helpers.checks.verdict import State, Verdict

# Only the edge is coloured. Text and background stay the theme's, so dark themes work too.
EDGES = {State.NOT_ATTEMPTED: "#8C8C8C", State.NOT_YET_RIGHT: "#D55E00", State.RIGHT: "#009E73"}
STATES = {
    State.NOT_ATTEMPTED: "not attempted",
    State.NOT_YET_RIGHT: "not yet right",
    State.RIGHT: "right",
}
HAND_IN = (
    "To hand in: answer the written questions, restart and run every cell, and save. Then upload "
    "this notebook's .ipynb file where your tutor asks. On Colab, get it with File > Download > "
    "Download .ipynb. Marking also tries your code on other inputs."
)


def verdict_card(exercise: Exercise, part: str, verdict: Verdict) -> dict[str, str]:
    heading = f"{verdict.state.value} {exercise.label}, {exercise.title}"
    heading += f" ({part})" if part else ""
    hints = [] if verdict.state is State.RIGHT else exercise.hints
    text = f"{heading}: {verdict.text()}"
    if hints:
        text += f'\n  For a hint, run helpers.hint("{exercise.key}").'
    html = _templates().verdict(EDGES[verdict.state], heading, verdict, hints)
    return {"text/plain": text, "text/html": str(html)}


def progress_card(states: Mapping[str, State]) -> dict[str, str]:
    """`states` has one entry for each exercise, under its heading."""
    right = sum(state is State.RIGHT for state in states.values())
    heading = f"{right} of {len(states)} coded exercises pass their checks."
    rows = [f"{state.value} {name}: {STATES[state]}" for name, state in states.items()]
    edge = EDGES[State.RIGHT if right == len(states) else State.NOT_ATTEMPTED]
    html = _templates().progress(edge, heading, rows, HAND_IN)
    return {"text/plain": "\n".join([heading, *rows, HAND_IN]), "text/html": str(html)}


@cache
def _templates() -> Any:
    import jinja2

    loader = jinja2.PackageLoader("helpers.checks", ".")
    environment = jinja2.Environment(loader=loader, autoescape=True, trim_blocks=True)
    return environment.get_template("cards.html.jinja").module
