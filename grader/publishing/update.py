"""Fetch the course's corrections and new assignments, and keep your work: `python update.py`.

git merges line by line, which breaks notebooks. This merges them cell by cell, and never changes
a cell that you changed. It needs only Python and git.
"""

import difflib
import hashlib
import json
import os
import subprocess
import sys
from datetime import datetime
from pathlib import Path
from typing import Any

COURSE = "origin/main"
VERSION = "course_version"  # in a notebook's metadata: git's name for what it was last merged with
CONFLICT = b"\n<<<<<<< "
NOTE = (
    "**The course has corrected a cell here that you had changed.** Yours is untouched. In the "
    "course's version, the lines with `-` have gone and those with `+` are new. Delete this note "
    "when you have read it.\n\n`````diff\n{}\n`````"
)
Json = dict[str, Any]


def update() -> None:
    """Bring the repository in the current folder up to date."""
    if not Path(".git").is_dir():
        sys.exit("This folder was not made by `git clone`, so it cannot be updated. See README.md.")
    if any(Path(".git").glob("rebase-*")):
        sys.exit("git is in the middle of a rebase. Run `git rebase --abort`, then this again.")
    before = git("rev-parse", COURSE).decode().strip()
    git("fetch", "--quiet", "origin")
    latest = files_in(COURSE)
    backups = Path(".before-update", f"{datetime.now():%Y-%m-%d-%H%M}-{os.getpid()}")
    changed = [
        name
        for name, versions in history(before).items()
        if update_file(Path(name), versions, latest.get(name), backups)
    ]
    # Commits of your own stay where they are. Without any, git can be told that you are up to date.
    git("reset", "--quiet", "HEAD" if git("rev-list", "HEAD", "--not", COURSE, before) else COURSE)
    if backups.exists():
        print(f"Your files as they were are in {backups}.")
    if "pyproject.toml" in changed:
        print("The course's packages may have changed. Run: pip install --editable .")
    print(
        "Updated. Reopen any open notebook, and restart its kernel." if changed else "Up to date."
    )


def update_file(path: Path, versions: list[str], latest: str | None, backups: Path) -> bool:
    """`versions` are all that the course has published of it. Returns whether anything changed."""
    mine = path.read_bytes() if path.exists() else None
    name = git("hash-object", "--", str(path)).decode().strip() if path.exists() else None
    if name == latest:
        return False
    if mine is None or name in versions:  # nothing of yours is in it
        write(path, read(latest)) if latest else path.unlink()
        if path.suffix == ".ipynb" and path.parts[0] != "docs":
            print(f"{path}: {'new' if mine is None else 'corrected' if latest else 'withdrawn'}")
        return True
    if latest is None:
        return False
    try:
        merged, notes = merge_notebook(your_notebook(path, versions), versions, latest)
    except (
        ValueError,
        LookupError,
        TypeError,
        AttributeError,
    ):  # not one of the course's notebooks
        return put_beside(path, latest)
    if CONFLICT not in mine and merged == json.loads(mine):
        return False
    write(backups / path, mine)
    write(path, (json.dumps(merged, indent=1, sort_keys=True, ensure_ascii=False) + "\n").encode())
    print(f"{path}: corrected, with your work kept")
    if notes:
        print(f"  You had changed {notes} of the corrected cells. See the note above each.")
    return True


def put_beside(path: Path, latest: str) -> bool:
    """Leave a file that cannot be merged, and put the course's version next to it."""
    beside = path.with_stem(f"{path.stem}-course-{latest[:6]}")
    nothing_new = path.suffix != ".ipynb" and files_in("HEAD").get(path.as_posix()) == latest
    if nothing_new or beside.exists():
        return False
    write(beside, read(latest))
    print(f"{path}: left as you have it. The course's version is {beside}")
    return True


def your_notebook(path: Path, versions: list[str]) -> Json:
    """If `git pull` has left conflict markers in the file, git still holds your side of it."""
    if CONFLICT not in (content := path.read_bytes()):
        return json.loads(content)
    sides = git("ls-files", "--unmerged", "--", str(path)).decode().splitlines()
    yours = [name for side in sides if (name := side.split()[1]) not in versions]
    return json.loads(read(yours[-1]))


def merge_notebook(mine: Json, versions: list[str], latest: str) -> tuple[Json, int]:
    """The latest notebook with your work in it, and how many notes on corrections it has gained."""
    began = mine["metadata"].get(VERSION)
    if began not in versions:  # the most alike, and of those the oldest, so as to miss nothing
        began = max(versions, key=lambda one: len(lines(mine) & lines(json.loads(read(one)))))
    old, new = json.loads(read(began)), json.loads(read(latest))
    was = {cell["id"]: cell for cell in old["cells"]}
    now = {cell["id"]: cell for cell in new["cells"]}
    yours, added = recognise(mine["cells"], was, now)
    if not yours:
        raise LookupError("it has none of the course's cells")
    if began == latest:
        return mine, 0
    cells, notes = added.pop("", []), 0
    for id_, cell in now.items():
        kept, missed = merge_cell(yours.get(id_), was.get(id_), cell)
        cells += [note(was.get(id_, {}), cell)] * missed + kept + added.get(id_, [])
        notes += missed
    metadata = new["metadata"] | mine["metadata"] | {VERSION: latest}
    return new | {"cells": with_ids(cells), "metadata": metadata}, notes


