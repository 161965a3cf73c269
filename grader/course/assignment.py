"""An assignment as its source notebooks define it: cells, exercises and points."""

from dataclasses import dataclass
from enum import Enum
from functools import cached_property
from pathlib import Path
from typing import Any

from grader.course.names import names_in


class Role(Enum):
    PROSE = "prose"
    LESSON = "lesson"
    INSTALL = "install"
    SETUP = "setup"
    DEMO = "demo"
    ANSWER = "answer"  # code that tests mark
    TEST = "test"
    WRITTEN = "written"  # marked by the tutor


@dataclass(frozen=True)
class Cell:
    id: str
    kind: str  # "code" or "markdown"
    role: Role
    source: str  # with solutions and hidden tests
    released: str  # as students get it
    key: str = ""  # nbgrader's id
    points: float = 0.0
    secret_lines: tuple[range, ...] = ()  # between each pair of nbgrader's delimiters, from 0
    locked: bool = False  # nbgrader would undo a student's changes to it
    task: bool = False  # a written question whose answer goes in new cells below it

    @property
    def secrets(self) -> list[str]:
        """The text of each solution, hidden test or mark scheme in the cell."""
        lines = self.source.split("\n")
        return ["\n".join(lines[region.start : region.stop]) for region in self.secret_lines]

    @cached_property
    def worked(self) -> str:
        """The source without the delimiters."""
        ends = {end for region in self.secret_lines for end in (region.start - 1, region.stop)}
        return "\n".join(line for n, line in enumerate(self.source.split("\n")) if n not in ends)


@dataclass(frozen=True)
class Exercise:
    """A coded exercise with its tests, or a written question."""

    label: str  # "Exercise 3"
    title: str
    question: str
    answer: Cell
    tests: tuple[Cell, ...] = ()
    builds_on: frozenset[str] = frozenset()  # directly or not

    @property
    def key(self) -> str:
        return self.answer.key

    @property
    def written(self) -> bool:
        return self.answer.role is Role.WRITTEN

    @property
    def graded_cells(self) -> tuple[Cell, ...]:
        return (self.answer,) if self.written else self.tests

    @property
    def points(self) -> float:
        return sum(cell.points for cell in self.graded_cells)

    @property
    def heading(self) -> str:
        return ": ".join(filter(None, [self.label, self.title]))

    @property
    def defines(self) -> frozenset[str]:
        return names_in(self.answer.source).binds if self.answer.kind == "code" else frozenset()


@dataclass(frozen=True, eq=False)
class Notebook:
    name: str
    path: Path
    cells: tuple[Cell, ...]
    exercises: tuple[Exercise, ...]
    metadata: dict[str, Any]
    ordinary: bool = False  # its tests share the notebook's variables, as under nbgrader
    earlier_texts: frozenset[str] = frozenset()  # hashes of cells and lines, as once released
    ignored_warnings: str = ""  # nbgrader's pattern for what a test may write to stderr

    @property
    def coded(self) -> list[Exercise]:
        return [exercise for exercise in self.exercises if not exercise.written]


@dataclass(frozen=True)
class Assignment:
    name: str
    notebooks: tuple[Notebook, ...]

    @cached_property
    def exercises(self) -> list[tuple[Notebook, Exercise]]:
        return [(book, exercise) for book in self.notebooks for exercise in book.exercises]

    @cached_property
    def points(self) -> float:
        return sum(exercise.points for _, exercise in self.exercises)


def cell_path(notebook: str, key: str) -> str:
    """What tells a cell from all the others of its assignment."""
    return f"{notebook}/{key}"
