"""One student's folder under `submitted/`."""

import hashlib
import json
import os
from dataclasses import asdict, dataclass, field
from datetime import datetime, tzinfo
from pathlib import Path

from grader.course.dates import START_OF_DAY, as_utc, read_time
from grader.course.settings import Course
from grader.hashes import hash_bytes, hash_values

TIMESTAMP = "timestamp.txt"  # nbgrader's
RECEIPT = ".collected.json"


@dataclass(frozen=True)
class Receipt:
    """What `course collect` learnt from the LMS, beyond the files and their time."""

    flagged_late: bool = False
    notes: list[str] = field(default_factory=list)
    not_before: str = ""  # the time of an earlier attempt, if this one came without any

    def to_json(self) -> str:
        return json.dumps(asdict(self))


@dataclass(frozen=True)
class FolderState:
    """A submission's files as they were just before grading."""

    student: str
    folder: Path
    signature: str
    content: str

    @classmethod
    def of(cls, folder: Path) -> "FolderState":
        return cls(folder.parent.name, folder, signature(folder), content_hash(folder))


def submitted(course: Course, assignment: str, only: str | None = None) -> dict[str, Path]:
    """Each student's folder, or `only` one's, by their id."""
    root = course.folder("submitted")
    students = [only] if only else sorted(os.listdir(root)) if root.is_dir() else []
    folders = {name: root / name / assignment for name in students if not name.startswith(".")}
    return {student: folder for student, folder in folders.items() if folder.is_dir()}


def is_clutter(name: str) -> bool:
    """Whether a file or folder was made by an editor or an operating system."""
    return name.startswith(".") or name in ("__MACOSX", "__pycache__", "Thumbs.db", "desktop.ini")


def work_files(folder: Path) -> dict[str, Path]:
    """The student's files by relative name. Links are left out: one could lead to the solutions."""
    found = {}
    for parent, folders, names in os.walk(folder):
        folders[:] = [name for name in folders if not is_clutter(name)]
        for path in (Path(parent, name) for name in names if not is_clutter(name)):
            if path.is_file() and not path.is_symlink():
                found[str(path)[len(str(folder)) + 1 :].replace(os.sep, "/")] = path
    found.pop(TIMESTAMP, None)
    return dict(sorted(found.items()))


def signature(folder: Path) -> str:
    """Changes whenever a file is touched, and is quick to find."""
    paths = [*work_files(folder).values(), *filter(Path.exists, [folder / TIMESTAMP])]
    stats = [(path.name, path.stat()) for path in paths]
    facts = [(name, stat.st_size, stat.st_mtime_ns, stat.st_ctime_ns) for name, stat in stats]
    return hash_values(facts)


def content_hash(folder: Path) -> str:
    def of_file(path: Path) -> bytes:
        with path.open("rb") as file:
            return hashlib.file_digest(file, "sha256").digest()

    return hash_bytes(ascii(n).encode() + of_file(path) for n, path in work_files(folder).items())


def timestamp(folder: Path, zone: tzinfo) -> datetime | None:
    """When the work was handed in, in UTC. Raises ValueError if the file makes no sense."""
    path = folder / TIMESTAMP
    if not path.exists() or not (text := path.read_text(encoding="utf-8-sig").strip()):
        return None
    return as_utc(read_time(text, zone, START_OF_DAY))


def receipt(folder: Path) -> Receipt:
    path = folder / RECEIPT
    return Receipt(**json.loads(path.read_bytes())) if path.exists() else Receipt()
