"""What earlier releases of a notebook said, so that their text is not taken for a student's.

`course build` keeps, beside the known answers, a hash of each cell and line that it retires.
"""

import json
import re
from collections.abc import Iterable
from functools import lru_cache
from pathlib import Path

from grader.course.known_answers import answers_folder
from grader.course.settings import Course
from grader.hashes import hash_values

ADDRESS = re.compile(r"(?<=github)(\.com)?/[\w.-]+/[\w.-]+")  # `course publish` fills it in


@lru_cache(maxsize=1024)
def tidy(source: str) -> str:
    """Editors add and strip white space at the ends of lines."""
    return "\n".join(line.rstrip() for line in source.strip().splitlines())


@lru_cache(maxsize=1024)
def cell_hash(source: str) -> str:
    return hash_values(ADDRESS.sub("", tidy(source)))[:12]


def line_hash(line: str) -> str:
    return hash_values(re.findall(r"\w+", ADDRESS.sub("", line)))[:12]


def hashes_of(sources: Iterable[str]) -> set[str]:
    return {h for text in sources for h in (cell_hash(text), *map(line_hash, text.splitlines()))}


def earlier_texts(course: Course, source: Path) -> frozenset[str]:
    """Those that were retired, and those in release/, which may be older than the source."""
    released = course.folder("release") / source.parent.name / source.name
    in_release = _hashes_in(released.read_bytes()) if released.exists() else set()
    return frozenset(_retired(course, source) | in_release)


def retired_by(course: Course, source: Path, release: bytes) -> dict[Path, str]:
    """The record as it has to be once `release` is the notebook's released file."""
    gone = earlier_texts(course, source) - _hashes_in(release)
    return {_record(course, source): "".join(f"{one}\n" for one in sorted(gone))} if gone else {}


def _record(course: Course, source: Path) -> Path:
    return answers_folder(course, source) / f"{source.stem}.retired"


def _retired(course: Course, source: Path) -> set[str]:
    path = _record(course, source)
    return set(path.read_text(encoding="utf-8").split()) if path.exists() else set()


@lru_cache(maxsize=16)
def _hashes_in(notebook: bytes) -> set[str]:
    try:
        return hashes_of("".join(cell["source"]) for cell in json.loads(notebook)["cells"])
    except (ValueError, KeyError):  # it is generated, and about to be made anew
        return set()
