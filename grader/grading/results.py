"""What grading found out about one submission, as plain data."""

import json
from dataclasses import dataclass, field
from enum import StrEnum


class CellStatus(StrEnum):
    RIGHT = "right"
    FOLLOW_THROUGH = "follow-through"  # right, once the exercises that it builds on are
    WRONG = "wrong"
    STOPPED = "stopped"  # it hung or crashed
    BLANK = "not attempted"
    OPEN = "undecided"  # the tutor has to give the mark


@dataclass(frozen=True)
class CellResult:
    """For one cell that has points."""

    status: CellStatus
    diagnosis: str = ""  # for the student
    mistake: str = ""  # the name of a known mistake

    @property
    def passed(self) -> bool:
        return self.status in (CellStatus.RIGHT, CellStatus.FOLLOW_THROUGH)

    def score(self, points: float) -> float | None:
        return None if self.status is CellStatus.OPEN else points * self.passed


@dataclass(frozen=True)
class SubmissionResult:
    """The dictionaries are keyed by `cell_path`."""

    cells: dict[str, CellResult] = field(default_factory=dict)  # of each cell that has points
    answers: dict[str, str] = field(default_factory=dict)  # of each exercise that has one
    notes: list[str] = field(default_factory=list)  # what was repaired, for the tutor
    problems: list[str] = field(default_factory=list)  # why some marks are open

    def to_json(self) -> str:
        fields = vars(self).copy()
        fields["outcomes"] = {
            path: {"finding" if name == "status" else name: v for name, v in vars(one).items()}
            for path, one in fields.pop("cells").items()
        }
        return json.dumps(fields)

    @classmethod
    def from_json(cls, text: str) -> "SubmissionResult":
        """The stored names of `cells` and `status` are "outcomes" and "finding"."""
        fields = json.loads(text)
        cells = {
            path: CellResult(CellStatus(one.pop("finding")), **one)
            for path, one in fields.pop("outcomes").items()
        }
        return cls(cells, **fields)


@dataclass(frozen=True)
class GradedSubmission:
    result: SubmissionResult
    notebooks: dict[str, str]  # the autograded files, by name
