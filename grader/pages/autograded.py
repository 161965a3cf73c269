"""The notebook that the tutor sees in formgrader.

It is built anew from text and pictures, so it holds no script of a student's, and from released
cells, so it holds no hidden test or marking guide.
"""

import json
import re
from typing import Any

from grader.course.assignment import Cell, Role
from grader.grading.results import CellResult, NotebookResult
from grader.intake.notebook_file import SubmittedCell
from grader.intake.pictures import valid_base64
from grader.intake.submission import SubmittedNotebook
from grader.pages.markdown import students_html
from grader.runner.session import CellRun

SAVED = "[Saved by the student; not produced by marking.]\n"
CONTROL = re.compile(r"\x1b\[[0-9;]*m|[\x00-\x08\x0b-\x1f\x7f]")


def autograded(submitted: SubmittedNotebook, judged: NotebookResult) -> str:
    cells, seen = [], set[str]()
    for index, cell in enumerate(submitted.cells):
        graded = cell.known if cell.known and cell.known.key not in ("", *seen) else None
        if graded is None and _is_in_written_answer(index, submitted):
            continue  # its text is shown in the answer's own cell
        shown = _graded(graded, submitted, judged) if graded else None
        shown = shown or _other(cell, judged.runs.get(index))
        shown["id"] = f"cell-{index}"
        if graded:
            shown["metadata"] = {"nbgrader": _grading(graded)}
            seen.add(graded.key)
        cells.append(shown)
    metadata = submitted.notebook.metadata
    return json.dumps({"cells": cells, "metadata": metadata, "nbformat": 4, "nbformat_minor": 5})


def _is_in_written_answer(index: int, submitted: SubmittedNotebook) -> bool:
    cell = submitted.cells[index]
    if not cell.own or cell.kind == "code" or (cell.known and not cell.known.key):
        return False
    written = (one for one in submitted.notebook.exercises if one.written and not one.answer.task)
    answers = filter(None, (submitted.answers.get(exercise.key) for exercise in written))
    return any(index in answer.cells for answer in answers)


def _graded(
    cell: Cell, submitted: SubmittedNotebook, judged: NotebookResult
) -> dict[str, Any] | None:
    """A test, a task or a written answer. A coded answer is shown like any other cell."""
    if cell.role is Role.TEST:
        return _code(cell.released, [_verdict(judged.cells[cell.key])])
    if cell.kind == "code":
        return _code(cell.released, []) if cell.task else None
    if cell.task or not (answer := submitted.answers.get(cell.key)):
        return _prose(cell.released)
    parts = (submitted.cells[index].pictures for index in answer.cells)
    return _prose(_inert(answer.text, {name: url for part in parts for name, url in part.items()}))


def _other(cell: SubmittedCell, ran: CellRun | None) -> dict[str, Any]:
    if cell.kind == "code":
        return _code(cell.source, _outputs(cell, ran))
    if cell.known and not cell.own:
        return _prose(cell.known.released)
    return _prose(_inert(cell.source, cell.pictures))


def _grading(cell: Cell) -> dict[str, Any]:
    has_points = cell.role is not Role.ANSWER
    is_solution = cell.role is not Role.TEST and not cell.task
    return {
        "grade_id": cell.key,
        "grade": has_points and not cell.task,
        "solution": is_solution,
        "locked": not is_solution,
        "task": cell.task,
        "schema_version": 3,
    } | ({"points": cell.points} if has_points else {})


def _inert(text: str, pictures: dict[str, str]) -> str:
    """Our own rendering on one line, which neither Markdown nor MathJax will read again."""
    html = str(students_html(text, pictures)).strip().replace("\n", "&#10;")
    html = html.replace("$", "&#36;").replace("\\", "&#92;")
    return f'<div class="tex2jax_ignore mathjax_ignore">{html}</div>'


def _outputs(cell: SubmittedCell, ran: CellRun | None) -> list[dict[str, Any]]:
    drawn = [_picture(data) for data in map(valid_base64, ran.pictures if ran else ()) if data]
    outputs = [_stream(ran.printed)] if ran and ran.printed else []
    outputs += [_error(f"This cell {ran.stopped}.")] if ran and ran.stopped else []
    saved = [
        _stream(data) if kind == "text" else _picture(data)
        for kind, data in cell.saved
        if not (ran if kind == "text" else drawn)
    ]
    return outputs + drawn + ([_stream(SAVED), *saved] if saved else [])


def _verdict(result: CellResult) -> dict[str, Any]:
    return _stream(result.diagnosis or "Right.") if result.passed else _error(result.diagnosis)


def _picture(data: str) -> dict[str, Any]:
    return {"output_type": "display_data", "data": {"image/png": data}, "metadata": {}}


def _stream(text: str) -> dict[str, Any]:
    return {"output_type": "stream", "name": "stdout", "text": CONTROL.sub("", text)}


def _error(text: str) -> dict[str, Any]:
    lines = CONTROL.sub("", text).splitlines()
    return {"output_type": "error", "ename": "Failed", "evalue": "", "traceback": lines}


def _code(source: str, outputs: list[dict[str, Any]]) -> dict[str, Any]:
    return _prose(source) | {"cell_type": "code", "execution_count": None, "outputs": outputs}


def _prose(source: str) -> dict[str, Any]:
    return {"cell_type": "markdown", "metadata": {}, "source": source}
