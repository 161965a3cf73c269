"""The catalogue in tests/answers/: each exercise's examples, hints, right and wrong answers.

An exercise has a table in ASSIGNMENT.toml, or a file of its own, ASSIGNMENT/EXERCISE.toml.
"""

import tomllib
from pathlib import Path
from typing import Any

from grader.course.settings import Course
from grader.errors import CourseError


def answers_folder(course: Course, notebook_path: Path) -> Path:
    return course.root / "tests" / "answers" / notebook_path.parent.name


def assignments_file(course: Course, notebook_path: Path) -> Path:
    folder = answers_folder(course, notebook_path)
    return folder.with_name(f"{folder.name}.toml")


def known_answers(course: Course, notebook_path: Path, key: str) -> dict[str, Any]:
    """An exercise's entry in the catalogue, which is empty if it has none."""
    own = answers_folder(course, notebook_path) / f"{key}.toml"
    shared = assignments_file(course, notebook_path)
    table = read_tables(course, shared).get(key)
    if table is None:
        return read_tables(course, own)
    if own.exists() or not isinstance(table, dict):
        fault = "has a file of its own too" if own.exists() else f"must be a table, [{key}]"
        raise CourseError(f"{shared.relative_to(course.root)}: {key} {fault}.")
    return table


def read_tables(course: Course, path: Path) -> dict[str, Any]:
    try:
        return tomllib.loads(path.read_text(encoding="utf-8-sig")) if path.exists() else {}
    except tomllib.TOMLDecodeError as error:
        raise CourseError(f"{path.relative_to(course.root)}: {error}") from error
