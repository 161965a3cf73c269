"""Read the notebooks in source/ as assignments."""

import json
import re
from collections import Counter
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import replace
from fnmatch import fnmatch
from pathlib import Path
from typing import Any

from grader.course.assignment import Assignment, Cell, Exercise, Notebook, Role
from grader.course.earlier import earlier_texts
from grader.course.known_answers import known_answers
from grader.course.settings import Course
from grader.course.stripping import stripped
from grader.course.support import unsupported, unsupported_settings
from grader.errors import CourseError

NBGRADER_IGNORES = (".ipynb_checkpoints", "*.pyc", "__pycache__", "feedback")
CHECK = re.compile(r"""\bhelpers\.check\(\s*["']([^"']+)""")
HEADING = re.compile(r"^#+ +((?:Exercise|Question) [\d.]*\d)[:.]? *(.*)$", re.MULTILINE)
ANY_HEADING = re.compile(r"^#+ +(.*\S)", re.MULTILINE)


def load(course: Course, name: str) -> Assignment:
    name = Path(name).name  # a shell completes it to source/NAME/
    if name not in course.assignments:
        known = ", ".join(course.assignments)
        raise CourseError(f"There is no assignment {name!r}. The assignments are: {known}.")
    paths = sorted((course.folder("source") / name).glob("*.ipynb"))
    notebooks, faults = _load_each(course, paths)
    if faults := [*unsupported_settings(course), *faults]:
        raise CourseError("\n".join([f"{name} cannot be used as it is.", *faults]))
    return Assignment(name, tuple(notebooks))


def select(course: Course, names: Iterable[str] = ()) -> list[Notebook]:
    """The source notebooks with these names or in these assignments; all, if none is named."""
    paths = sorted(course.folder("source").glob("[!.]*/*.ipynb"))
    wanted = set(names)
    if unknown := wanted - {name for path in paths for name in (path.stem, path.parent.name)}:
        known = ", ".join(path.stem for path in paths)
        raise CourseError(f"There is no notebook {min(unknown)!r}. The notebooks are: {known}.")
    chosen = [path for path in paths if not wanted or wanted & {path.stem, path.parent.name}]
    notebooks, faults = _load_each(course, chosen)
    if faults:
        raise CourseError("\n".join(faults))
    return notebooks


def _load_each(course: Course, paths: list[Path]) -> tuple[list[Notebook], list[str]]:
    notebooks, faults = [], []
    for path in paths:
        try:
            notebooks.append(load_notebook(course, path))
        except CourseError as error:
            faults.append(str(error))
    return notebooks, faults


def notebooks_besides(course: Course, name: str) -> list[Notebook]:
    """The notebooks of the course's other assignments, but for drafts that cannot be read yet."""
    found = []
    for path in sorted(course.folder("source").glob("[!.]*/*.ipynb")):
        with suppress(CourseError):
            found += [load_notebook(course, path)] if path.parent.name != name else []
    return found


def side_files(course: Course, name: str) -> list[str]:
    """The paths, within its folder, of an assignment's data, pictures and modules."""
    folder = course.folder("source") / name
    ignored = course.config.CourseDirectory.get("ignore", NBGRADER_IGNORES)
    paths = (path.relative_to(folder) for path in sorted(folder.rglob("*")) if path.is_file())
    return [
        path.as_posix()
        for path in paths
        if path.suffix != ".ipynb"
        and not any(fnmatch(part, pattern) for part in path.parts for pattern in ignored)
    ]


def load_notebook(course: Course, path: Path) -> Notebook:
    where = f"{course.folder('source').name}/{path.parent.name}/{path.name}"
    try:
        document = stripped(course, path)
    except ValueError as error:
        raise CourseError(f"{where}: {error}") from error
    cells = tuple(_cell(index, raw) for index, raw in enumerate(document["cells"]))
    ordinary = _is_ordinary(cells)
    if faults := unsupported(document["metadata"], cells, ordinary):
        raise CourseError("\n".join(f"{where}: {fault}" for fault in faults))
    exercises = _exercises(course, path, cells, ordinary)
    earlier, ignoring = earlier_texts(course, path), course.config.IgnorePattern
    ignored = ignoring.get("pattern", "") if ignoring.get("enabled") else ""
    metadata = document["metadata"]
    return Notebook(path.stem, path, cells, exercises, metadata, ordinary, earlier, ignored)


