"""Causes outside the function: a cell that did not run, or an earlier exercise that it calls."""

import ast
import re
from collections.abc import Mapping
from typing import Any

from helpers.checks.diagnosis.source import notebook_of
from helpers.checks.exercise import ExerciseCheck, find
from helpers.checks.uses import reached_from
from helpers.checks.verdict import Failure, State, Verdict, first_failure


def syntax_error(exercise: ExerciseCheck, cells: list[str]) -> Verdict | None:
    """Python keeps the old function when the cell with the new one cannot be read."""
    defines = re.compile(rf"^\s*(def|class) +({'|'.join(exercise.defines)})\b", re.MULTILINE)
    latest = next((cell for cell in reversed(cells) if defines.search(cell)), "")
    try:
        compile(latest, "<cell>", "exec", ast.PyCF_ALLOW_TOP_LEVEL_AWAIT, dont_inherit=True)
    except SyntaxError as error:
        line = "".join(latest.splitlines()[(error.lineno or 1) - 1 :][:1]).strip()
        return Verdict(
            State.NOT_YET_RIGHT,
            f"Python could not read your answer's cell. {type(error).__name__}: {error.msg}",
            (("your line", line),),
            "None of that cell was run, so your new code has not been tried. "
            "Mend this line or the one before it, run the cell, and then run this check again.",
        )
    return None


def failing_earlier(
    exercise: ExerciseCheck, answers: Mapping[str, Any], failure: Failure, seconds: float
) -> ExerciseCheck | None:
    """The first earlier exercise that this answer really calls, and that fails its own check."""
    names = notebook_of(answers)
    used = reached_from([*exercise.defines, *(call.name for call in failure.tried.calls)], names)
    for earlier in map(find, exercise.builds_on):
        if used & set(earlier.defines) and set(earlier.arguments) <= names.keys():
            theirs = {name: names[name] for name in earlier.arguments}
            if first_failure(earlier.examples, theirs, seconds):
                return earlier
    return None
