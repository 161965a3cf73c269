"""Open zips within limits. Nothing is extracted to disk under a name that the zip chose."""

import io
import zipfile
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import PurePosixPath, PureWindowsPath

from grader.intake.folder import is_clutter
from grader.intake.notebook_file import Unreadable

MAX_FILES = 500  # in all of one student's zips together
MAX_MB = 200  # likewise, unpacked
MAX_DEPTH = 3
DAMAGE = (zipfile.BadZipFile, EOFError, OSError, RuntimeError, ValueError)


@dataclass
class Unpacked:
    """What one student's zips have given so far, so that nesting cannot multiply the limits."""

    count: int = 0
    size: int = 0


def members(archive: zipfile.ZipFile, max_files: int, max_mb: int) -> list[zipfile.ZipInfo]:
    """The files worth reading. Refuses the whole zip, from its index alone, if it is unsafe."""
    entries = [entry for entry in archive.infolist() if not entry.is_dir()]
    for path in (PureWindowsPath(entry.filename) for entry in entries):
        if path.anchor or ".." in path.parts:
            raise Unreadable(f"holds a path that leads outside it: {path.as_posix()}")
    entries = [e for e in entries if not any(map(is_clutter, PureWindowsPath(e.filename).parts))]
    if len(entries) > max_files:
        raise Unreadable(f"holds more than the limit of {max_files} files")
    if sum(entry.file_size for entry in entries) > max_mb * 2**20:
        raise Unreadable(f"unpacks to more than the limit of {max_mb} MB")
    return entries


def read_member(archive: zipfile.ZipFile, member: zipfile.ZipInfo) -> bytes:
    """Raises Unreadable, whichever of zip's compression methods has failed."""
    try:
        with archive.open(member) as file:
            return file.read(member.file_size + 1)  # bounded, in case the index understates it
    except Exception as error:
        raise Unreadable("is a damaged or locked zip") from error


def unpack(files: Iterable[tuple[str, bytes]], refused: list[str]) -> Iterator[tuple[str, bytes]]:
    """The files, each zip replaced by its contents. A bad zip stays, and `refused` says why."""
    return _unpack(files, refused, MAX_DEPTH, Unpacked())


def is_zip(name: str) -> bool:
    return PurePosixPath(name).suffix.lower() == ".zip"


def _unpack(
    files: Iterable[tuple[str, bytes]], refused: list[str], depth: int, so_far: Unpacked
) -> Iterator[tuple[str, bytes]]:
    for name, content in files:
        if not is_zip(name):
            yield name, content
            continue
        try:
            inside = _contents(name, content, depth, so_far)
        except (Unreadable, *DAMAGE) as why:
            cause = why if isinstance(why, Unreadable) else "is a damaged or locked zip"
            refused.append(f"{name} {cause}")
            yield name, content
        else:
            yield from _unpack(inside, refused, depth - 1, so_far)


def _contents(name: str, content: bytes, depth: int, so_far: Unpacked) -> list[tuple[str, bytes]]:
    """One zip's files, in a folder named after it."""
    if not depth:
        raise Unreadable(f"is nested deeper than the limit of {MAX_DEPTH} zips")
    with zipfile.ZipFile(io.BytesIO(content)) as archive:
        listing = members(archive, MAX_FILES, MAX_MB)
        count, size = so_far.count + len(listing), so_far.size + sum(e.file_size for e in listing)
        if count > MAX_FILES or size > MAX_MB * 2**20:
            raise Unreadable(f"takes the work past the limit of {MAX_FILES} files or {MAX_MB} MB")
        so_far.count, so_far.size = count, size
        return [
            (f"{name[:-4]}/{PureWindowsPath(one.filename).as_posix()}", read_member(archive, one))
            for one in listing
        ]
