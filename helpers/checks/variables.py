"""The check of an answer that is a variable, such as a choice among options.

It looks only at the form. A check that knew the right value would give it away to anyone who tried
one value after another.
"""

from collections.abc import Mapping
from typing import Any

from helpers.checks.exercise import ExerciseCheck
from helpers.checks.values import kind, plain, show

ANSWERED = "answered. Only marking can tell you whether it is right."


def is_unanswered(exercise: ExerciseCheck, answers: Mapping[str, Any]) -> bool:
    return any(answers.get(name) is None or answers[name] is ... for name in exercise.variables)


def fault_of_form(exercise: ExerciseCheck, answers: Mapping[str, Any]) -> str:
    """A sentence on the first variable that cannot be right as it is, or ""."""
    for name, wanted in exercise.variables.items():
        value = plain(answers[name])
        if exercise.options and value not in exercise.options:
            options = ", ".join(map(show, exercise.options))
            return f"{name} should be one of {options}, but it is {show(value, 60)}."
        if not exercise.options and kind(value) != wanted:
            return f"{name} should be {wanted}, but it is {kind(value)}."
    return ""
