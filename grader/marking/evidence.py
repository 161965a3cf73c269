"""A student's whole notebook and their other files, in forms that run nothing."""

import json
import re
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from grader.course.settings import Course
from grader.intake.folder import work_files
from grader.marking.work import Work

SHOWN = {".pdf": "application/pdf", ".jpg": "image/jpeg"}
SHOWN |= {f".{kind}": f"image/{kind}" for kind in ("png", "jpeg", "gif", "webp")}
# Saved under their own ending, for another program to open. Any other file is shown as text.
SAVED = {".docx", ".doc", ".odt", ".rtf", ".pages", ".xlsx", ".ods", ".pptx", ".zip", ".heic"}
SAVED |= {".tif", ".tiff", ".bmp"}
COLOURS = re.compile(r"\x1b\[[0-9;]*m")


@dataclass(frozen=True)
class ShownCell:
    key: str  # nbgrader's id, if it has one
    is_code: bool
    source: str
    outputs: list[tuple[str, str]]  # each is ("text", what was printed) or ("picture", data URL)


def files_of(course: Course, assignment: str, work: Work) -> dict[str, Path]:
    return work_files(course.folder("submitted") / work.record.student / assignment)


def media_type(path: Path) -> str:
    """Goes by a list of endings, so that no file is ever taken for a page or a script."""
    ending = path.suffix.lower()
    return "application/octet-stream" if ending in SAVED else SHOWN.get(ending, "text/plain")


def notebook_cells(course: Course, assignment: str, work: Work, file: str) -> list[ShownCell]:
    """From the copy under autograded/. There are none while nbgrader is making that anew."""
    path = course.folder("autograded") / work.record.student / assignment / file
    cells = json.loads(path.read_bytes())["cells"] if path.exists() else []
    return [
        ShownCell(
            cell["metadata"].get("nbgrader", {}).get("grade_id", ""),
            cell["cell_type"] != "markdown",
            "".join(cell["source"]),
            [_output(output) for output in cell.get("outputs", [])],
        )
        for cell in cells
    ]


def without_name(text: str, work: Work) -> str:
    """Students put their names in their files' names, which the grader's remarks quote."""
    parts = re.findall(r"[^\W_]{3,}", f"{work.record.student} {work.record.name}")
    pattern = "|".join(sorted(parts, key=len, reverse=True))
    if not pattern:
        return text
    return re.sub(pattern, "…", text, flags=re.IGNORECASE)


def _output(output: dict[str, Any]) -> tuple[str, str]:
    data = output.get("data", {})
    for kind in ("image/png", "image/jpeg", "image/gif", "image/webp"):
        if kind in data:
            return "picture", f"data:{kind};base64,{''.join(data[kind])}"
    text = "".join(output.get("text") or data.get("text/plain", ""))
    return "text", COLOURS.sub("", text or "\n".join(output.get("traceback", [])))
