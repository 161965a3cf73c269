"""Tell, from what a file holds, which of the course's notebooks it is. It may be several."""

import re
from collections import Counter
from collections.abc import Sequence
from functools import lru_cache
from operator import itemgetter

from grader.course.assignment import Assignment, Notebook, Role
from grader.course.earlier import tidy
from grader.intake.notebook_file import SubmittedCell, Unreadable

ENOUGH = 3  # resemblance, which one nbgrader id gives


def identify(
    cells: list[SubmittedCell], assignment: Assignment, elsewhere: Sequence[Notebook]
) -> Notebook:
    """The assignment's notebook that a file is most like. Raises Unreadable."""
    books = [*assignment.notebooks, *elsewhere]
    scores = _resemblances(cells, books)
    score, notebook = max(zip(scores, books, strict=True), key=itemgetter(0))
    if score < ENOUGH:
        raise Unreadable("is a notebook, but none of this assignment's")
    if notebook not in assignment.notebooks:
        raise Unreadable(f"belongs to another assignment, {notebook.path.parent.name}")
    return notebook


def split_merged(
    cells: list[SubmittedCell], main: Notebook, assignment: Assignment
) -> dict[Notebook, list[SubmittedCell]]:
    """The cells by notebook. One that could be any notebook's stays with the cell before it."""
    owners = _owners(assignment.notebooks)
    signs = [owners.get(cell.key) or owners.get(tidy(cell.source)) for cell in cells]
    present = {book for book, count in Counter(filter(None, signs)).items() if count >= ENOUGH}
    if not present - {main}:
        return {main: cells}
    parts: dict[Notebook, list[SubmittedCell]] = {}
    current = next(sign for sign in signs if sign in present)
    for cell, sign in zip(cells, signs, strict=True):
        current = sign if sign in present else current
        parts.setdefault(current, []).append(cell)
    return parts if main in parts else {main: cells}


def _resemblances(cells: list[SubmittedCell], notebooks: list[Notebook]) -> list[int]:
    labels = {label for cell in cells for label in (cell.key, cell.id)}
    texts = {tidy(cell.source) for cell in cells}
    code = "\n".join(cell.source for cell in cells if cell.kind == "code")
    defined = set(re.findall(r"(?:def|class) (\w+)", code))
    return [
        ENOUGH * len({cell.key for cell in book.cells if cell.key} & labels)
        + len(_distinctive(book) & texts)
        + sum(bool(exercise.defines & defined) for exercise in book.coded)
        for book in notebooks
    ]


@lru_cache(maxsize=64)
def _distinctive(notebook: Notebook) -> frozenset[str]:
    cells = (cell for cell in notebook.cells if cell.role is not Role.INSTALL)
    return frozenset(tidy(cell.released) for cell in cells if len(cell.released) > 40)


@lru_cache(maxsize=8)
def _owners(notebooks: tuple[Notebook, ...]) -> dict[str, Notebook]:
    """Each nbgrader id and text that only one of the notebooks has, with that notebook."""
    signs = [
        (sign, book)
        for book in notebooks
        for sign in {cell.key for cell in book.cells if cell.key} | _distinctive(book)
    ]
    counts = Counter(sign for sign, _ in signs)
    return {sign: book for sign, book in signs if counts[sign] == 1}