def graded_keys(path: Path) -> list[str]:
    """The nbgrader ids of a notebook's answer and test cells."""
    return [key for raw in json.loads(path.read_bytes())["cells"] if (key := _key(raw))]


def _is_ordinary(cells: tuple[Cell, ...]) -> bool:
    """The course's own kind starts our helpers, or checks an answer with them."""
    keys = {cell.key for cell in cells if cell.role is Role.ANSWER}
    return not any(
        (cell.role is Role.SETUP and "helpers.start()" in cell.source)
        or (cell.role is Role.TEST and keys.intersection(CHECK.findall(cell.source)))
        for cell in cells
    )


def _cell(index: int, raw: dict[str, Any]) -> Cell:
    grading, role = raw["metadata"].get("nbgrader", {}), _role(raw)
    return Cell(
        id=raw.get("id", f"source-{index}"),
        kind="code" if raw["cell_type"] == "code" else "markdown",
        role=role,
        source=raw["source"],
        released=raw["released"],
        key=_key(raw),
        points=float(grading.get("points") or 0) if role in (Role.TEST, Role.WRITTEN) else 0.0,
        secret_lines=tuple(range(*region) for region in raw["secret_lines"]),
        locked=not grading.get("solution") and bool(grading.get("locked") or grading.get("grade")),
        task=role is Role.WRITTEN and not grading.get("solution"),
    )


def _key(raw: dict[str, Any]) -> str:
    graded = _role(raw) in (Role.ANSWER, Role.TEST, Role.WRITTEN)
    return raw["metadata"]["nbgrader"].get("grade_id", "") if graded else ""


def _role(raw: dict[str, Any]) -> Role:
    grading, is_code = raw["metadata"].get("nbgrader", {}), raw["cell_type"] == "code"
    if grading.get("solution"):
        return Role.WRITTEN if grading.get("grade") else Role.ANSWER
    if grading.get("grade") or grading.get("task"):
        return Role.WRITTEN if grading.get("task") else Role.TEST
    if not is_code:
        return Role.PROSE
    tags = raw["metadata"].get("tags", [])
    return next((r for r in (Role.INSTALL, Role.SETUP, Role.DEMO) if r.value in tags), Role.LESSON)


def _exercises(
    course: Course, path: Path, cells: tuple[Cell, ...], ordinary: bool
) -> tuple[Exercise, ...]:
    """A test belongs to the answer above it. Where there is none, it is an exercise by itself."""
    found: dict[str, Exercise] = {}
    prose, coded = "", ""
    for cell in cells:
        if cell.role is Role.PROSE:
            prose = cell.released
        elif cell.role is Role.TEST and coded:
            found[coded] = replace(found[coded], tests=(*found[coded].tests, cell))
        elif cell.role is Role.TEST:
            found[cell.key] = replace(_exercise(cell, prose), tests=(cell,))
        elif cell.key:
            builds_on = _builds_on(course, path, cell.key, found)
            found[cell.key] = replace(_exercise(cell, prose), builds_on=builds_on)
            ends_the_last = cell.role is Role.ANSWER or (ordinary and cell.kind == "code")
            coded = (cell.key if cell.role is Role.ANSWER else "") if ends_the_last else coded
    labels = Counter(one.label for one in found.values())
    return tuple(
        replace(one, title=one.title or one.key) if labels[one.label] > 1 else one
        for one in found.values()
    )


def _exercise(answer: Cell, prose: str) -> Exercise:
    text = answer.released if answer.task and answer.kind != "code" else prose
    if heading := HEADING.search(text):
        return Exercise(heading[1], heading[2], text[heading.end() :].strip(), answer)
    titles = ANY_HEADING.findall(text)
    return Exercise(titles[-1] if titles else answer.key, "", text, answer)


def _builds_on(
    course: Course, path: Path, key: str, earlier: dict[str, Exercise]
) -> frozenset[str]:
    direct = known_answers(course, path, key).get("builds_on", [])
    if unknown := [other for other in direct if other not in earlier]:
        raise CourseError(f"{key} builds on {unknown[0]}, which does not come earlier.")
    return frozenset(direct).union(*(earlier[other].builds_on for other in direct))
