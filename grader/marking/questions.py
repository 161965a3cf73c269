"""The cells that have points, each with what a marker needs to know about it."""

from dataclasses import dataclass
from functools import cached_property

from grader.course.assignment import Assignment, Cell, Exercise, Notebook, cell_path
from grader.marking.guide import Guide, read_guide


@dataclass(frozen=True, eq=False)
class Question:
    """A written question, or one test of a coded exercise."""

    notebook: Notebook
    exercise: Exercise
    graded: Cell

    @cached_property
    def cell(self) -> str:
        """Where its mark is kept."""
        return cell_path(self.notebook.name, self.graded.key)

    @cached_property
    def answer(self) -> str:
        """Where its answer and comment are kept."""
        return cell_path(self.notebook.name, self.exercise.key)

    @property
    def points(self) -> float:
        return self.graded.points

    @property
    def title(self) -> str:
        several = len(self.exercise.graded_cells) > 1
        return f"{self.exercise.heading} ({self.graded.key})" if several else self.exercise.heading

    @cached_property
    def guide(self) -> Guide:
        return read_guide(self.exercise)


def questions_of(assignment: Assignment) -> dict[str, Question]:
    """By cell, in the notebooks' order."""
    found = (
        Question(notebook, exercise, cell)
        for notebook, exercise in assignment.exercises
        for cell in exercise.graded_cells
    )
    return {question.cell: question for question in found}
