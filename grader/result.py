"""What grading found out about one submission, as plain data."""

import json
from dataclasses import asdict, dataclass, field
from enum import StrEnum


class Finding(StrEnum):
    RIGHT = "right"
    FOLLOW_THROUGH = "follow-through"  # right, once the exercises that it builds on are
    WRONG = "wrong"
    STOPPED = "stopped"  # it hung or crashed
    BLANK = "not attempted"
    UNDECIDED = "undecided"  # the tutor has to give the mark


@dataclass(frozen=True)
class Outcome:
    finding: Finding
    diagnosis: str = ""  # for the student
    mistake: str = ""  # the name of a known mistake

    @property
    def passed(self) -> bool:
        return self.finding in (Finding.RIGHT, Finding.FOLLOW_THROUGH)

    def score(self, points: float) -> float | None:
        return None if self.finding is Finding.UNDECIDED else points * self.passed


@dataclass(frozen=True)
class Result:
    """Both dictionaries are keyed by `slot(notebook, nbgrader id)`."""

    outcomes: dict[str, Outcome] = field(default_factory=dict)  # of each cell that has points
    answers: dict[str, str] = field(default_factory=dict)  # of each exercise that has one
    notes: list[str] = field(default_factory=list)  # what was repaired, for the tutor
    problems: list[str] = field(default_factory=list)  # why some marks are undecided

    def to_json(self) -> str:
        return json.dumps(asdict(self))

    @classmethod
    def from_json(cls, text: str) -> "Result":
        fields = json.loads(text)
        fields["outcomes"] = {
            key: Outcome(Finding(one["finding"]), one["diagnosis"], one["mistake"])
            for key, one in fields["outcomes"].items()
        }
        return cls(**fields)


@dataclass(frozen=True)
class Marked:
    result: Result
    notebooks: dict[str, str]  # the autograded files, by name


def slot(notebook: str, key: str) -> str:
    return f"{notebook}/{key}"
