"""The card at the end of a notebook, with the state of every exercise and written question."""

from helpers.checks.cards import EDGES, macros
from helpers.checks.exercise import ExerciseCheck, exercises
from helpers.checks.needs import Names, state_of
from helpers.checks.notebook import show
from helpers.checks.uses import reached_from
from helpers.checks.verdict import State
from helpers.checks.written import saved_notebook, written_answers

STATES = {
    None: "○ {}: its cell has not been run",
    State.NOT_ATTEMPTED: "○ {}: not attempted",
    State.NOT_YET_RIGHT: "✗ {}: not yet right",
    State.RIGHT: "✓ {}: right",
}
UNSEEN = "This card cannot see your written answers. Look under each Question heading yourself."
HAND_IN = (
    "To hand in: answer the written questions, restart and run every cell, and save. Then upload "
    "this notebook's .ipynb file where your tutor asks. On Colab, get it with File > Download > "
    "Download .ipynb. Marking also tries your code on other inputs."
)

Section = tuple[str, list[str], bool]  # a heading, its rows, and whether nothing is left to do


def progress(notebook: str, names: Names) -> None:
    """Show what is left to do in a notebook, taking the answers from `names`."""
    sections = [_coded(notebook, names), _written()]
    edge = EDGES[State.RIGHT if all(done for *_, done in sections) else State.NOT_ATTEMPTED]
    lines = [line for heading, rows, _ in sections for line in (heading, *rows)]
    html = macros("progress").progress(edge, sections, HAND_IN)
    show({"text/plain": "\n".join([*lines, HAND_IN]), "text/html": str(html)})


def _coded(notebook: str, names: Names) -> Section:
    rows: list[str] = []
    unfinished: list[ExerciseCheck] = []
    for exercise in (one for one in exercises().values() if one.notebook == notebook):
        name, state = f"{exercise.label}, {exercise.title}", state_of(exercise, names)
        used = _needed_by(exercise, names)
        awaited = [one.label for one in unfinished if used.intersection(one.defines)]
        if awaited and state is not State.RIGHT:
            rows.append(f"○ {name}: waits for {awaited[0]}")
        elif state is State.RIGHT and exercise.variables:
            rows.append(f"● {name}: answered, for marking to judge")
        else:
            rows.append(STATES[state].format(name))
        if state is not State.RIGHT:
            unfinished.append(exercise)
    heading = f"{len(rows) - len(unfinished)} of {len(rows)} coded exercises pass their checks."
    return heading, rows, not unfinished


def _needed_by(exercise: ExerciseCheck, names: Names) -> set[str]:
    """The names that an answer and its check use. An answer that is not begun waits for none."""
    begun = reached_from(exercise.defines, names) - {*exercise.defines, "NotImplementedError"}
    return reached_from(exercise.arguments, names) if begun else set()


def _written() -> Section:
    if (answered := written_answers(saved_notebook())) is None:
        return UNSEEN, [], False
    heading = (
        f"{sum(answered.values())} of {len(answered)} written questions had an answer "
        f"when {saved_notebook().name} was last saved."
    )
    rows = [
        f"● {name}: answered, for a tutor to mark" if done else f"○ {name}: not answered"
        for name, done in answered.items()
    ]
    return heading, rows, all(answered.values())
