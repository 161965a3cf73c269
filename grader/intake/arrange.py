"""Lay out one attempt's files: each notebook under its proper name, and the rest under other/."""

import json
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import PurePosixPath
from typing import Any

from grader.course.assignment import Assignment, Notebook
from grader.intake.archive import MAX_FILES, MAX_MB, is_zip, unpack
from grader.intake.download import Entry
from grader.intake.notebook_file import Unreadable, mapping, parse, read
from grader.intake.recognise import identify
from grader.intake.safe_names import safe_paths
from grader.intake.submission import read_submission

OTHER = "other"

Files = list[tuple[str, bytes]]
Found = dict[str, tuple[dict[str, Any], Notebook]]  # by path: the JSON, and which notebook it is


@dataclass
class Arranged:
    files: dict[str, bytes] = field(default_factory=dict)  # by path in the student's folder
    notes: list[str] = field(default_factory=list)
    faults: list[str] = field(default_factory=list)  # files that were meant as work, but are none


def contents(entries: list[Entry]) -> tuple[Files, list[str]]:
    """The files, and why some were not read. Those are empty, so that grading flags the student."""
    if len(entries) > MAX_FILES or sum(entry.size for entry in entries) > MAX_MB * 2**20:
        limit = f"the limit of {MAX_FILES} files or {MAX_MB} MB for one student"
        return [("not collected", b"")], [f"the files were not collected: they are past {limit}"]
    files, unread = [], []
    for entry in sorted(entries, key=lambda entry: entry.path):
        try:
            files.append((entry.path, entry.read()))
        except (Unreadable, OSError) as error:
            files.append((entry.path, b""))
            unread.append(
                f"{entry.path} could not be read from the download ({error.__cause__ or error})"
            )
    return files, unread


def arrange(given: Files, assignment: Assignment, elsewhere: Sequence[Notebook]) -> Arranged:
    """Under other/, a file has the path by which the student's notebook would open it."""
    arranged = Arranged()
    unpacked = list(unpack(given, arranged.faults))
    files = dict(zip(safe_paths(p for p, _ in unpacked), (c for _, c in unpacked), strict=True))
    originals = dict(zip(files, (path for path, _ in unpacked), strict=True))
    found = _find_notebooks(files, assignment, elsewhere, arranged.faults)
    chosen = _choose(found, files, assignment)
    for book, path in chosen.items():
        arranged.files[f"{book}.ipynb"] = readable = _for_nbgrader(files[path], found[path][0])
        if readable != files[path]:
            arranged.files[f"{OTHER}/.{book}.ipynb.as-handed-in"] = files[path]
        if PurePosixPath(path).name != f"{book}.ipynb":
            arranged.notes.append(f"{path} was taken to be {book}.ipynb")
    rest = [(originals[path], data) for path, data in files.items() if path not in chosen.values()]
    rest = _with_plain_zips_whole(given, rest, [originals[path] for path in found])
    arranged.files |= _side_files(rest, [originals[path] for path in chosen.values()])
    return arranged


def _find_notebooks(
    files: dict[str, bytes],
    assignment: Assignment,
    elsewhere: Sequence[Notebook],
    faults: list[str],
) -> Found:
    found = {}
    for path, content in files.items():
        try:
            cells = read(document := parse(content), outputs=False)
            found[path] = document, identify(cells, assignment, elsewhere)
        except Unreadable as why:
            if path.lower().endswith((".ipynb", ".ipynb.json")):
                faults.append(f"{path} {why}")
    return found


def _choose(found: Found, files: dict[str, bytes], assignment: Assignment) -> dict[str, str]:
    """The path of the best file for each notebook."""
    rivals: dict[str, list[str]] = {}
    for path, (_, notebook) in found.items():
        rivals.setdefault(notebook.name, []).append(path)
    chosen = {}
    for book, paths in sorted(rivals.items()):
        chosen[book] = paths[0]
        if len(paths) > 1:  # counting answers is the slow part, so it is done only to pick one
            candidates = [(path, files[path]) for path in paths]
            chosen[book] = read_submission(candidates, assignment).found[book].file
    return chosen


def _with_plain_zips_whole(given: Files, rest: Files, notebooks: list[str]) -> Files:
    """A zip without a notebook in it is a side file like any other, such as data."""
    zips = {f"{name[:-4]}/": (name, content) for name, content in given if is_zip(name)}
    plain = tuple(inside for inside in zips if not any(p.startswith(inside) for p in notebooks))
    loose = {name for name, _ in given if not is_zip(name)}
    whole = {zips[inside][0]: zips[inside][1] for inside in plain}
    kept = [(p, c) for p, c in rest if p in loose or not (p.startswith(plain) or p in whole)]
    return [*kept, *whole.items()]


def _side_files(rest: Files, notebooks: list[str]) -> dict[str, bytes]:
    """What lay beside a notebook comes first, so that it keeps its name."""
    homes = sorted({path[: path.rfind("/") + 1] for path in notebooks}, key=len, reverse=True)
    beside, elsewhere = [], []
    for path, content in rest:
        home = next((home for home in homes if path.startswith(home)), None)
        if home is None:
            elsewhere.append((path, content))
        else:
            beside.append((path.removeprefix(home), content))
    files = beside + elsewhere
    paths = safe_paths(path for path, _ in files)
    return {f"{OTHER}/{path}": content for path, (_, content) in zip(paths, files, strict=True)}


def _for_nbgrader(content: bytes, document: dict[str, Any]) -> bytes:
    """nbformat needs plain UTF-8 and a few keys. A file that has them stays as it came."""
    cells = [cell | {"metadata": mapping(cell.get("metadata"))} for cell in document["cells"]]
    needed = {"nbformat": 4, "metadata": mapping(document.get("metadata")), "cells": cells}
    whole = {"nbformat_minor": 4} | document | needed
    if whole == document and json.detect_encoding(content) == "utf-8":
        return content
    return json.dumps(whole, indent=1).encode()
