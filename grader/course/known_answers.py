"""The catalogue in tests/answers/: each exercise's examples, hints, right and wrong answers."""

import tomllib
from pathlib import Path
from typing import Any

from grader.course.settings import Course
from grader.errors import CourseError


def answers_folder(course: Course, notebook_path: Path) -> Path:
    return course.root / "tests" / "answers" / notebook_path.parent.name


def known_answers(course: Course, notebook_path: Path, key: str) -> dict[str, Any]:
    """An exercise's entry in the catalogue, which is empty if it has none."""
    path = answers_folder(course, notebook_path) / f"{key}.toml"
    try:
        return tomllib.loads(path.read_text(encoding="utf-8")) if path.exists() else {}
    except tomllib.TOMLDecodeError as error:
        raise CourseError(f"{path.relative_to(course.root)}: {error}") from error
