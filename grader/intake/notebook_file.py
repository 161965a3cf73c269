"""A submitted file as a list of cells. Only text and pictures are taken from it."""

import json
import re
from dataclasses import dataclass, field
from functools import cached_property, lru_cache
from typing import Any

from grader.course.assignment import Cell

MAX_FILE_MB = 50
MAX_CELLS = 2000
MAX_SOURCE = 200_000  # characters in a cell, not counting pasted pictures
MAX_TEXT = 5000  # characters kept of a saved output
MAX_PICTURE = 4 * 2**20
INLINE_PICTURE = re.compile(r"data:(image/(?:png|jpeg));base64,([A-Za-z0-9+/=]+)")
BASE64 = re.compile(r"[A-Za-z0-9+/]+={0,2}")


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
    known: Cell | None = None  # the course's cell that this is
    restored: bool = False  # put back by us, since the student's notebook lacks it

    @cached_property
    def own(self) -> bool:
        """Whether the student wrote or changed it."""
        return self.known is None or tidy(self.source) != tidy(self.known.released)


@lru_cache(maxsize=1024)
def tidy(source: str) -> str:
    """Editors add and strip white space at the ends of lines."""
    return "\n".join(line.rstrip() for line in source.strip().splitlines())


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


def read(document: dict[str, Any], outputs: bool = True) -> list[SubmittedCell]:
    return [_piece(cell, cell.get("outputs") if outputs else None) for cell in document["cells"]]


def _why_not_json(content: bytes) -> str:
    start = content[:200].removeprefix(b"\xef\xbb\xbf").lstrip()
    if not start:
        return "is empty"
    if start.startswith(b"<"):
        return "is a web page, not a notebook"
    return "is cut short or damaged" if start.startswith(b"{") else "is not a notebook"


def _piece(cell: dict[str, Any], outputs: Any) -> SubmittedCell:
    metadata = mapping(cell.get("metadata"))
    kind = "code" if cell.get("cell_type") == "code" else "markdown"
    pictures = {
        f"attachment:{name}": f"data:{mime};base64,{data}"
        for name, forms in mapping(cell.get("attachments")).items()
        for mime in ("image/png", "image/jpeg")
        if (data := _picture(mapping(forms).get(mime)))
    }

    def set_aside(match: re.Match[str]) -> str:
        name = f"attachment:pasted-{len(pictures)}"
        if _picture(match[2]):
            pictures[name] = match[0]
        return name

    source = _text(cell.get("source")).replace("\r\n", "\n")
    source = source if kind == "code" else INLINE_PICTURE.sub(set_aside, source)
    if len(source) > MAX_SOURCE:
        source = f"# This cell was left out: it has over {MAX_SOURCE} characters."
    return SubmittedCell(
        kind=kind,
        source=source,
        id=_text(cell.get("id") or metadata.get("id")),
        key=_text(mapping(metadata.get("nbgrader")).get("grade_id")),
        saved=tuple(filter(None, map(_output, outputs[:20] if isinstance(outputs, list) else []))),
        pictures=pictures,
    )


def _output(output: Any) -> tuple[str, str] | None:
    output = mapping(output)
    data = mapping(output.get("data"))
    if picture := _picture(data.get("image/png")):
        return "png", picture
    text = _text(output.get("text") or data.get("text/plain") or output.get("evalue"))
    return ("text", text[:MAX_TEXT]) if text else None


def _picture(value: Any) -> str:
    data = _text(value).replace("\n", "")
    return data if len(data) <= MAX_PICTURE and BASE64.fullmatch(data) else ""


def _text(value: Any) -> str:
    parts = value if isinstance(value, list) else [value]
    text = "".join(part for part in parts if isinstance(part, str))
    return text if text.isascii() else text.encode("utf-8", "replace").decode()


def mapping(value: Any) -> dict[str, Any]:
    return value if isinstance(value, dict) else {}