def recognise(cells: list[Json], was: Json, now: Json) -> tuple[Json, dict[str, list[Json]]]:
    """Your copy of each of the course's cells, and your other cells by the one that they follow."""
    ids: dict[int, str] = {}
    for sign in SIGNS:
        known = {sign(cell): id_ for id_, cell in (was | now).items() if sign(cell)}
        for place, cell in enumerate(cells):
            if place not in ids and (id_ := known.get(sign(cell))) and id_ not in ids.values():
                ids[place] = id_
    yours, last = {}, ""
    added: dict[str, list[Json]] = {}
    for place, cell in enumerate(cells):
        if (id_ := ids.get(place, "")) in now:
            yours[last := id_] = cell
        elif id_ not in was or differs(cell, was[id_]):
            added.setdefault(last, []).append(cell)
    return yours, added


def merge_cell(mine: Json | None, old: Json | None, new: Json) -> tuple[list[Json], bool]:
    """The cell, unless you deleted it, and whether keeping yours leaves a correction out."""
    corrected = old is None or differs(old, new)
    if mine is None:
        return ([new], False) if old is None else ([], corrected)
    if old and corrected and not differs(mine, old):
        return [new], False
    kept = mine | {"id": new["id"], "metadata": mine["metadata"] | new["metadata"]}
    return [kept], corrected and differs(mine, new)


def note(old: Json, new: Json) -> Json:
    changes = difflib.ndiff(text(old).splitlines(), text(new).splitlines())
    source = NOTE.format("\n".join(line for line in changes if not line.startswith("?")))
    return {"cell_type": "markdown", "metadata": {"tags": ["correction"]}, "source": source}


def with_ids(cells: list[Json]) -> list[Json]:
    """Every cell needs an id of its own, and some editors give none."""
    found: Json = {}
    for place, cell in enumerate(cells):
        if (id_ := cell.get("id", "")) in found or not id_:
            id_ = hashlib.sha256(ascii([place, cell]).encode()).hexdigest()[:12]
        found[id_] = cell | {"id": id_}
    return list(found.values())


def text(cell: Json) -> str:
    return "".join(cell.get("source", "")).rstrip()


def differs(one: Json, other: Json) -> bool:
    return text(one) != text(other) or one.get("attachments", {}) != other.get("attachments", {})


def lines(notebook: Json) -> set[tuple[str, str]]:
    """Each line, with the exercise that it is in."""
    return {(exercise(cell), line) for cell in notebook["cells"] for line in text(cell).split("\n")}


def exercise(cell: Json) -> str:
    return cell["metadata"].get("nbgrader", {}).get("grade_id", "")


# What a cell is known by, the surest first. Colab may move its id into the metadata.
SIGNS = (lambda cell: cell.get("id") or cell["metadata"].get("id"), exercise, text)


def history(before: str) -> dict[str, list[str]]:
    """git's name for each version of each file that the course has published, oldest first."""
    options = ["--reverse", "--raw", "--root", "-m", "-z", "--no-abbrev", "--no-renames"]
    fields = git("log", *options, "--format=", before, COURSE, "--").decode().split("\0")
    found: dict[str, list[str]] = {}
    for change, name in zip(fields[::2], fields[1::2], strict=False):
        if (version := change.split()[3]).strip("0"):  # all zeros where the file was removed
            found.setdefault(name, []).append(version)
    return found


def files_in(commit: str) -> dict[str, str]:
    entries = git("ls-tree", "-r", "-z", commit).decode().split("\0")[:-1]
    return {entry.split("\t", 1)[1]: entry.split()[2] for entry in entries}


def read(version: str) -> bytes:
    return git("cat-file", "blob", version)


def write(path: Path, content: bytes) -> None:
    """In one step, so that an interruption leaves the old file or the new one."""
    path.parent.mkdir(parents=True, exist_ok=True)
    (draft := path.with_name(f".{path.name}.partial")).write_bytes(content)
    draft.replace(path)


def git(*arguments: str) -> bytes:
    done = subprocess.run(["git", *arguments], capture_output=True)
    if done.returncode:
        sys.exit(f"The update stopped, and your work is safe. git says:\n{done.stderr.decode()}")
    return done.stdout


if __name__ == "__main__":
    os.chdir(Path(__file__).parent)
    update()
