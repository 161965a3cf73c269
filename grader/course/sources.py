"""Read the notebooks in source/ as assignments."""

import builtins
import json
import re
from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path
from typing import Any

from grader.course.assignment import Assignment, Cell, Exercise, Notebook, Role
from grader.course.known_answers import known_answers
from grader.course.names import names_in
from grader.course.settings import Course
from grader.course.stripping import stripped
from grader.errors import CourseError

HEADING = re.compile(r"^#+ +((?:Exercise|Question) [\d.]*\d)[:.]? *(.*)$", re.MULTILINE)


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
        document = stripped(course, path)
        cells = tuple(_cell(index, raw) for index, raw in enumerate(document["cells"]))
        exercises = _exercises(course, path, cells)
    except (ValueError, KeyError) as error:
        raise CourseError(f"{path.relative_to(course.root)}: {error}") from error
    return Notebook(path.stem, path, cells, exercises, document["metadata"])


def graded_keys(path: Path) -> list[str]:
    """The nbgrader ids of a notebook's answer and test cells."""
    return [key for raw in json.loads(path.read_bytes())["cells"] if (key := _key(raw))]


def _cell(index: int, raw: dict[str, Any]) -> Cell:
    return Cell(
        id=raw.get("id", f"cell-{index}"),
        kind=raw["cell_type"],
        role=_role(raw),
        source=raw["source"],
        released=raw["released"],
        key=_key(raw),
        points=float(raw["metadata"].get("nbgrader", {}).get("points", 0)),
        secret_lines=tuple(range(*region) for region in raw["secret_lines"]),
    )


def _key(raw: dict[str, Any]) -> str:
    graded = _role(raw) in (Role.ANSWER, Role.TEST, Role.WRITTEN)
    return raw["metadata"]["nbgrader"]["grade_id"] if graded else ""


def _role(raw: dict[str, Any]) -> Role:
    grading = raw["metadata"].get("nbgrader", {})
    if grading.get("task"):
        raise ValueError("task cells show their mark schemes to students; use a written answer")
    if grading.get("solution"):
        return Role.WRITTEN if grading.get("grade") else Role.ANSWER
    if grading.get("grade"):
        return Role.TEST
    if raw["cell_type"] != "code":
        return Role.PROSE
    tags = raw["metadata"].get("tags", [])
    return next((r for r in (Role.INSTALL, Role.SETUP, Role.DEMO) if r.value in tags), Role.LESSON)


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
