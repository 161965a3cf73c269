"""An assignment as its source notebooks define it: cells, exercises and points."""

import builtins
import hashlib
import json
import re
import tomllib
from collections.abc import Iterable
from dataclasses import dataclass, replace
from enum import Enum
from functools import cached_property
from pathlib import Path
from typing import Any

from grader.course import Course
from grader.errors import CourseError
from grader.names import names_in

SOLUTION = re.compile(r"^([ \t]*).*BEGIN SOLUTION.*\n((?:.*\n)*?).*END SOLUTION.*", re.MULTILINE)
HIDDEN = re.compile(r"\n?^.*BEGIN HIDDEN TESTS.*\n(?:.*\n)*?.*END HIDDEN TESTS.*", re.MULTILINE)
HEADING = re.compile(r"^#+ +((?:Exercise|Question) [\d.]*\d)[:.]? *(.*)$", re.MULTILINE)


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
    key: str = ""  # nbgrader's id
    points: float = 0.0

    @cached_property
    def released(self) -> str:
        """The cell as students get it."""
        code = r"\1# YOUR CODE HERE\n\1raise NotImplementedError()"
        stub = code if self.kind == "code" else r"\1YOUR ANSWER HERE"
        text, regions = SOLUTION.subn(stub, self.source)
        if not regions and self.role in (Role.ANSWER, Role.WRITTEN):
            return stub.replace(r"\1", "").replace(r"\n", "\n")
        return HIDDEN.sub("", text)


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
        return names_in(self.answer.source).binds


@dataclass(frozen=True, eq=False)
class Notebook:
    name: str
    path: Path
    cells: tuple[Cell, ...]
    exercises: tuple[Exercise, ...]
    metadata: dict[str, Any]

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


def load(course: Course, name: str) -> Assignment:
    name = Path(name).name  # a shell completes it to source/NAME/
    if name not in course.assignments:
        known = ", ".join(course.assignments)
        raise CourseError(f"There is no assignment {name!r}. The assignments are: {known}.")
    paths = sorted((course.folder("source") / name).glob("*.ipynb"))
    return Assignment(name, tuple(load_notebook(course, path) for path in paths))


def select(course: Course, names: Iterable[str] = ()) -> list[Notebook]:
    """The source notebooks with these names or in these assignments; all, if none is named."""
    paths = sorted(course.folder("source").glob("[!.]*/*.ipynb"))
    wanted = set(names)
    if unknown := wanted - {name for path in paths for name in (path.stem, path.parent.name)}:
        known = ", ".join(path.stem for path in paths)
        raise CourseError(f"There is no notebook {min(unknown)!r}. The notebooks are: {known}.")
    chosen = [path for path in paths if not wanted or wanted & {path.stem, path.parent.name}]
    return [load_notebook(course, path) for path in chosen]


def notebooks_besides(course: Course, name: str) -> list[Notebook]:
    """The notebooks of the course's other assignments."""
    others = course.assignments_besides(name)
    return select(course, others) if others else []


def load_notebook(course: Course, path: Path) -> Notebook:
    try:
        document = json.loads(path.read_bytes())
        cells = tuple(_cell(index, raw) for index, raw in enumerate(document["cells"]))
        exercises = _exercises(course, path, cells)
    except (ValueError, KeyError) as error:
        raise CourseError(f"{path.relative_to(course.root)}: {error}") from error
    return Notebook(path.stem, path, cells, exercises, document["metadata"])


def graded_keys(path: Path) -> list[str]:
    """The nbgrader ids of a notebook's answer and test cells."""
    cells = (_cell(0, raw) for raw in json.loads(path.read_bytes())["cells"])
    return [cell.key for cell in cells if cell.key]


def answers_folder(course: Course, notebook_path: Path) -> Path:
    return course.root / "tests" / "answers" / notebook_path.parent.name


def known_answers(course: Course, notebook_path: Path, key: str) -> dict[str, Any]:
    """An exercise's entry in the catalogue, which is empty if it has none."""
    path = answers_folder(course, notebook_path) / f"{key}.toml"
    try:
        return tomllib.loads(path.read_text(encoding="utf-8")) if path.exists() else {}
    except tomllib.TOMLDecodeError as error:
        raise CourseError(f"{path.relative_to(course.root)}: {error}") from error


def digest(paths: Iterable[Path]) -> str:
    """A hash of the files' contents, whichever line endings git gave them."""
    total = hashlib.sha256()
    for path in paths:
        total.update(path.read_bytes().replace(b"\r\n", b"\n") + b"\0")
    return total.hexdigest()[:20]


def _cell(index: int, raw: dict[str, Any]) -> Cell:
    grading = raw["metadata"].get("nbgrader", {})
    tags = raw["metadata"].get("tags", [])
    if grading.get("task"):
        raise ValueError("task cells show their mark schemes to students; use a written answer")
    if grading.get("solution"):
        role = Role.WRITTEN if grading.get("grade") else Role.ANSWER
    elif grading.get("grade"):
        role = Role.TEST
    elif raw["cell_type"] != "code":
        role = Role.PROSE
    else:
        tagged = [role for role in (Role.INSTALL, Role.SETUP, Role.DEMO) if role.value in tags]
        role = tagged[0] if tagged else Role.LESSON
    graded = role in (Role.ANSWER, Role.TEST, Role.WRITTEN)
    return Cell(
        id=raw.get("id", f"cell-{index}"),
        kind=raw["cell_type"],
        role=role,
        source="".join(raw["source"]),
        key=grading["grade_id"] if graded else "",
        points=float(grading.get("points", 0)),
    )


def _exercises(course: Course, path: Path, cells: tuple[Cell, ...]) -> tuple[Exercise, ...]:
    found: dict[str, Exercise] = {}
    prose, coded = "", ""
    for cell in cells:
        if cell.role is Role.PROSE:
            prose = cell.source
        elif cell.role is Role.TEST:
            if not coded:
                raise ValueError(f"the test {cell.key} comes before any answer cell")
            _require_standalone(cell, found.values())
            found[coded] = replace(found[coded], tests=(*found[coded].tests, cell))
        elif cell.key:
            direct = known_answers(course, path, cell.key).get("builds_on", [])
            if unknown := [key for key in direct if key not in found]:
                raise ValueError(f"{cell.key} builds on {unknown[0]}, which does not come earlier")
            builds_on = frozenset(direct).union(*(found[key].builds_on for key in direct))
            heading = HEADING.search(prose)
            label, title = heading.groups() if heading else (cell.key, "")
            question = prose[heading.end() :].strip() if heading else prose
            found[cell.key] = Exercise(label, title, question, cell, builds_on=builds_on)
            coded = cell.key if cell.role is Role.ANSWER else coded
    return tuple(found.values())


def _require_standalone(test: Cell, earlier: Iterable[Exercise]) -> None:
    """A name that a test took from the student's notebook would let the student forge a mark."""
    names = names_in(test.source)
    allowed = names.binds.union(dir(builtins), *(exercise.defines for exercise in earlier))
    if foreign := sorted(names.uses - allowed):
        raise ValueError(
            f"the test {test.key} uses {foreign[0]}, which no answer cell defines. "
            "A test imports or makes everything else that it needs."
        )
