"""A CSV file or a workbook as rows of cells, to be written back with only some cells changed."""

import csv
import io
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

import chardet

from grader.errors import CourseError
from grader.lms import headers

# What Excel saves, one for each script: a few names cannot tell two Latin encodings apart.
ENCODINGS = ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "cp932", "gb18030", "cp949"]
ENCODINGS += ["ascii", "cp1251", "cp1252", "cp1253", "cp1255", "cp1256"]
# These codecs would drop the byte-order mark, which has to be written back as it was.
BY_MARK = {b"\xef\xbb": "utf-8", b"\xff\xfe": "utf-16-le", b"\xfe\xff": "utf-16-be"}
WORKBOOK_STARTS = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")
SEPARATORS = ",;\t|"
TITLE_ROWS = 30  # at most, above the header

Likeness = Callable[[list[str]], int]


@dataclass(frozen=True)
class Row:
    line: int
    text: str  # as it is in the file, with its line end
    cells: list[str]

    def __getitem__(self, column: int | None) -> str:
        """Empty, if there is no such column."""
        return "" if column is None or column >= len(self.cells) else self.cells[column].strip()

    @property
    def headings(self) -> list[str]:
        return [" ".join(cell.split()) for cell in self.cells]


@dataclass(frozen=True)
class Sheet:
    path: Path
    rows: list[Row]
    top: int  # the header's index
    separator: str = ","
    encoding: str = "utf-8"
    mark: str = "\ufeff"  # the byte-order mark, if there is one
    tab: int | None = None  # if it is a workbook

    @cached_property
    def header(self) -> list[str]:
        return self.rows[self.top].headings

    @cached_property
    def body(self) -> list[Row]:
        return self.rows[self.top + 1 :]

    @property
    def is_utf_8(self) -> bool:
        return self.encoding in ("utf-8", "ascii")

    @property
    def doubts(self) -> list[str]:
        """Nothing in a file says which of Windows's encodings it has, so a guess is pointed out."""
        if self.is_utf_8 or self.encoding.startswith("utf"):
            return []
        sample = next((c[:60] for row in self.body for c in row.cells if not c.isascii()), "")
        return [
            f"{self.path} is not UTF-8, and was read as {self.encoding}. If {sample!r}"
            ' is misspelt, save the sheet as "CSV UTF-8" and run this again.'
        ]

    def cell(self, label: str, column: int) -> str:
        """In the row, just below the header, that has this label."""
        rows = (row for row in self.body[:TITLE_ROWS] if headers.named(row.cells[:8], [label]))
        return next((row[column] for row in rows), "")

    def filled(self, column: int, values: Mapping[int, str]) -> bytes:
        """The file with these values, by line, in one column. Every other byte stays."""
        texts = [
            self._with(row, column, values[row.line]) if row.line in values else row.text
            for row in self.rows
        ]
        return "".join([self.mark, *texts]).encode(self.encoding)

    def _with(self, row: Row, column: int, value: str) -> str:
        record = row.text.rstrip("\r\n")
        pieces = record.split(self.separator) + [""] * (column + 1 - len(row.cells))
        # A quoted cell that holds separators was split into several pieces.
        widths = [cell.count(self.separator) + 1 for cell in row.cells] + [1] * (column + 1)
        start = sum(widths[:column])
        quoted = pieces[start].startswith('"') or self.separator in value
        pieces[start : start + widths[column]] = [f'"{value}"' if quoted else value]
        return self.separator.join(pieces) + row.text[len(record) :]


def read_sheet(path: Path, likeness: Likeness) -> Sheet:
    """The header is the row, in any tab or under any separator, that `likeness` rates highest."""
    content = path.read_bytes()
    read = _read_workbook if content.startswith(WORKBOOK_STARTS) else _read_text
    sheet = read(path, content, likeness)
    if not sheet.rows or not likeness(sheet.header):
        raise CourseError(
            f"{path} has no header with a column of students' ids. Give the LMS's own grade "
            "sheet, or name a column `id` or `username`."
        )
    return sheet


def as_csv(rows: Iterable[Sequence[str]]) -> str:
    text = io.StringIO()
    csv.writer(text).writerows(rows)
    return text.getvalue()


def _read_text(path: Path, content: bytes, likeness: Likeness) -> Sheet:
    guess = chardet.detect(content, include_encodings=ENCODINGS, max_bytes=len(content) + 1)
    encoding = BY_MARK.get(content[:2]) or (guess["encoding"] or "utf-8").lower()
    try:
        text = content.decode(encoding)
    except UnicodeError as error:
        raise CourseError(
            f"{path} is not text in a known encoding. Save it as CSV UTF-8."
        ) from error
    mark = "\ufeff" * text.startswith("\ufeff")
    lines = io.StringIO(text.removeprefix(mark), newline="").readlines()
    starts = [_rows(path, lines[:TITLE_ROWS], separator, strict=False) for separator in SEPARATORS]
    best, top = _find_header(starts, likeness)
    rows = _rows(path, lines, SEPARATORS[best], strict=True)
    return Sheet(path, rows, top, SEPARATORS[best], encoding, mark)


def _read_workbook(path: Path, content: bytes, likeness: Likeness) -> Sheet:
    from grader.lms.workbook import read_tabs

    tabs = [
        [Row(line, as_csv([cells]), cells) for line, cells in enumerate(rows, 1)]
        for rows in read_tabs(path, content)
    ]
    best, top = _find_header(tabs, likeness)
    return Sheet(path, tabs[best], top, tab=best)


def _find_header(tables: list[list[Row]], likeness: Likeness) -> tuple[int, int]:
    """Which table has the likeliest header, and in which row."""
    ratings = {
        (number, index): (likeness(row.headings), len(row.cells), -index)
        for number, rows in enumerate(tables)
        for index, row in enumerate(rows[:TITLE_ROWS])
    }
    return max(ratings, key=ratings.__getitem__, default=(0, 0))


def _rows(path: Path, lines: list[str], separator: str, strict: bool) -> list[Row]:
    reader = csv.reader(lines, delimiter=separator, skipinitialspace=True, strict=strict)
    rows, done = [], 0
    try:
        for cells in reader:
            rows.append(Row(done + 1, "".join(lines[done : reader.line_num]), cells))
            done = reader.line_num
    except csv.Error as error:
        raise CourseError(f"{path}, line {done + 1}: check the quotes ({error}).") from error
    return rows
