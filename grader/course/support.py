"""What in a source notebook, or in nbgrader's settings, the grader cannot handle."""

import builtins
from collections import Counter
from collections.abc import Iterator
from typing import Any

from grader.course.assignment import Cell, Role
from grader.course.names import names_in
from grader.course.settings import CONFIG, Course

OTHER_LANGUAGES = ("%%bash", "%%sh", "%%script", "%%R", "%%sql")
# Settings that would change nbgrader's marks and that we cannot follow, with their harmless values.
FIXED_SETTINGS: dict[str, list[Any]] = {
    "Autograde.sanitize_preprocessors": [["grader.door.Grade"]],
    "Autograde.autograde_preprocessors": [[]],
    "Autograde.pre_convert_hook": [None, "grader.door.register"],
    "Autograde.post_convert_hook": [None],
    "GenerateAssignment.preprocessors": [],
    "CourseDirectory.directory_structure": ["{nbgrader_step}/{student_id}/{assignment_id}"],
    "CourseDirectory.student_id_exclude": [""],
    "Execute.extra_arguments": [[]],
    "Execute.kernel_name": ["", "python", "python3"],
    "ExecutePreprocessor.kernel_name": ["", "python", "python3"],
}


def unsupported_settings(course: Course) -> Iterator[str]:
    for setting, harmless in FIXED_SETTINGS.items():
        section, name = setting.split(".")
        if name in course.config[section] and course.config[section][name] not in harmless:
            yield f"{CONFIG}: `course` cannot follow c.{setting}. Remove it, or use nbgrader itself"
    if (course.root / (course.config.CourseDirectory.get("root") or "")).resolve() != course.root:
        yield f"{CONFIG}: c.CourseDirectory.root is another folder. Work there, or remove it"


def unsupported(metadata: dict[str, Any], cells: tuple[Cell, ...], ordinary: bool) -> list[str]:
    """Every fault at once, each with its cell's number."""
    faults, defined = [], set(dir(builtins))
    language = metadata.get("kernelspec", {}).get("language") or "python"
    if language.lower() not in ("python", "python3"):
        faults.append(f"its kernel is for {language}, and only Python can be graded")
    keys = Counter(cell.key for cell in cells)
    for number, cell in enumerate(cells, start=1):
        faults += [f"cell {number}: {fault}" for fault in _faults(cell, keys)]
        if cell.role is Role.ANSWER:
            defined |= names_in(cell.source).binds
        elif cell.role is Role.TEST and not ordinary:
            faults += [f"cell {number}: {fault}" for fault in _borrowed(cell, defined)]
    return faults


def _faults(cell: Cell, keys: Counter[str]) -> Iterator[str]:
    if cell.role in (Role.ANSWER, Role.TEST, Role.WRITTEN) and not cell.key:
        yield "it has no nbgrader id"
    if cell.key and keys[cell.key] > 1:
        yield f"another cell has the id {cell.key} too"
    if cell.role is Role.TEST and cell.kind != "code":
        yield "a test has to be a code cell"
    first_word = "".join(cell.source.split(maxsplit=1)[:1])
    if cell.role in (Role.ANSWER, Role.TEST) and first_word in OTHER_LANGUAGES:
        yield f"{first_word} needs another program, which the sandbox does not start"
    if cell.role is Role.TEST and any(line.lstrip()[:1] == "!" for line in _commands(cell)):
        yield "a test runs a shell command, which the sandbox does not start"


def _commands(cell: Cell) -> list[str]:
    return [line for line in cell.source.splitlines() if "!=" not in line and "pip " not in line]


def _borrowed(test: Cell, defined: set[str]) -> Iterator[str]:
    """A name that a test took from the student's notebook would let the student forge a mark."""
    names = names_in(test.source)
    if foreign := sorted(names.uses - names.binds - defined):
        yield (
            f"the test {test.key} uses {', '.join(foreign)}, which no answer cell defines. "
            "A test imports or makes everything else that it needs."
        )
