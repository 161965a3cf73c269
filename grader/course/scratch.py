"""A scratch copy of a course, without its students or marks."""

import shutil
from pathlib import Path

from grader.course.settings import CONFIG, Course


def scratch_copy(course: Course, target: Path) -> Course:
    """It has nbgrader's usual folders and a gradebook of its own, wherever the real ones lie."""
    parts = {"source": course.folder("source"), "release": course.folder("release")}
    parts |= {name: course.root / name for name in ("helpers", "tests/answers")}
    for name, folder in parts.items():
        if folder.is_dir():
            shutil.copytree(folder, target / name, ignore=shutil.ignore_patterns(".*"))
    original = course.root / CONFIG
    settings = original.read_text(encoding="utf-8") if original.exists() else ""
    (target / CONFIG).write_text(f'{settings}\nc.pop("CourseDirectory", None)\n', encoding="utf-8")
    return Course.at(target)
