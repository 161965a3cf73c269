"""What a check knows about an exercise. `course build` writes it to `helpers/exercises/`."""

import json
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path
from typing import Any

FOLDER = Path(__file__).parent.parent / "exercises"


@dataclass(frozen=True)
class Example:
    code: str  # its last line is the value to compare
    expected: Any = None
    about: str = ""
    part: str = ""
    same_types: bool = False  # 1.0 will not do for 1, nor 1 for True
    working: dict[str, str] = field(default_factory=dict)  # right values on the way, by name


@dataclass(frozen=True)
class Mistake:
    name: str
    message: str
    returns: list[Any]  # one for each example


@dataclass(frozen=True)
class ExerciseCheck:
    key: str
    notebook: str
    label: str  # "Exercise 3"
    title: str
    defines: list[str]  # the names in its answer cell
    arguments: list[str]  # the names that its check is given
    builds_on: list[str]
    hints: list[str]
    examples: list[Example]
    mistakes: list[Mistake]
    variables: dict[str, str] = field(default_factory=dict)  # of each such answer, only its kind
    options: list[Any] = field(default_factory=list)  # if it is a choice

    def examples_of(self, part: str) -> list[Example]:
        """The examples of one part, or all of them if `part` is empty."""
        chosen = [example for example in self.examples if part in ("", example.part)]
        if not chosen and not self.variables:
            raise LookupError(f"{self.label} has no examples for the part {part!r}.")
        return chosen


@cache
def exercises() -> dict[str, ExerciseCheck]:
    """Every exercise of the course by its key, in the order of the lessons."""
    found = {}
    for path in sorted(FOLDER.glob("*.json")):
        for fields in json.loads(path.read_text(encoding="utf-8"))["exercises"]:
            fields["examples"] = [Example(**example) for example in fields["examples"]]
            fields["mistakes"] = [Mistake(**mistake) for mistake in fields["mistakes"]]
            found[fields["key"]] = ExerciseCheck(**fields)
    return found


def find(key: str) -> ExerciseCheck:
    if key not in exercises():
        raise LookupError(
            f"These helpers know no exercise called {key!r}. "
            "Get the course's latest version or, if you are its author, run `course build`."
        )
    return exercises()[key]
