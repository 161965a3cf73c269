"""A hash of all that can change a submission's marks."""

import json
from functools import cache
from pathlib import Path

from grader.course.assignment import Assignment, Role
from grader.course.settings import Course
from grader.course.sources import side_files
from grader.hashes import hash_files, hash_values
from grader.runner.limits import Limits

GRADER = Path(__file__).parents[1]
WORDING = ("hints", "label", "title")  # of a check


def version(course: Course, assignment: Assignment) -> str:
    """Prose, guides, demos, hints and figures are left out, so correcting them regrades nobody."""
    cells = [
        (book.name, cell.key, cell.points, "" if cell.role is Role.WRITTEN else cell.source)
        for book in assignment.notebooks
        for cell in book.cells
        if cell.role not in (Role.PROSE, Role.INSTALL, Role.DEMO)
    ]
    builds_on = [sorted(exercise.builds_on) for _, exercise in assignment.exercises]
    described = [course.checks_file(book.name) for book in assignment.notebooks]
    checks = [
        {name: value for name, value in exercise.items() if name not in WORDING}
        for path in filter(Path.exists, described)
        for exercise in json.loads(path.read_bytes())["exercises"]
    ]
    limits = [
        (Limits.of(course, book.ordinary), book.ignored_warnings) for book in assignment.notebooks
    ]
    folder = course.folder("source") / assignment.name
    data = [folder / name for name in side_files(course, assignment.name)]
    helpers = [p for p in _code(course.root / "helpers") if p.parent.name != "plots"]
    editable = course.config.Autograde.get("exclude_overwriting", {}).get(assignment.name)
    code = (_grading_code(), hash_files([*helpers, *data]))
    return hash_values((cells, builds_on, checks, limits, editable, code))


@cache
def _grading_code() -> str:
    packages = ("course", "intake", "grading", "runner")
    return hash_files(path for package in packages for path in _code(GRADER / package))


def _code(folder: Path) -> list[Path]:
    return sorted(folder.rglob("*.py"), key=Path.as_posix)
