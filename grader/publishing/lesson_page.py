"""A lesson as the notebook that MyST-NB turns into its page."""

import json
import re
from collections.abc import Iterator
from typing import Any

from markupsafe import Markup

from grader.course.assignment import Cell, Role
from grader.publishing.lessons import TITLE, Lesson
from grader.publishing.outputs import (
    ANIMATION,
    FIGURES,
    cells_that_use_answers,
    cells_that_use_values,
    is_figure,
)

BADGE = re.compile(r"\[!\[[^\]]*\]\([^)]*colab-badge[^)]*\)\]\([^)]*\)")
PREDICT = re.compile(r"\*\*Predict\b")
# Where the talk about one prediction ends: at a heading, or at the paragraph that asks for another.
NEXT_TOPIC = re.compile(r"```.*?```|(^#+ |^[^\n]*\*\*Predict\b)", re.MULTILINE | re.DOTALL)
FOLD = '<details class="prediction"><summary>Make your prediction, then look</summary>'
WITHHELD = '<p class="withheld">Run the notebook to see what this gives with your answers.</p>'
BLANK = "YOUR ANSWER HERE"
YOURS = '<span class="withheld">Write your answer in the notebook.</span>'
PLAYER = Markup('<div class="animation" data-figure="{}"></div>')
Json = dict[str, Any]


def lesson_page(lesson: Lesson, buttons: str) -> bytes:
    """The text and code are the released notebook's. Only outputs come from the worked run."""
    cells = list(_cells(lesson))
    first = next((one for one in cells if _is_prose(one) and TITLE.search(one["source"])), None)
    if first is None:
        cells.insert(0, first := _prose(f"# {lesson.title}"))
    first["source"] = TITLE.sub(lambda title: f"{title[0]}\n\n{buttons}\n", first["source"], 1)
    metadata = {"language_info": {"name": "python", "pygments_lexer": "ipython3"}}
    document = {"cells": cells, "metadata": metadata, "nbformat": 4, "nbformat_minor": 4}
    return json.dumps(document).encode()


def _cells(lesson: Lesson) -> Iterator[Json]:
    """After a **Predict** the code stays in view. Its outputs and the text on them are folded."""
    dependent = cells_that_use_answers(lesson.notebook)
    secret = cells_that_use_values(lesson.notebook)
    released = {raw.get("id"): raw for raw in json.loads(lesson.released)["cells"]}
    folded: list[Json] | None = None
    for cell in (cell for cell in lesson.notebook.cells if cell.role is not Role.INSTALL):
        text = _text(released[cell.id]) if cell.id in released else cell.released
        if cell.kind == "code" and not cell.key:
            yield _code(text)
            outputs = _outputs(lesson, cell, cell in dependent, cell in secret)
            folded.extend(outputs) if folded is not None else (yield from outputs)
            continue
        if folded:
            told, text = _split(text) if cell.role is Role.PROSE else ("", text)
            yield from _fold([*folded, _prose(told)])
        folded = [] if PREDICT.search(text) else None
        if cell.role is not Role.TEST:
            yield (
                _code(text)
                if cell.kind == "code"
                else _prose(text.replace(BLANK, YOURS) if cell.key else text)
            )
    yield from _fold(folded) if folded else ()


def _text(raw: Json) -> str:
    """A cell's source without its Colab badge, and with its pasted pictures in place."""
    text = BADGE.sub("", "".join(raw["source"]))
    for name, picture in raw.get("attachments", {}).items():
        kind, data = next(iter(picture.items()))
        text = text.replace(f"attachment:{name}", f"data:{kind};base64,{''.join(data)}")
    return text


def _split(text: str) -> tuple[str, str]:
    end = next((found.start() for found in NEXT_TOPIC.finditer(text) if found[1]), len(text))
    return text[:end], text[end:]


def _fold(cells: list[Json]) -> list[Json]:
    """A fold with nothing to see in it would only tease."""
    if all(cell["source"].strip() in ("", WITHHELD) for cell in cells):
        return cells
    return [_prose(FOLD), *cells, _prose("</details>")]


def _outputs(lesson: Lesson, cell: Cell, uses_answers: bool, uses_values: bool) -> list[Json]:
    outputs = [one for one in lesson.outputs.get(cell.id, []) if one.get("name") != "stderr"]
    shown = [one for one in outputs if not (uses_values if is_figure(one) else uses_answers)]
    return [_prose(WITHHELD)] * (shown != outputs) + [_output(one) for one in shown]


def _output(output: Json) -> Json:
    """Each output gets a cell, since MyST-NB takes a picture's description from its cell."""
    data = output.get("data", {})
    description = "".join(data.get("text/plain", "")).removeprefix("Figure: ")
    if ANIMATION in data:
        return _prose(str(PLAYER.format(json.dumps(data[ANIMATION], separators=(",", ":")))))
    if is_figure(output):
        output = output | {"data": {kind: data[kind] for kind in FIGURES if kind in data}}
    metadata = {"tags": ["remove-input"], "mystnb": {"image": {"alt": description}}}
    return _code("# an empty cell would be skipped") | {"metadata": metadata, "outputs": [output]}


def _code(source: str) -> Json:
    return _prose(source) | {"cell_type": "code", "execution_count": None, "outputs": []}


def _prose(source: str) -> Json:
    return {"cell_type": "markdown", "metadata": {}, "source": source}


def _is_prose(cell: Json) -> bool:
    return cell["cell_type"] == "markdown"
