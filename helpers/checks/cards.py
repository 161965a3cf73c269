"""Verdicts and hints as a notebook shows them: HTML, with the same in plain text."""

from dataclasses import replace
from functools import cache
from typing import Any

from helpers.checks.exercise import ExerciseCheck
from helpers.checks.variables import ANSWERED
from helpers.checks.verdict import State, Verdict

# Only the edge is coloured. Text and background stay the theme's, so dark themes work too.
EDGES = {State.NOT_ATTEMPTED: "#8C8C8C", State.NOT_YET_RIGHT: "#D55E00", State.RIGHT: "#009E73"}


def verdict_card(exercise: ExerciseCheck, part: str, verdict: Verdict) -> dict[str, str]:
    sign, edge = verdict.state.value, EDGES[verdict.state]
    hints = [] if verdict.state is State.RIGHT and not exercise.variables else exercise.hints
    if verdict.state is State.RIGHT and exercise.variables:  # a tick would promise too much
        sign, edge, verdict = "●", EDGES[State.NOT_ATTEMPTED], replace(verdict, summary=ANSWERED)
    heading = f"{sign} {exercise.label}, {exercise.title}"
    heading += f" ({part})" if part else ""
    text = f"{heading}: {verdict.text()}"
    if hints:
        text += f'\n  For a hint, run helpers.hint("{exercise.key}").'
    html = macros("cards").verdict(edge, heading, verdict, hints)
    return {"text/plain": text, "text/html": str(html)}


@cache
def macros(template: str) -> Any:
    """The macros of one of this folder's templates."""
    import jinja2

    loader = jinja2.PackageLoader("helpers.checks", ".")
    environment = jinja2.Environment(loader=loader, autoescape=True, trim_blocks=True)
    return environment.get_template(f"{template}.html.jinja").module
