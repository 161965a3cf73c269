"""Swap the versions of a student's folder, so that a kill at any step loses none of them.

A version is written under a hidden name, and renamed once it is whole. Each later step is a
rename too, and `finish` carries on from whichever was the last.
"""

import shutil
from collections.abc import Mapping
from pathlib import Path

from grader.course.settings import Course

REPLACED = "replaced"


def earlier_versions(course: Course, folder: Path) -> list[Path]:
    """Those that gave way, in the order in which they did."""
    found = [path for path in _shelf(course, folder).glob("*") if path.name.isdecimal()]
    return sorted(found, key=lambda path: int(path.name))


def next_version(course: Course, folder: Path) -> Path:
    """Where the next version that gives way will go."""
    earlier = earlier_versions(course, folder)
    return _shelf(course, folder) / str(int(earlier[-1].name) + 1 if earlier else 1)


def put_in_place(course: Course, folder: Path, contents: Mapping[str, bytes]) -> None:
    """Make these the folder's files. What was there becomes an earlier version."""
    _write(folder, contents).rename(_hidden(folder, "incoming"))
    finish(course, folder)


def put_aside(course: Course, folder: Path, contents: Mapping[str, bytes]) -> None:
    """Keep these files as an earlier version."""
    _write(folder, contents).rename(_hidden(folder, "outgoing"))
    finish(course, folder)


def finish(course: Course, folder: Path) -> None:
    incoming, outgoing = _hidden(folder, "incoming"), _hidden(folder, "outgoing")
    if incoming.exists():
        if folder.exists():
            folder.rename(outgoing)
        incoming.rename(folder)
    if outgoing.exists():
        _shelf(course, folder).mkdir(parents=True, exist_ok=True)
        shutil.move(outgoing, next_version(course, folder))


def finish_interrupted(course: Course, assignment: str) -> None:
    for student in course.folder("submitted").glob("[!.]*"):
        finish(course, student / assignment)


def _write(folder: Path, contents: Mapping[str, bytes]) -> Path:
    partial = _hidden(folder, "partial")
    shutil.rmtree(partial, ignore_errors=True)
    for parent in {(partial / name).parent for name in contents}:
        parent.mkdir(parents=True, exist_ok=True)
    for name, content in contents.items():
        (partial / name).write_bytes(content)
    return partial


def _hidden(folder: Path, step: str) -> Path:
    return folder.with_name(f".{folder.name}.{step}")


def _shelf(course: Course, folder: Path) -> Path:
    return course.root / REPLACED / folder.parent.name / folder.name
