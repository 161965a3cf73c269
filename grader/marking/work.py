"""One graded submission as markers see it, and what in it is waiting for them."""

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from grader.course.earlier import tidy
from grader.gradebook import doubts
from grader.gradebook.student_record import StudentRecord
from grader.gradebook.submissions import StoredSubmission
from grader.grading.results import SubmissionResult
from grader.marking.questions import Question

UNCLAIMED = "unclaimed"  # stands in for a cell, where a submission's unclaimed work is to be read


class Place(NamedTuple):
    """One thing to mark or settle."""

    submission: str
    cell: str


@dataclass(frozen=True, eq=False)
class Work:
    record: StudentRecord
    stored: StoredSubmission
    result: SubmissionResult
    questions: dict[str, Question]
    seen: bool  # whether a marker has read its unclaimed work

    @property
    def alias(self) -> str:
        """What stands for the student while names are hidden."""
        return f"Submission {self.stored.id[:5]}"

    @property
    def cells(self) -> list[str]:
        """All that a marker can look at."""
        return [UNCLAIMED] * bool(self.result.unclaimed) + list(self.questions)

    def text(self, question: Question) -> str:
        """All that a marker judges, so equal for answers that can be marked together."""
        answer, printed = self.result.answers, self.result.outputs
        return tidy(f"{answer.get(question.answer, '')}\n\n{printed.get(question.answer, '')}")

    def is_open(self, cell: str) -> bool:
        return self.record.marks[cell].score is None

    def has_changed(self, cell: str) -> bool:
        """Whether the answer is another than the one that was marked."""
        return bool(doubts.changed_since_marking(self.stored, {cell: self.record.marks[cell]}))

    def is_out_of_range(self, cell: str) -> bool:
        """As when a question's points were lowered after it was marked."""
        mark, points = self.record.marks[cell], self.questions[cell].points
        return bool(doubts.marks_out_of_range({cell: mark}, {cell: points}))

    def cause(self, cell: str) -> str:
        """Why the grader could not give this mark."""
        return self.result.cells[cell].cause if cell in self.result.cells else ""

    def is_written_answer(self, cell: str) -> bool:
        return self.questions[cell].exercise.written and cell in self.result.answers

    @cached_property
    def undecided(self) -> list[str]:
        """The cells whose marks the grader left open, though they are no written answers."""
        cells = filter(self.is_open, self.questions)
        return [cell for cell in cells if not self.is_written_answer(cell)]

    @cached_property
    def attention(self) -> list[str]:
        """The cells that need attention. Whoever settles one is shown the unclaimed work too."""
        cells = list(filter(self._needs_attention, self.questions))
        unread = self.result.unclaimed and not self.seen and not self.undecided
        return [UNCLAIMED, *cells] if unread else cells

    def _needs_attention(self, cell: str) -> bool:
        if self.is_open(cell) and (cell in self.undecided or self.cause(cell)):
            return True
        return self.has_changed(cell) or self.is_out_of_range(cell)
