"""Recognise a known wrong answer by what it returns."""

from collections.abc import Mapping
from typing import Any

from helpers.checks.attempt import RAISED, attempt
from helpers.checks.exercise import ExerciseCheck, Mistake
from helpers.checks.values import leaves, same

PERHAPS = "Several slips can give this. Here is a common one, which may not be yours: "


def recognise(
    exercise: ExerciseCheck, answers: Mapping[str, Any], seconds: float | None
) -> Mistake | None:
    """The known wrong answer that returns the same on every example."""
    candidates = exercise.mistakes
    for index, example in enumerate(exercise.examples):
        if candidates:
            outcome = attempt(example.code, answers, seconds).outcome
            candidates = [known for known in candidates if same(known.returns[index], outcome)]
    return candidates[0] if candidates else None


def is_telling(exercise: ExerciseCheck, mistake: Mistake) -> bool:
    """Many slips raise the same error or return one constant, so those prove none of them."""
    values = [
        value
        for example, value in zip(exercise.examples, mistake.returns, strict=True)
        if not same(example.expected, value) and not (isinstance(value, dict) and RAISED in value)
    ]
    constant = all(same(mistake.returns[0], value) for value in mistake.returns)
    return bool(values) and not constant and len(set(map(repr, leaves(mistake.returns)))) > 1


def advice_on(exercise: ExerciseCheck, mistake: Mistake) -> str:
    """The mistake's message, put as a possibility where the evidence is thin."""
    return mistake.message if is_telling(exercise, mistake) else PERHAPS + mistake.message
