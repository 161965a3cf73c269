"""Lay out one attempt's files: each notebook under its proper name, and the rest under other/."""

import json
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

from grader.course.assignment import Assignment, Notebook
from grader.intake.archive import MAX_FILES, MAX_MB, unpack
from grader.intake.notebook_file import Unreadable, mapping
from grader.intake.safe_names import file_name
from grader.intake.submission import identify, read_submission
from grader.lms.download import Entry
from grader.lms.layouts import WORK

OTHER = "other"

Files = list[tuple[str, bytes]]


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
    arranged = Arranged()
    zips = sum(name.lower().endswith(".zip") for name, _ in given)
    files: dict[str, bytes] = {}
    documents: dict[str, dict[str, Any]] = {}
    taken: set[str] = set()
    rivals: dict[str, list[str]] = {}
    for path, content in unpack(given, arranged.faults, mb=MAX_MB // max(zips, 1)):
        name = file_name(path, taken)
        taken.add(name.casefold())
        files[name] = content
        try:
            documents[name], notebook = identify(content, assignment, elsewhere)
        except Unreadable as why:
            if name.lower().endswith(WORK) and not name.lower().endswith(".zip"):
                arranged.faults.append(f"{path} {why}")
        else:
            rivals.setdefault(notebook.name, []).append(name)
    for book, names in sorted(rivals.items()):
        best = names[0]
        if len(names) > 1:  # counting answers is the slow part, so it is done only to pick one
            best = read_submission([(n, files[n]) for n in names], assignment).found[book].file
        arranged.files[f"{book}.ipynb"] = _for_nbgrader(files.pop(best), documents[best])
        if best != f"{book}.ipynb":
            arranged.notes.append(f"{best} was taken to be {book}.ipynb")
    arranged.files |= {f"{OTHER}/{name}": content for name, content in files.items()}
    return arranged


def _for_nbgrader(content: bytes, document: dict[str, Any]) -> bytes:
    """nbformat needs plain UTF-8 and a few keys. A file that has them stays as it came."""
    cells = [cell | {"metadata": mapping(cell.get("metadata"))} for cell in document["cells"]]
    needed = {"nbformat": 4, "metadata": mapping(document.get("metadata")), "cells": cells}
    whole = {"nbformat_minor": 4} | document | needed
    if whole == document and json.detect_encoding(content) == "utf-8":
        return content
    return json.dumps(whole, indent=1).encode()
