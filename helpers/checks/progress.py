"""The card at the end of a notebook, with the state of every exercise."""

from collections.abc import Mapping
from typing import Any

from helpers.checks.cards import EDGES, macros
from helpers.checks.exercise import exercises
from helpers.checks.notebook import SECONDS, show
from helpers.checks.verdict import NOT_ATTEMPTED, State, assess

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


def progress(notebook: str, names: Mapping[str, Any]) -> None:
    """Check every exercise of a notebook afresh, taking the answers from `names`."""
    states = {}
    for exercise in exercises().values():
        if exercise.notebook == notebook:
            answers = {name: names.get(name) for name in exercise.arguments}
            defined = all(name in names for name in exercise.arguments)
            verdict = assess(exercise, answers, seconds=SECONDS) if defined else NOT_ATTEMPTED
            states[f"{exercise.label}, {exercise.title}"] = verdict.state
    show(progress_card(states))


def progress_card(states: Mapping[str, State]) -> dict[str, str]:
    """`states` has one entry for each exercise, under its heading."""
    right = sum(state is State.RIGHT for state in states.values())
    heading = f"{right} of {len(states)} coded exercises pass their checks."
    rows = [f"{state.value} {name}: {STATES[state]}" for name, state in states.items()]
    edge = EDGES[State.RIGHT if right == len(states) else State.NOT_ATTEMPTED]
    html = macros("progress").progress(edge, heading, rows, HAND_IN)
    return {"text/plain": "\n".join([heading, *rows, HAND_IN]), "text/html": str(html)}
