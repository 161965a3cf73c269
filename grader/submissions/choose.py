"""Find each of an assignment's notebooks among a student's files, by what they hold."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from operator import itemgetter

from grader.assignment import Assignment, Notebook
from grader.submissions.archive import unpack
from grader.submissions.document import Piece, Unreadable, parse, read
from grader.submissions.match import match, resemblances
from grader.submissions.plan import Plan, plan

ENOUGH = 3  # resemblance


@dataclass(frozen=True)
class Work:
    """One notebook of a student's, repaired and ready to run."""

    file: str
    pieces: list[Piece]
    plan: Plan
    notes: list[str]


@dataclass(frozen=True)
class Choice:
    found: dict[str, Work] = field(default_factory=dict)  # by notebook
    notes: list[str] = field(default_factory=list)
    # Why a missing notebook may yet have been done. If there are none, it counts as not done.
    problems: list[str] = field(default_factory=list)


def choose(
    files: Iterable[tuple[str, bytes]], assignment: Assignment, elsewhere: Sequence[Notebook] = ()
) -> Choice:
    """`elsewhere` are the other assignments' notebooks, so that a mix-up can be named."""
    candidates: dict[str, list[Work]] = {notebook.name: [] for notebook in assignment.notebooks}
    strays: list[str] = []
    for name, content in unpack(files, refused=strays):
        if name.lower().endswith(".zip"):
            continue
        try:
            pieces = read(parse(content))
            notebook = recognise(pieces, assignment, elsewhere)
        except Unreadable as why:
            strays.append(f"{name} {why}")
        else:
            candidates[notebook.name].append(prepare(name, pieces, notebook))
    choice = Choice()
    for name, works in candidates.items():
        if works:
            best, *rest = sorted(works, key=_preference, reverse=True)
            choice.found[name] = best
            choice.notes.extend(_notes(name, best, rest))
    missing = [f"{name}.ipynb" for name in candidates if name not in choice.found]
    if missing and (strays or not choice.found):
        choice.problems.extend(strays or ["no file was handed in"])
    else:
        choice.notes.extend(f"passed over: {stray}" for stray in strays)
    if choice.found:
        choice.notes.extend(f"{name} is missing" for name in missing)
    return choice


def prepare(file: str, pieces: list[Piece], notebook: Notebook) -> Work:
    matched, notes = match(pieces, notebook)
    return Work(file, matched, plan(matched, notebook), notes)


def recognise(
    pieces: list[Piece], assignment: Assignment, elsewhere: Sequence[Notebook]
) -> Notebook:
    books = [*assignment.notebooks, *elsewhere]
    score, notebook = max(zip(resemblances(pieces, books), books, strict=True), key=itemgetter(0))
    if score < ENOUGH:
        raise Unreadable("is a notebook, but none of this assignment's")
    if notebook.path.parent.name != assignment.name:
        raise Unreadable(f"belongs to another assignment, {notebook.path.parent.name}")
    return notebook


def _preference(work: Work) -> tuple[int, int, int, str]:
    """The most answers; then not in a subfolder; then the latest download, as in "x (2)"."""
    copy = re.search(r"[(-](\d{1,2})\)?\.", work.file)
    return len(work.plan.answers), -work.file.count("/"), int(copy[1]) if copy else 0, work.file


def _notes(name: str, best: Work, rest: list[Work]) -> list[str]:
    notes = [f"{name}: {note}" for note in best.notes]
    if best.file != f"{name}.ipynb":
        notes.append(f"{best.file} was taken to be {name}.ipynb")
    for other in rest:
        counts = f"{len(best.plan.answers)} answers against {len(other.plan.answers)}"
        notes.append(f"{best.file} was graded rather than {other.file} ({counts})")
    if not best.plan.answers:
        notes.append(f"{best.file} holds no answers")
    return notes
