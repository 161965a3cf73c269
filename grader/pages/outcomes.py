"""What became of each exercise in one student's work, as feedback and the report tell it."""

import sqlite3
from collections.abc import Mapping
from dataclasses import dataclass

from grader.course.assignment import Assignment, Exercise, Notebook, cell_path
from grader.gradebook.decisions import Decision, rubric_decisions
from grader.gradebook.rubrics import Item
from grader.gradebook.student_record import StudentRecord
from grader.grading.disclosure import FOR_THE_TUTOR
from grader.grading.results import SubmissionResult


@dataclass(frozen=True)
class Outcome:
    """It holds only what the student may see."""

    notebook: Notebook
    exercise: Exercise
    score: float | None  # without extra credit; None while it is open
    extra_credit: float
    answer: str | None
    outputs: str
    diagnoses: list[str]
    overridden: float | None  # what the tests gave, if a tutor gave another mark
    ticked: list[Item]
    missed: list[Item]
    adjustment: float
    comment: str

    @property
    def path(self) -> str:
        return cell_path(self.notebook.name, self.exercise.key)

    @property
    def lost(self) -> float:
        return 0.0 if self.score is None else max(round(self.exercise.points - self.score, 6), 0.0)

    @property
    def against(self) -> list[Item]:
        """The ticked items that earn nothing, or take points away."""
        return [item for item in self.ticked if item.points <= 0]


def outcomes(
    db: sqlite3.Connection,
    assignment: Assignment,
    rubrics: Mapping[str, list[Item]],
    record: StudentRecord,
) -> list[Outcome]:
    """None for a student whose work has not been graded."""
    if not (record.submission and record.result):
        return []
    decisions = rubric_decisions(db, record.submission.id, record.marks)
    return [
        _outcome(notebook, exercise, record, record.result, decisions, rubrics)
        for notebook, exercise in assignment.exercises
    ]


def _outcome(
    notebook: Notebook,
    exercise: Exercise,
    record: StudentRecord,
    result: SubmissionResult,
    decisions: Mapping[str, Decision],
    rubrics: Mapping[str, list[Item]],
) -> Outcome:
    path = cell_path(notebook.name, exercise.key)
    cells = [cell_path(notebook.name, cell.key) for cell in exercise.graded_cells]
    marks = [record.marks[cell] for cell in cells]
    extra = sum(mark.extra_credit or 0.0 for mark in marks)
    total = record.score(notebook, exercise)
    score = None if total is None else round(total - extra, 6)
    automatic = [mark.automatic for mark in marks if mark.automatic is not None]
    by_tests = sum(automatic) if exercise.tests and len(automatic) == len(marks) else None
    by_ticks = [(rubrics.get(c, []), decisions[c]) for c in cells if c in decisions]
    by_ticks = [(rubric, decision) for rubric, decision in by_ticks if _went_by_rubric(decision)]
    items = [(item, item.id in one.items) for rubric, one in by_ticks for item in rubric]
    explained = path in result.answers and (score or 0) < exercise.points
    said = (result.cells[cell].diagnosis for cell in cells if cell in result.cells)
    needless = ("", "Not attempted.", FOR_THE_TUTOR if score is not None else "")
    return Outcome(
        notebook,
        exercise,
        score,
        extra,
        result.answers.get(path),
        result.outputs.get(path, ""),
        diagnoses=[text for text in dict.fromkeys(said) if text not in needless],
        overridden=by_tests if by_tests is not None and round(by_tests, 6) != score else None,
        ticked=[item for item, ticked in items if ticked],
        missed=[
            i for i, ticked in items if explained and not ticked and i.in_guide and i.points > 0
        ],
        adjustment=sum(decision.adjustment for _, decision in by_ticks),
        comment=record.comments.get(path, ""),
    )


def _went_by_rubric(decision: Decision) -> bool:
    """A mark that was only typed says nothing of which items were met, unless it is 0."""
    return bool(decision.items) or decision.score == 0
