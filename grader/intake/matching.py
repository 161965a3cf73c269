"""Work out which of the course's cells each of a student's cells is, and put back what is lost."""

import re
from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import lru_cache

from grader.course.assignment import Cell, Notebook, Role
from grader.course.names import names_in
from grader.intake.notebook_file import SubmittedCell, tidy

SIMILAR = 0.6  # the share of their words that two versions of a cell have in common


def resemblances(pieces: list[SubmittedCell], notebooks: list[Notebook]) -> Iterator[int]:
    """How much speaks for these cells being each notebook. From 3 up, they may be."""
    labels = {label for piece in pieces for label in (piece.key, piece.id)}
    texts = {tidy(piece.source) for piece in pieces}
    code = "\n".join(piece.source for piece in pieces if piece.kind == "code")
    defined = set(re.findall(r"(?:def|class) (\w+)", code))
    for notebook in notebooks:
        graded = {cell.key for cell in notebook.cells if cell.key and cell.kind == "code"}
        answered = sum(bool(exercise.defines & defined) for exercise in notebook.coded)
        yield 3 * len(graded & labels) + len(_distinctive(notebook) & texts) + answered


@lru_cache(maxsize=64)
def _distinctive(notebook: Notebook) -> frozenset[str]:
    cells = (cell for cell in notebook.cells if cell.role is not Role.INSTALL)
    return frozenset(tidy(cell.released) for cell in cells if len(cell.released) > 40)


def match(pieces: list[SubmittedCell], notebook: Notebook) -> tuple[list[SubmittedCell], list[str]]:
    """The student's cells, each knowing its original, and notes on what had to be repaired."""
    known = _identify(pieces, notebook)
    notes = _notes(pieces, known, notebook)
    matched = [
        replace(piece, known=cell, kind=cell.kind if cell else piece.kind)
        for piece, cell in zip(pieces, known, strict=True)
    ]
    return _restore(matched, notebook), notes


def _identify(pieces: list[SubmittedCell], notebook: Notebook) -> list[Cell | None]:
    by_key = {cell.key: cell for cell in notebook.cells if cell.key}
    by_id = {cell.id: cell for cell in notebook.cells}
    known = [by_key.get(piece.key) or by_id.get(piece.id) for piece in pieces]

    def claim(fits: Callable[[SubmittedCell, Cell], bool]) -> None:
        found = {cell.id for cell in known if cell}
        unknown = [index for index, cell in enumerate(known) if cell is None]
        for cell in notebook.cells:
            if cell.id not in found:
                index = next((i for i in unknown if fits(pieces[i], cell)), None)
                if index is not None:
                    known[index] = cell
                    unknown.remove(index)

    # Every written answer starts as the same text, so only its place tells which it is.
    claim(lambda piece, cell: cell.role is not Role.WRITTEN and _same(piece, cell))
    claim(lambda piece, cell: cell.role is Role.ANSWER and _defines(piece, cell))
    claim(
        lambda piece, cell: cell.role not in (Role.WRITTEN, Role.ANSWER) and _similar(piece, cell)
    )
    _place_written(pieces, known, notebook)
    # An untouched copy of a lesson cell is that cell again, not new work.
    by_text = {tidy(cell.released): cell for cell in notebook.cells if cell.kind == "code"}
    return [cell or by_text.get(tidy(p.source)) for p, cell in zip(pieces, known, strict=True)]


def _same(piece: SubmittedCell, cell: Cell) -> bool:
    return tidy(piece.source) == tidy(cell.released)


def _defines(piece: SubmittedCell, cell: Cell) -> bool:
    return bool(names_in(piece.source).binds & names_in(cell.released).binds)


def _similar(piece: SubmittedCell, cell: Cell) -> bool:
    ours, theirs = (set(re.findall(r"\w+", text)) for text in (cell.released, piece.source))
    return piece.kind == cell.kind and len(ours & theirs) > SIMILAR * len(ours | theirs)


def _place_written(
    pieces: list[SubmittedCell], known: list[Cell | None], notebook: Notebook
) -> None:
    """Text that follows a question or its answer cell is part of the answer."""
    answer_after: dict[str, Cell] = {}
    for before, cell in zip(notebook.cells, notebook.cells[1:], strict=False):
        if cell.role is Role.WRITTEN:
            answer_after[before.id] = answer_after[cell.id] = cell
    current = None
    for index, (piece, original) in enumerate(zip(pieces, list(known), strict=True)):
        if original:
            current = answer_after.get(original.id)
        elif current and piece.kind == current.kind and not piece.key:
            known[index] = current


def _restore(pieces: list[SubmittedCell], notebook: Notebook) -> list[SubmittedCell]:
    """Put each missing cell back just before the next cell of the course that is there."""
    present = {piece.known.id for piece in pieces if piece.known}
    before: dict[str, list[SubmittedCell]] = {}
    waiting: list[SubmittedCell] = []
    for cell in notebook.cells:
        if cell.id in present:
            before[cell.id], waiting = waiting, []
        else:
            waiting.append(SubmittedCell(cell.kind, cell.released, known=cell, restored=True))
    whole = []
    for piece in pieces:
        whole += [*before.pop(piece.known.id if piece.known else "", []), piece]
    return whole + waiting


def _notes(pieces: list[SubmittedCell], known: list[Cell | None], notebook: Notebook) -> list[str]:
    pairs = [(piece, cell) for piece, cell in zip(pieces, known, strict=True) if cell]
    copies = Counter(cell.id for _, cell in pairs)
    watched = [cell for cell in notebook.cells if cell.key or cell.role is Role.SETUP]
    keys = {cell.key for cell in notebook.cells}
    findings = {
        "missing from the file": [cell.key or cell.id for cell in watched if not copies[cell.id]],
        "duplicated or split": [cell.key for cell in watched if cell.key and copies[cell.id] > 1],
        "changed to another cell type": [
            cell.key or cell.id for piece, cell in pairs if piece.kind != cell.kind == "code"
        ],
        "known without their nbgrader ids": [
            cell.key for piece, cell in pairs if cell.key and piece.key != cell.key
        ],
        "edited, so the original test was used": [
            cell.key for piece, cell in pairs if cell.role is Role.TEST and not _same(piece, cell)
        ],
        "from another release": [piece.key[:60] for piece in pieces if piece.key not in keys],
    }
    return [f"cells {what}: {_some(names)}" for what, names in findings.items() if names]


def _some(names: list[str]) -> str:
    names = list(dict.fromkeys(names))
    return ", ".join(names[:4]) + (f" and {len(names) - 4} more" if len(names) > 4 else "")
