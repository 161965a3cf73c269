"""Find each exercise's answer among a student's cells."""

import re
from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass
from functools import lru_cache

from grader.course.assignment import Cell, Exercise, Notebook
from grader.course.earlier import hashes_of, line_hash
from grader.course.names import names_in
from grader.intake.notebook_file import SubmittedCell

PICTURE = re.compile(r"!\[|<img", re.IGNORECASE)


@dataclass(frozen=True)
class Answer:
    cells: list[int]  # their places in the student's notebook
    text: str


def find_answers(cells: list[SubmittedCell], notebook: Notebook) -> dict[str, Answer]:
    """By exercise, for those that were attempted."""
    own = {index: cell for index, cell in enumerate(cells) if cell.own and cell.source.strip()}
    answers = {}
    for exercise in notebook.exercises:
        if exercise.written:
            texts = _written(cells, own, exercise, notebook)
        else:
            texts = {index: own[index].source for index in _coded(own, exercise)}
        if texts:
            places = sorted(texts)
            answers[exercise.key] = Answer(places, _joined(texts[index] for index in places))
    return answers


def additions(cell: SubmittedCell, notebook: Notebook) -> str:
    """The lines of a cell that no release of the course had."""
    if cell.known is None:
        return cell.source
    lines, released = cell.source.splitlines(), _released_lines(notebook)
    # A picture's name changes as it is read, so the course's own are known by their number.
    if len(PICTURE.findall(cell.source)) <= len(PICTURE.findall(cell.known.released)):
        lines = [line for line in lines if not PICTURE.search(line)]
    return "\n".join(line for line in lines if line.strip() and line_hash(line) not in released)


def providers(
    candidates: Mapping[int, SubmittedCell], needed: Iterable[str], settled: Collection[str] = ()
) -> set[int]:
    """The candidates that bind a needed name that is not `settled`, and those that they need."""
    binders: dict[str, list[int]] = {}
    for index, cell in candidates.items():
        for name in names_in(cell.source).binds.difference(settled):
            binders.setdefault(name, []).append(index)
    found: set[int] = set()
    names = list(needed)
    for name in names:
        for index in set(binders.pop(name, [])) - found:
            found.add(index)
            names += taken_by(candidates[index])
    return found


def taken_by(cell: SubmittedCell) -> frozenset[str]:
    """The names that a cell uses and does not bind itself."""
    names = names_in(cell.source)
    return names.uses - names.binds


def _coded(own: dict[int, SubmittedCell], exercise: Exercise) -> set[int]:
    """The cells in which the student answered, with those that hold their own helpers."""
    if exercise.answer in exercise.tests:  # a test with no answer cell
        return set()
    code = {index: cell for index, cell in own.items() if cell.kind == "code"}
    direct = {index for index, cell in own.items() if cell.known is exercise.answer}
    direct |= {index for index, cell in code.items() if _new_names(cell) & exercise.defines}
    added = {index: cell for index, cell in code.items() if cell.known is None}
    return direct | providers(added, (name for i in direct for name in taken_by(own[i])))


def _new_names(cell: SubmittedCell) -> frozenset[str]:
    """Those that a cell binds, unless it is another exercise's and has to."""
    due = names_in(cell.known.source).binds if cell.known and cell.known.key else frozenset()
    return names_in(cell.source).binds - due


def _written(
    cells: list[SubmittedCell],
    own: dict[int, SubmittedCell],
    exercise: Exercise,
    notebook: Notebook,
) -> dict[int, str]:
    """The answer cell, what was added to its question, and new cells straight below either."""
    answer, question = exercise.answer, _question_cell(exercise, notebook)
    texts, below = {}, False
    for index, cell in enumerate(cells):
        if cell.known and not (cell.restored and cell.known is not answer):
            below = cell.known is answer or cell.known is question
        if not below or index not in own:
            continue
        if question and cell.known is question:
            texts[index] = additions(cell, notebook)
        elif answer.task:
            texts[index] = fenced(cell.source) if cell.kind == "code" else cell.source
        elif cell.kind == answer.kind:
            texts[index] = cell.source
    return {index: text for index, text in texts.items() if text}


def _question_cell(exercise: Exercise, notebook: Notebook) -> Cell | None:
    if exercise.answer.task:
        return exercise.answer
    above = notebook.cells[max(notebook.cells.index(exercise.answer) - 1, 0)]
    return above if above.kind == exercise.answer.kind != "code" and not above.key else None


def fenced(code: str) -> str:
    """Markdown that shows text as it is."""
    fence = "`" * max([3, *(len(run) + 1 for run in re.findall("`+", code))])
    return f"{fence}\n{code.rstrip()}\n{fence}"


def _joined(texts: Iterable[str]) -> str:
    return "\n\n".join(dict.fromkeys(texts))


@lru_cache(maxsize=16)
def _released_lines(notebook: Notebook) -> frozenset[str]:
    return notebook.earlier_texts | hashes_of(cell.released for cell in notebook.cells)
