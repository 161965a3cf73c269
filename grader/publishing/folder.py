"""Update the published folder, touching only files that are still as `course publish` left them."""

import json
from collections.abc import Mapping
from dataclasses import asdict, dataclass, field, replace
from pathlib import Path

from grader import files
from grader.errors import CourseError
from grader.hashes import hash_files

MANIFEST = ".published.json"


@dataclass(frozen=True)
class Manifest:
    """What a folder remembers. It is public, so it names nothing that is not published."""

    repo: str = ""
    only: list[str] | None = None  # None for every assignment
    solutions: list[str] = field(default_factory=list)
    site: str = ""  # the hash of what the website was made from
    hashes: dict[str, str] = field(default_factory=dict)  # by path within the folder


def read_manifest(folder: Path) -> Manifest:
    path = folder / MANIFEST
    if not path.exists():
        return Manifest()
    try:
        fields = json.loads(path.read_bytes())
        return Manifest(
            repo=str(fields["repo"]),
            only=None if fields.get("only") is None else list(map(str, fields["only"])),
            solutions=list(map(str, fields.get("solutions", []))),
            site=str(fields.get("site", "")),
            hashes=dict(fields["hashes"].items()),
        )
    except (ValueError, KeyError, TypeError, AttributeError) as error:
        raise CourseError(
            f"{path} is damaged. Restore it with git, or publish to an empty folder."
        ) from error


def as_published(folder: Path, part: str) -> dict[str, bytes]:
    """The published files in this subfolder. None of them, if one is missing or was changed."""
    hashes = read_manifest(folder).hashes
    paths = {name: folder / name for name in hashes if name.startswith(f"{part}/")}
    if all(path.is_file() and hash_files([path]) == hashes[name] for name, path in paths.items()):
        return {name: path.read_bytes() for name, path in paths.items()}
    return {}


def update(folder: Path, manifest: Manifest, contents: Mapping[str, bytes]) -> list[str]:
    """Returns the files that were written or removed. If one is in the way, nothing is."""
    folder = folder.resolve()
    before = read_manifest(folder).hashes
    obstacles = {_obstacle(folder, MANIFEST)} | {
        _obstacle(folder, name) or _foreign(folder, name, before.get(name), contents.get(name))
        for name in before.keys() | contents.keys()
    }
    if listing := "".join(f"\n  {one}" for one in sorted(obstacles) if one):
        raise CourseError(
            f"nothing was published. Move these out of {folder}, and make any edits in the "
            f"course itself:{listing}"
        )
    changed = [name for name, content in contents.items() if files.write(folder / name, content)]
    for name in sorted(before.keys() - contents.keys()):
        if (folder / name).exists():
            (folder / name).unlink()
            changed.append(name)
        _remove_if_empty(folder, Path(name).parent)
    # Written last. After an interruption each file has its old hash or its new content.
    hashes = {name: hash_files([folder / name]) for name in contents}
    files.write(folder / MANIFEST, files.as_json(asdict(replace(manifest, hashes=hashes))))
    return changed


def _remove_if_empty(folder: Path, inside: Path) -> None:
    for path in (folder / step for step in [inside, *inside.parents][:-1]):
        if path.is_dir() and not any(path.iterdir()):
            path.rmdir()


def _obstacle(folder: Path, name: str) -> str:
    """The folder is a public repository, so neither its links nor its manifest are trusted."""
    relative = Path(name)
    if relative.anchor or {"..", ".git"} & set(relative.parts):
        return f"{MANIFEST} lists {name!r}, which `course publish` cannot have written"
    draft = relative.parent / f".{relative.name}.partial"  # where `files.write` begins
    for step in [relative, draft, *relative.parents]:
        path = folder / step
        if path.is_symlink():
            return f"{step} is a link"
        if path.exists() and path.is_dir() != (step in relative.parents):
            return f"{step} is in the way"
    return ""


def _foreign(folder: Path, name: str, written: str | None, wanted: bytes | None) -> str:
    path = folder / name
    if not path.exists() or path.read_bytes() == wanted or hash_files([path]) == written:
        return ""
    why = "was edited since it was published" if written else "was not written by `course publish`"
    return f"{name} {why}"
