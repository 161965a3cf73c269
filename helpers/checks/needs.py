"""Find the first unfinished exercise that some of a notebook's names depend on."""

import operator
import pickle
from collections import Counter
from collections.abc import Iterable, Mapping
from contextlib import suppress
from dataclasses import dataclass
from types import FunctionType, ModuleType
from typing import Any

import numpy as np

from helpers.checks.exercise import ExerciseCheck, exercises
from helpers.checks.notebook import SECONDS
from helpers.checks.uses import reached_from
from helpers.checks.verdict import State, assess

Names = Mapping[str, Any]  # a notebook's variables

_tried: dict[str, tuple[list[Any], State]] = {}  # by exercise: what it used, and how it did
_made_early: dict[str, ExerciseCheck] = {}  # by variable: what its cell last had to wait for


@dataclass(frozen=True)
class Need:
    exercise: ExerciseCheck
    state: State | None  # None until its cell has been run
    stale: str = ""  # if it is right by now: a variable that was made before it was


def state_of(exercise: ExerciseCheck, names: Names) -> State | None:
    """How an exercise does on its check. It is tried again only if something it uses is new."""
    if not all(name in names for name in exercise.arguments):
        return State.NOT_ATTEMPTED if exercise.variables else None  # a stub sets no variable
    used = [names.get(name) for name in sorted(reached_from(exercise.arguments, names))]
    before, state = _tried.get(exercise.key, ([], State.NOT_ATTEMPTED))
    if len(used) != len(before) or not all(map(operator.is_, used, before)):
        answers = {name: names[name] for name in exercise.arguments}
        state = assess(exercise, answers, seconds=SECONDS).state
        _tried[exercise.key] = used, state
    return state


def first_need(used: set[str], names: Names) -> Need | None:
    """The earliest exercise that stands between the names `used` and a result to be trusted."""
    early = {_made_early[name].key: name for name in sorted(used & _made_early.keys())}
    stale = None
    for exercise in exercises_here(names):
        if exercise.key in early or used.intersection(exercise.defines):
            if (state := state_of(exercise, names)) is not State.RIGHT:
                return Need(exercise, state)
            if exercise.key in early:
                stale = stale or Need(exercise, state, early[exercise.key])
    return stale


def remember(made: Iterable[str], need: Need | None, names: Names) -> None:
    """Note whether the variables that a cell has just made, or failed to make, can be trusted."""
    for name in made:
        _made_early.pop(name, None)
        # Definitions and settings such as `TICKS = 50` owe nothing to an answer.
        if need and not isinstance(names.get(name), FunctionType | type | ModuleType | int):
            _made_early[name] = need.exercise


def fingerprints(used: Iterable[str], names: Names) -> dict[str, int]:
    """Each array, list or dictionary with a hash, to show whether a wrong answer changes it."""
    found = {}
    for name in used:
        if isinstance(names.get(name), np.ndarray | list | dict):
            with suppress(Exception):  # it may hold anything, and not everything can be pickled
                found[name] = hash(pickle.dumps(names[name]))
    return found


def exercises_here(names: Names) -> list[ExerciseCheck]:
    """The exercises of the notebook that these variables belong to, as far as they show it."""
    every = exercises().values()
    present = Counter(one.notebook for one in every for name in one.defines if name in names)
    likely = [one for one in every if present[one.notebook] == max(present.values(), default=0)]
    claims = Counter(name for one in likely for name in one.defines)  # two notebooks have a `fit`
    return [one for one in likely if all(claims[name] == 1 for name in one.defines)]
