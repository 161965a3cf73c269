"""Excel workbooks, as rows of text. openpyxl is slow to import, so only its users import this."""

import io
from collections.abc import Iterable, Mapping, Sequence
from datetime import datetime, time
from pathlib import Path
from typing import Any

import openpyxl
from openpyxl.cell.cell import ILLEGAL_CHARACTERS_RE

from grader.errors import CourseError

MAX_ROWS, MAX_COLUMNS = 50_000, 2000


def read_tabs(path: Path, content: bytes) -> list[list[list[str]]]:
    """The rows of each tab, with formulas as their last values."""
    try:
        book = openpyxl.load_workbook(io.BytesIO(content), read_only=True, data_only=True)
        return [_rows(tab) for tab in book.worksheets]
    except Exception as error:  # openpyxl passes on whatever zip or XML raises
        raise CourseError(
            f"{path} is not a workbook that can be read. Save it as .xlsx or as CSV UTF-8."
        ) from error


def filled(content: bytes, tab: int, column: int, values: Mapping[int, float]) -> bytes:
    """The workbook with these values, by line, in one column."""
    book = openpyxl.load_workbook(io.BytesIO(content))
    for line, value in values.items():
        book.worksheets[tab].cell(line, column + 1).value = value
    return _saved(book)


def new_workbook(rows: Iterable[Sequence[str | float | None]]) -> bytes:
    book = openpyxl.Workbook()
    tab = book.worksheets[0]
    for line, row in enumerate(rows, 1):
        for column, value in enumerate(row, 1):
            if isinstance(value, str):  # text stays text, even if it starts like a formula
                tab.cell(line, column, ILLEGAL_CHARACTERS_RE.sub("", value)).data_type = "s"
            else:
                tab.cell(line, column, value)
    return _saved(book)


def _rows(tab: Any) -> list[list[str]]:
    tab.reset_dimensions()  # some programs state them wrongly
    rows = zip(range(MAX_ROWS), tab.iter_rows(values_only=True), strict=False)
    return [[_text(value) for value in row[:MAX_COLUMNS]] for _, row in rows]


def _text(value: Any) -> str:
    if isinstance(value, datetime) and value.time() == time(0):
        return str(value.date())
    if isinstance(value, float):
        return f"{value:.15g}"
    return "" if value is None else str(value)


def _saved(book: Any) -> bytes:
    file = io.BytesIO()
    book.save(file)
    return file.getvalue()
