"""The files of a zip or a folder, listed first and read only when they are asked for."""

import zipfile
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from datetime import datetime
from functools import partial
from pathlib import Path, PureWindowsPath

from grader.errors import CourseError
from grader.intake.archive import DAMAGE, members, read_member
from grader.intake.folder import work_files
from grader.intake.notebook_file import Unreadable

MAX_FILES = 50_000  # in a whole class's zip
MAX_MB = 20_000  # unpacked


@dataclass(frozen=True)
class Entry:
    path: str
    size: int
    date: tuple[int, ...]  # year to second, in an unknown zone: good only for telling old from new
    read: Callable[[], bytes]


@dataclass
class Attempt:
    """What one student handed in at one time."""

    files: list[Entry] = field(default_factory=list)  # under the names that the student gave
    lms_names: list[str] = field(default_factory=list)  # their names in the download
    rank: tuple[int, ...] = ()  # higher for a later attempt in the same system
    time: datetime | None = None
    late: bool = False
    cover: Entry | None = None  # the LMS's receipt, with the student's comments
    version: tuple[int, ...] = ()  # tells attempts apart, even if their files are the same

    def add(self, entry: Entry, own_name: str) -> None:
        self.files.append(replace(entry, path=own_name))
        self.lms_names.append(entry.path)


@contextmanager
def open_download(path: Path) -> Iterator[list[Entry]]:
    if path.is_dir():
        yield [_on_disk(name, file) for name, file in work_files(path).items()]
        return
    if not path.exists():
        raise CourseError(f"There is no file or folder {path}.")
    try:
        archive = zipfile.ZipFile(path)
    except DAMAGE as error:
        raise CourseError(f"{path} is not a folder or a whole zip: {error}.") from error
    with archive:
        try:
            listing = members(archive, MAX_FILES, MAX_MB)
        except Unreadable as why:
            raise CourseError(f"{path} {why}. Nothing was collected.") from why
        if any(member.flag_bits & 1 for member in listing):
            raise CourseError(f"{path} is locked with a password. Unzip it and give the folder.")
        yield [
            Entry(
                PureWindowsPath(member.filename).as_posix(),
                member.file_size,
                member.date_time,
                partial(read_member, archive, member),
            )
            for member in listing
        ]


def _on_disk(name: str, file: Path) -> Entry:
    stat = file.stat()
    date = tuple(datetime.fromtimestamp(stat.st_mtime).timetuple()[:6])
    return Entry(name, stat.st_size, date, file.read_bytes)
