"""A submitted file as a list of cells. Only text and pictures are taken from it."""

import json
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

from grader.course.assignment import Cell
from grader.intake.pictures import take_pictures, valid_base64

MAX_FILE_MB = 50
MAX_CELLS = 2000
MAX_SOURCE = 200_000  # characters in a cell, not counting pasted pictures
CUT = f"\n\n# [The rest is left out: this cell has over {MAX_SOURCE:,} characters.]"
MAX_TEXT = 5000  # characters kept of a saved output


class Unreadable(Exception):
    """The message completes the sentence "The file ..."."""


@dataclass(frozen=True)
class SubmittedCell:
    """One cell of a student's notebook."""

    kind: str  # "code" or "markdown"
    source: str
    id: str = ""
    key: str = ""  # nbgrader's id
    saved: tuple[tuple[str, str], ...] = ()  # outputs, as ("text", ...) or ("png", base64)
    pictures: dict[str, str] = field(default_factory=dict)  # data URLs, by name in the text
    too_long: bool = False  # only its start is in `source`
    known: Cell | None = None  # the course's cell that this is
    own: bool = True  # the student wrote or changed it
    restored: bool = False  # put back by us, since the student's notebook lacks it


def parse(content: bytes) -> dict[str, Any]:
    """The notebook's JSON, in which `cells` is a list of dictionaries."""
    if len(content) > MAX_FILE_MB * 2**20:
        raise Unreadable(f"is larger than the limit of {MAX_FILE_MB} MB")
    try:
        document = json.loads(content)
    except (ValueError, RecursionError) as error:
        raise Unreadable(_why_not_json(content)) from error
    cells = document.get("cells") if isinstance(document, dict) else None
    if not isinstance(cells, list):
        raise Unreadable("is not a notebook of format 4")
    if len(cells) > MAX_CELLS:
        raise Unreadable(f"has more than the limit of {MAX_CELLS} cells")
    return document | {"cells": [cell for cell in cells if isinstance(cell, dict)]}


def read(
    document: dict[str, Any], outputs: bool = True, files: Mapping[str, bytes] | None = None
) -> list[SubmittedCell]:
    """`files` were handed in with it, and may be pictures that its text shows."""
    return [_cell(raw, outputs, files or {}) for raw in document["cells"] if not _is_notice(raw)]


def _is_notice(raw: dict[str, Any]) -> bool:
    """The students' update.py announces a correction so. Text typed below it is the student's."""
    tagged = mapping(raw.get("metadata")).get("tags") == ["correction"]
    return tagged and _text(raw.get("source")).rstrip().endswith("```")


def _why_not_json(content: bytes) -> str:
    start = content[:200].removeprefix(b"\xef\xbb\xbf").lstrip()
    if not start:
        return "is empty"
    if start.startswith(b"<"):
        return "is a web page, not a notebook"
    return "is cut short or damaged" if start.startswith(b"{") else "is not a notebook"


def _cell(raw: dict[str, Any], with_outputs: bool, files: Mapping[str, bytes]) -> SubmittedCell:
    metadata, outputs = mapping(raw.get("metadata")), raw.get("outputs")
    kind = "code" if raw.get("cell_type") == "code" else "markdown"
    source, pictures = _text(raw.get("source")).replace("\r\n", "\n"), dict[str, str]()
    if kind != "code":
        source, pictures = take_pictures(source, _attachments(raw), files)
    too_long = len(source) > MAX_SOURCE
    outputs = outputs[:20] if with_outputs and isinstance(outputs, list) else []
    return SubmittedCell(
        kind=kind,
        source=source[:MAX_SOURCE] + CUT if too_long else source,
        id=_text(raw.get("id") or metadata.get("id")),
        key=_text(mapping(metadata.get("nbgrader")).get("grade_id")),
        saved=tuple(filter(None, map(_output, outputs))),
        pictures=pictures,
        too_long=too_long,
    )


def _attachments(raw: dict[str, Any]) -> dict[str, dict[str, str]]:
    """By name, and then by type."""
    return {
        name: {mime: _text(data) for mime, data in mapping(forms).items()}
        for name, forms in mapping(raw.get("attachments")).items()
    }


def _output(output: Any) -> tuple[str, str] | None:
    output = mapping(output)
    data = mapping(output.get("data"))
    if picture := valid_base64(_text(data.get("image/png"))):
        return "png", picture
    text = _text(output.get("text") or data.get("text/plain") or output.get("evalue"))
    return ("text", text[:MAX_TEXT]) if text else None


def _text(value: Any) -> str:
    parts = value if isinstance(value, list) else [value]
    text = "".join(part for part in parts if isinstance(part, str))
    return text if text.isascii() else text.encode("utf-8", "replace").decode()


def mapping(value: Any) -> dict[str, Any]:
    return value if isinstance(value, dict) else {}
