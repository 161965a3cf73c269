"""The notebook that the tutor sees in formgrader.

It is built anew from text and pictures, so it holds no script of a student's, and from released
cells, so it holds no hidden test or marking guide.
"""

import json
import re
from typing import Any

from grader.course.assignment import Cell, Notebook, Role
from grader.grading.judge import NotebookResult
from grader.grading.results import CellResult
from grader.intake.notebook_file import SubmittedCell
from grader.intake.submission import SubmittedNotebook
from grader.pages.markdown import students_html

SAVED = "[Saved by the student; not produced by marking.]\n"
CONTROL = re.compile(r"\x1b\[[0-9;]*m|[\x00-\x08\x0b-\x1f\x7f]")


def autograded(notebook: Notebook, work: SubmittedNotebook, judgement: NotebookResult) -> str:
    cells, seen = [], set()
    for index, piece in enumerate(work.pieces):
        known = piece.known if piece.known and piece.known.key else None
        first = known is not None and known.key not in seen
        if known and first and known.role is Role.TEST:
            cell = _code(known.released, [_verdict(judgement.cells[known.key])])
        elif known and known.role is Role.WRITTEN and known.kind == "markdown":
            if not first:
                continue  # its text is in the first
            cell = _written(known, work)
        elif piece.kind == "code":
            cell = _code(piece.source, _outputs(piece, index, judgement))
        elif piece.known and not piece.own:
            cell = _prose(piece.known.released)
        else:
            cell = _prose(_inert(piece.source, piece.pictures))
        cell["id"] = f"cell-{index}"
        if known and first:
            cell["metadata"] = {"nbgrader": _grading(known)}
            seen.add(known.key)
        cells.append(cell)
    document = {"cells": cells, "metadata": notebook.metadata, "nbformat": 4, "nbformat_minor": 5}
    return json.dumps(document)


def _grading(cell: Cell) -> dict[str, Any]:
    graded = cell.role is not Role.ANSWER
    return {
        "grade_id": cell.key,
        "grade": graded,
        "solution": cell.role is not Role.TEST,
        "locked": cell.role is Role.TEST,
        "task": False,
        "schema_version": 3,
    } | ({"points": cell.points} if graded else {})


def _written(cell: Cell, work: SubmittedNotebook) -> dict[str, Any]:
    if cell.key not in work.plan.answers:
        return _prose(cell.released)
    parts = [piece for piece in work.pieces if piece.known is cell]
    pictures = {name: data for piece in parts for name, data in piece.pictures.items()}
    return _prose(_inert(work.plan.answers[cell.key], pictures))


def _inert(text: str, pictures: dict[str, str]) -> str:
    """Our own rendering on one line, which neither Markdown nor MathJax will read again."""
    html = str(students_html(text, pictures)).strip().replace("\n", "&#10;")
    html = html.replace("$", "&#36;").replace("\\", "&#92;")
    return f'<div class="tex2jax_ignore mathjax_ignore">{html}</div>'


def _outputs(piece: SubmittedCell, index: int, judgement: NotebookResult) -> list[dict[str, Any]]:
    ran = index in judgement.printed
    outputs = [_stream(judgement.printed[index])] if judgement.printed.get(index) else []
    if index in judgement.stopped:
        outputs.append(_error(f"This cell {judgement.stopped[index]}."))
    saved = [
        _stream(data)
        if kind == "text"
        else {"output_type": "display_data", "data": {"image/png": data}, "metadata": {}}
        for kind, data in piece.saved
        if kind == "png" or not ran
    ]
    return outputs + ([_stream(SAVED), *saved] if saved else [])


def _verdict(outcome: CellResult) -> dict[str, Any]:
    return _stream(outcome.diagnosis or "Right.") if outcome.passed else _error(outcome.diagnosis)


def _stream(text: str) -> dict[str, Any]:
    return {"output_type": "stream", "name": "stdout", "text": CONTROL.sub("", text)}


def _error(text: str) -> dict[str, Any]:
    lines = CONTROL.sub("", text).splitlines()
    return {"output_type": "error", "ename": "Failed", "evalue": "", "traceback": lines}


def _code(source: str, outputs: list[dict[str, Any]]) -> dict[str, Any]:
    return _prose(source) | {"cell_type": "code", "execution_count": None, "outputs": outputs}


def _prose(source: str) -> dict[str, Any]:
    return {"cell_type": "markdown", "metadata": {}, "source": source}
