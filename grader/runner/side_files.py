"""The files that lie beside a notebook while it runs: the assignment's, and the student's own."""

import os
import shutil
from collections.abc import Mapping
from contextlib import suppress
from functools import cache
from pathlib import Path

from grader.runner import limits

# Larger sets of files are linked, not copied: they can be read, but not changed.
COPIED_FILES, COPIED_MB = 100, 8


def furnish(scratch: str, assignments: str, students: Mapping[str, bytes]) -> list[str]:
    """Fill a scratch folder. Returns the names under which the assignment's files import."""
    for name, content in students.items():
        with suppress(OSError):  # two names may clash
            path = Path(scratch, name)
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(content)
    if not assignments:
        return []
    _merge(Path(assignments), Path(scratch), _is_small(assignments))
    modules = [*Path(assignments).glob("*.py"), *Path(assignments).glob("*/*.py")]
    return sorted({Path(path.relative_to(assignments).parts[0]).stem for path in modules})


def _merge(source: Path, target: Path, copy: bool) -> None:
    """What the student has put in `target` stays."""
    for entry in source.iterdir():
        place = target / entry.name
        if entry.is_dir() and (place.is_dir() or (copy and not place.exists())):
            place.mkdir(exist_ok=True)
            _merge(entry, place, copy)
        elif not place.exists():
            shutil.copyfile(entry, place) if copy else os.symlink(entry, place)


@cache
def _is_small(folder: str) -> bool:
    sizes = [path.stat().st_size for path in Path(folder).rglob("*")]
    return len(sizes) <= COPIED_FILES and sum(sizes) <= COPIED_MB * limits.MB
