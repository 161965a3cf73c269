"""Where one student stands in one assignment, as plain data."""

from dataclasses import dataclass, field
from datetime import datetime
from enum import StrEnum
from functools import cached_property

from grader.course.assignment import Exercise, Notebook, cell_path
from grader.gradebook.marks import Mark
from grader.gradebook.submissions import StoredSubmission
from grader.grading.results import SubmissionResult


class Status(StrEnum):
    GRADED = "graded"
    NOT_YET_MARKED = "not yet marked"
    NEEDS_ATTENTION = "needs attention"
    NOT_SUBMITTED = "not submitted"


@dataclass(frozen=True)
class StudentRecord:
    """One student, or one group, on one assignment. The dictionaries are keyed by `cell_path`."""

    student: str
    name: str
    status: Status
    reasons: list[str] = field(default_factory=list)  # why it needs attention
    notes: list[str] = field(default_factory=list)  # what else the tutor should know
    result: SubmissionResult | None = None  # None until the submission is graded
    submission: StoredSubmission | None = None
    marks: dict[str, Mark] = field(default_factory=dict)
    comments: dict[str, str] = field(default_factory=dict)
    days_late: int = 0
    shares_lost: dict[str, float] = field(default_factory=dict)  # to lateness, by notebook
    deadline: datetime | None = None  # with any extension, in UTC
    members: dict[str, str] = field(default_factory=dict)  # a group's: names by id

    @cached_property
    def scores(self) -> dict[str, float | None]:
        """None where the mark is open."""
        return {key: mark.score for key, mark in self.marks.items()}

    @property
    def earned(self) -> float:
        """The marks given so far, before any late penalty."""
        return sum(score or 0.0 for score in self.scores.values())

    @property
    def earned_by_notebook(self) -> dict[str, float]:
        earned: dict[str, float] = {}
        for key, score in self.scores.items():
            notebook = key.partition("/")[0]
            earned[notebook] = earned.get(notebook, 0.0) + (score or 0.0)
        return earned

    @property
    def penalties(self) -> dict[str, float]:
        """What lateness costs in each notebook."""
        earned = self.earned_by_notebook.items()
        return {book: points * self.shares_lost.get(book, 0.0) for book, points in earned}

    @property
    def share_lost(self) -> float:
        """Of all that was earned."""
        shares = set(self.shares_lost.values())
        if len(shares) > 1 and self.earned:
            return sum(self.penalties.values()) / self.earned
        return max(shares, default=0.0)

    @property
    def penalty(self) -> float:
        return round(sum(self.penalties.values()), 2)

    @property
    def total(self) -> float | None:
        """The final mark, if there is one yet."""
        return round(self.earned - self.penalty, 2) if self.status is Status.GRADED else None

    def score(self, notebook: Notebook, exercise: Exercise) -> float | None:
        parts = [self.scores.get(cell_path(notebook.name, c.key)) for c in exercise.graded_cells]
        return None if None in parts else sum(part or 0.0 for part in parts)
