"""What grading found out about one submission, as plain data."""

import json
from dataclasses import dataclass, field
from enum import StrEnum
from typing import TYPE_CHECKING

if TYPE_CHECKING:  # whoever only reads results needs no runner
    from grader.runner.session import CellRun


class CellStatus(StrEnum):
    RIGHT = "right"
    FOLLOW_THROUGH = "follow-through"  # right, once the exercises that it builds on are
    PARTLY = "partly right"  # an ordinary nbgrader test gave partial credit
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
    cause: str = ""  # for the tutor: why the mark is open, unless it is simply a written answer
    partial_credit: float = 0.0

    @property
    def passed(self) -> bool:
        return self.status in (CellStatus.RIGHT, CellStatus.FOLLOW_THROUGH)

    def score(self, points: float) -> float | None:
        if self.status is CellStatus.OPEN:
            return None
        return points if self.passed else self.partial_credit


@dataclass
class NotebookResult:
    cells: dict[str, CellResult] = field(default_factory=dict)  # by nbgrader id
    runs: dict[int, "CellRun"] = field(default_factory=dict)  # by place; none has seen a secret

    def error_in(self, place: int) -> str:
        return self.runs[place].error if place in self.runs else ""


@dataclass(frozen=True)
class Unclaimed:
    """Something handed in that is no exercise's answer, as far as the grader can tell."""

    where: str  # such as "three_neurons, cell 12", or a file's name
    text: str = ""  # Markdown
    file: str = ""  # if it is a whole file: its path in the student's folder


@dataclass(frozen=True)
class SubmissionResult:
    """The dictionaries are keyed by `cell_path`. Text names a picture as `attachment:HASH`."""

    cells: dict[str, CellResult] = field(default_factory=dict)  # of each cell that has points
    answers: dict[str, str] = field(default_factory=dict)  # of each exercise that has one
    notes: list[str] = field(default_factory=list)  # what was repaired, for the tutor
    problems: list[str] = field(default_factory=list)  # why some marks are open
    unclaimed: list[Unclaimed] = field(default_factory=list)
    outputs: dict[str, str] = field(default_factory=dict)  # Markdown, of code that a tutor marks

    def to_json(self) -> str:
        fields = vars(self).copy()
        fields["outcomes"] = {
            path: {"finding" if name == "status" else name: v for name, v in vars(one).items()}
            for path, one in fields.pop("cells").items()
        }
        return json.dumps(fields, default=vars)

    @classmethod
    def from_json(cls, text: str) -> "SubmissionResult":
        """The stored names of `cells` and `status` are "outcomes" and "finding"."""
        fields = json.loads(text)
        cells = {
            path: CellResult(CellStatus(one.pop("finding")), **one)
            for path, one in fields.pop("outcomes").items()
        }
        unclaimed = [Unclaimed(**one) for one in fields.pop("unclaimed", [])]
        return cls(cells, unclaimed=unclaimed, **fields)


@dataclass(frozen=True)
class GradedSubmission:
    result: SubmissionResult
    notebooks: dict[str, str]  # the autograded files, by name
    pictures: dict[str, str] = field(default_factory=dict)  # data URLs, by `attachment:HASH`
