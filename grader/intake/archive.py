"""Open zips within limits. Nothing is extracted to disk under a name that the zip chose."""

import io
import zipfile
from collections.abc import Iterable, Iterator
from pathlib import PurePosixPath, PureWindowsPath

from grader.intake.folder import is_clutter
from grader.intake.notebook_file import Unreadable

MAX_FILES = 500  # in one student's zip
MAX_MB = 200  # in one student's zip, unpacked
MAX_DEPTH = 3
DAMAGE = (zipfile.BadZipFile, EOFError, OSError, RuntimeError, ValueError)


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


def unpack(
    files: Iterable[tuple[str, bytes]], refused: list[str], depth: int = MAX_DEPTH, mb: int = MAX_MB
) -> Iterator[tuple[str, bytes]]:
    """The files, each zip replaced by its contents. A bad zip stays, and `refused` says why."""
    for name, content in files:
        if PurePosixPath(name).suffix.lower() != ".zip":
            yield name, content
            continue
        try:
            if not depth:
                raise Unreadable(f"is nested deeper than the limit of {MAX_DEPTH} zips")
            with zipfile.ZipFile(io.BytesIO(content)) as archive:
                inside = [
                    (
                        f"{name[:-4]}/{PureWindowsPath(entry.filename).as_posix()}",
                        read_member(archive, entry),
                    )
                    for entry in members(archive, MAX_FILES, mb)
                ]
        except (Unreadable, *DAMAGE) as why:
            cause = why if isinstance(why, Unreadable) else "is a damaged or locked zip"
            refused.append(f"{name} {cause}")
            yield name, content
        else:
            # Zips inside share what is left of the allowance, so nesting cannot multiply it.
            zips = sum(inner.lower().endswith(".zip") for inner, _ in inside)
            yield from unpack(inside, refused, depth - 1, mb // max(zips, 1))
