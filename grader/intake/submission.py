"""Find each of an assignment's notebooks among a student's files, by what they hold."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from operator import itemgetter
from typing import Any

from grader.course.assignment import Assignment, Notebook
from grader.grading.plan import Plan, plan
from grader.intake.archive import unpack
from grader.intake.matching import match, resemblances
from grader.intake.notebook_file import SubmittedCell, Unreadable, parse, read

ENOUGH = 3  # resemblance


@dataclass(frozen=True)
class SubmittedNotebook:
    """One notebook of a student's, repaired and ready to run."""

    file: str
    pieces: list[SubmittedCell]
    plan: Plan
    notes: list[str]


@dataclass(frozen=True)
class Submission:
    found: dict[str, SubmittedNotebook] = field(default_factory=dict)  # by notebook
    notes: list[str] = field(default_factory=list)
    # Why a missing notebook may yet have been done. If there are none, it counts as not done.
    problems: list[str] = field(default_factory=list)


def read_submission(
    files: Iterable[tuple[str, bytes]], assignment: Assignment, elsewhere: Sequence[Notebook] = ()
) -> Submission:
    """`elsewhere` are the other assignments' notebooks, so that a mix-up can be named."""
    candidates: dict[str, list[SubmittedNotebook]] = {
        notebook.name: [] for notebook in assignment.notebooks
    }
    strays: list[str] = []
    for name, content in unpack(files, refused=strays):
        if name.lower().endswith(".zip"):
            continue
        try:
            document, notebook = identify(content, assignment, elsewhere)
        except Unreadable as why:
            strays.append(f"{name} {why}")
        else:
            candidates[notebook.name].append(prepare(name, read(document), notebook))
    submission = Submission()
    for name, works in candidates.items():
        if works:
            best, *rest = sorted(works, key=_preference, reverse=True)
            submission.found[name] = best
            submission.notes.extend(_notes(name, best, rest))
    missing = [f"{name}.ipynb" for name in candidates if name not in submission.found]
    if missing and (strays or not submission.found):
        submission.problems.extend(strays or ["no file was handed in"])
    else:
        submission.notes.extend(f"passed over: {stray}" for stray in strays)
    if submission.found:
        submission.notes.extend(f"{name} is missing" for name in missing)
    return submission


def prepare(file: str, pieces: list[SubmittedCell], notebook: Notebook) -> SubmittedNotebook:
    matched, notes = match(pieces, notebook)
    return SubmittedNotebook(file, matched, plan(matched, notebook), notes)


def identify(
    content: bytes, assignment: Assignment, elsewhere: Sequence[Notebook]
) -> tuple[dict[str, Any], Notebook]:
    """A file's JSON, and which of the assignment's notebooks it is. Raises Unreadable."""
    document = parse(content)
    pieces = read(document, outputs=False)
    books = [*assignment.notebooks, *elsewhere]
    score, notebook = max(zip(resemblances(pieces, books), books, strict=True), key=itemgetter(0))
    if score < ENOUGH:
        raise Unreadable("is a notebook, but none of this assignment's")
    if notebook.path.parent.name != assignment.name:
        raise Unreadable(f"belongs to another assignment, {notebook.path.parent.name}")
    return document, notebook


def _preference(work: SubmittedNotebook) -> tuple[int, int, int, str]:
    """The most answers; then not in a subfolder; then the latest download, as in "x (2)"."""
    copy = re.search(r"[(-](\d{1,2})\)?\.", work.file)
    return len(work.plan.answers), -work.file.count("/"), int(copy[1]) if copy else 0, work.file


def _notes(name: str, best: SubmittedNotebook, rest: list[SubmittedNotebook]) -> list[str]:
    notes = [f"{name}: {note}" for note in best.notes]
    if best.file != f"{name}.ipynb":
        notes.append(f"{best.file} was taken to be {name}.ipynb")
    for other in rest:
        counts = f"{len(best.plan.answers)} answers against {len(other.plan.answers)}"
        notes.append(f"{best.file} was graded rather than {other.file} ({counts})")
    if not best.plan.answers:
        notes.append(f"{best.file} holds no answers")
    return notes
