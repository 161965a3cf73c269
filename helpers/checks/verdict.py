"""Decide the state of an answer, and name the first thing wrong with it."""

from collections.abc import Mapping
from dataclasses import dataclass
from enum import Enum
from typing import Any

from helpers.checks.attempt import Attempt, ChangedArgument, NoReturn, attempt, students_line
from helpers.checks.exercise import Example, ExerciseCheck, Mistake
from helpers.checks.runaway import TooSlow
from helpers.checks.values import difference, same, show


class State(Enum):
    NOT_ATTEMPTED = "○"
    NOT_YET_RIGHT = "✗"
    RIGHT = "✓"


@dataclass(frozen=True)
class Verdict:
    state: State
    summary: str
    facts: tuple[tuple[str, str], ...] = ()  # such as ("expected", "0.5")
    advice: str = ""
    mistake: str = ""  # the name of the known mistake, if it was recognised

    def text(self) -> str:
        facts = [
            f"  {name + ':':<10} {fact}".replace("\n", "\n" + " " * 13) for name, fact in self.facts
        ]
        advice = [f"  {self.advice}"] if self.advice else []
        return "\n".join([self.summary, *facts, *advice])


NOT_ATTEMPTED = Verdict(State.NOT_ATTEMPTED, "not attempted yet.")


def assess(
    exercise: ExerciseCheck,
    answers: Mapping[str, Any],
    part: str = "",
    seconds: float | None = None,
) -> Verdict:
    """Run the examples of one `part` of an exercise, or of all parts, up to the first failure."""
    chosen = [example for example in exercise.examples if part in ("", example.part)]
    if not chosen:
        raise LookupError(f"{exercise.label} has no examples for the part {part!r}.")
    for example in chosen:
        tried = attempt(example.code, answers, seconds)
        if isinstance(tried.error, NotImplementedError):
            return NOT_ATTEMPTED
        if not same(example.expected, tried.outcome):
            endless = isinstance(tried.error, TooSlow)
            mistake = None if endless else _recognise(exercise, answers, seconds)
            return _explain(example, tried, mistake)
    return Verdict(State.RIGHT, "right.")


def _recognise(
    exercise: ExerciseCheck, answers: Mapping[str, Any], seconds: float | None
) -> Mistake | None:
    """The known wrong answer that returns the same on every example."""
    candidates = exercise.mistakes
    for index, example in enumerate(exercise.examples):
        if candidates:
            outcome = attempt(example.code, answers, seconds).outcome
            candidates = [known for known in candidates if same(known.returns[index], outcome)]
    return candidates[0] if candidates else None


def _explain(example: Example, tried: Attempt, mistake: Mistake | None) -> Verdict:
    facts = [("case", example.about), ("input", example.code.strip())]
    advice = ""
    match tried.error:
        case None:
            summary = difference(example.expected, tried.value)
            facts += [("expected", show(example.expected)), ("got", show(tried.value))]
        case NoReturn(args=(name,)):
            summary = f"{name} returned nothing."
            advice = "Every way through the function needs a return. Printing is not returning."
        case ChangedArgument(args=(name,)):
            summary = f"{name} changed one of its arguments."
            advice = "Leave what you are given as it is: work on a copy, and return that."
        case TooSlow() as error:
            summary = "your code was stopped, because it ran for too long."
            facts.append(("your line", students_line(error)))
            advice = "Look for a loop whose condition never becomes false."
        case error:
            line = students_line(error)
            who = "your code" if line else "running the input"
            summary = f"{who} raised {type(error).__name__}: {str(error)[:300]}"
            facts.append(("your line", line))
    facts.append(("printed", tried.printed.strip()))
    return Verdict(
        State.NOT_YET_RIGHT,
        summary,
        tuple(fact for fact in facts if fact[1]),
        mistake.message if mistake else advice,
        mistake.name if mistake else "",
    )
