"""Work out which of the course's cells each of a student's cells is, and put back what is lost."""

import re
from collections import Counter
from collections.abc import Callable
from dataclasses import replace
from functools import lru_cache

from grader.course.assignment import Cell, Notebook, Role
from grader.course.earlier import cell_hash, tidy
from grader.course.names import names_in
from grader.intake.notebook_file import SubmittedCell

SIMILAR = 0.6  # the share of their words that two versions of a cell have in common

Originals = list[Cell | None]  # for each of the student's cells


def match(cells: list[SubmittedCell], notebook: Notebook) -> tuple[list[SubmittedCell], list[str]]:
    """The student's cells, each knowing its original, and notes on what had to be repaired."""
    originals = _by_id(cells, notebook)
    for fits in (_is_unchanged, _defines_the_answer, _is_similar):
        _find_missing(cells, originals, notebook, fits)
    _find_written_by_place(cells, originals, notebook)
    _release_disabled(cells, originals)
    notes = _notes(cells, originals, notebook)
    matched = [_knowing(cell, one, notebook) for cell, one in zip(cells, originals, strict=True)]
    return _restore(matched, notebook), notes


def _by_id(cells: list[SubmittedCell], notebook: Notebook) -> Originals:
    by_key = {cell.key: cell for cell in notebook.cells if cell.key}
    by_id = {cell.id: cell for cell in notebook.cells}
    return [by_key.get(cell.key) or by_id.get(cell.id) for cell in cells]


def _find_missing(
    cells: list[SubmittedCell],
    originals: Originals,
    notebook: Notebook,
    fits: Callable[[SubmittedCell, Cell], bool],
) -> None:
    """Give each of the course's cells that is still missing the first unknown cell that fits."""
    found = {original.id for original in originals if original}
    unknown = [index for index, original in enumerate(originals) if original is None]
    for wanted in (cell for cell in notebook.cells if cell.id not in found):
        index = next((i for i in unknown if fits(cells[i], wanted)), None)
        if index is not None:
            originals[index] = wanted
            unknown.remove(index)


def _is_unchanged(cell: SubmittedCell, original: Cell) -> bool:
    """Every written answer starts as the same text, so only its place tells which it is."""
    is_stub = original.role is Role.WRITTEN and not original.task
    return not is_stub and tidy(cell.source) == tidy(original.released)


def _defines_the_answer(cell: SubmittedCell, original: Cell) -> bool:
    if original.role is not Role.ANSWER or cell.kind != "code":
        return False
    return bool(names_in(cell.source).binds & names_in(original.released).binds)


def _is_similar(cell: SubmittedCell, original: Cell) -> bool:
    if cell.kind != original.kind or (original.key and not original.locked):
        return False
    ours, theirs = _words(original.released), _words(cell.source)
    shared = len(ours & theirs)
    return shared > SIMILAR * (len(ours) + len(theirs) - shared)


@lru_cache(maxsize=4096)
def _words(text: str) -> frozenset[str]:
    return frozenset(re.findall(r"\w+", text))


def _find_written_by_place(
    cells: list[SubmittedCell], originals: Originals, notebook: Notebook
) -> None:
    """A written answer that has lost its id is the cell below its question."""
    found = {original.id for original in originals if original}
    answer_below = {
        above.id: cell
        for above, cell in zip(notebook.cells, notebook.cells[1:], strict=False)
        if cell.role is Role.WRITTEN and not cell.task and cell.id not in found
    }
    for index, above in enumerate(originals[:-1], start=1):
        answer = answer_below.get(above.id) if above else None
        if answer and originals[index] is None and cells[index].kind == answer.kind:
            originals[index] = answer


def _release_disabled(cells: list[SubmittedCell], originals: Originals) -> None:
    """An answer turned into text is an old attempt if live code has taken its place."""
    for index, (cell, original) in enumerate(zip(cells, originals, strict=True)):
        if original and original.role is Role.ANSWER and cell.kind != original.kind == "code":
            wanted = names_in(original.source).binds
            live = (other for other in cells if other.kind == "code")
            if any(names_in(other.source).binds & wanted for other in live):
                originals[index] = None


def _knowing(cell: SubmittedCell, original: Cell | None, notebook: Notebook) -> SubmittedCell:
    if original and tidy(cell.source) == tidy(original.released):
        return replace(cell, known=original, kind=original.kind, own=False)
    own = cell_hash(cell.source) not in _released(notebook)
    # A demo or test that was turned into text was meant not to run.
    keeps_kind = original is None or original.role in (Role.DEMO, Role.TEST, Role.PROSE)
    kind = original.kind if original and not keeps_kind else cell.kind
    return replace(cell, known=original, kind=kind, own=own)


@lru_cache(maxsize=16)
def _released(notebook: Notebook) -> frozenset[str]:
    return notebook.earlier_texts | {cell_hash(cell.released) for cell in notebook.cells}


def _restore(cells: list[SubmittedCell], notebook: Notebook) -> list[SubmittedCell]:
    """Put each missing cell back just before the next cell of the course that is there."""
    present = {cell.known.id for cell in cells if cell.known}
    before: dict[str, list[SubmittedCell]] = {}
    waiting: list[SubmittedCell] = []
    for original in notebook.cells:
        if original.id in present:
            before[original.id], waiting = waiting, []
        else:
            text = original.released
            waiting += [
                SubmittedCell(original.kind, text, known=original, own=False, restored=True)
            ]
    whole = []
    for cell in cells:
        whole += [*before.pop(cell.known.id if cell.known else "", []), cell]
    return whole + waiting


def _notes(cells: list[SubmittedCell], originals: Originals, notebook: Notebook) -> list[str]:
    pairs = [(cell, one) for cell, one in zip(cells, originals, strict=True) if one]
    copies = Counter(one.id for _, one in pairs)
    watched = [one for one in notebook.cells if one.key or one.role is Role.SETUP]
    keys = {one.key for one in notebook.cells}
    repairs = {
        "missing from the file": [one.key or one.id for one in watched if not copies[one.id]],
        "duplicated or split": [one.key for one in watched if one.key and copies[one.id] > 1],
        "changed to another cell type": [
            one.key or one.id for cell, one in pairs if cell.kind != one.kind == "code"
        ],
        "known without their nbgrader ids": [
            one.key for cell, one in pairs if one.key and cell.key != one.key
        ],
        "edited, so the original test was used": [
            one.key
            for cell, one in pairs
            if one.role is Role.TEST and cell_hash(cell.source) not in _released(notebook)
        ],
        "from another release": [
            cell.key[:60]
            for cell, one in zip(cells, originals, strict=True)
            if cell.key and cell.key not in keys and one is None
        ],
    }
    return [f"cells {what}: {_some(names)}" for what, names in repairs.items() if names]


def _some(names: list[str]) -> str:
    names = list(dict.fromkeys(names))
    return ", ".join(names[:4]) + (f" and {len(names) - 4} more" if len(names) > 4 else "")
