"""A CSV file as rows of cells, which can be written back with only some cells changed."""

import codecs
import csv
import io
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from pathlib import Path

from charset_normalizer import from_bytes

from grader.errors import CourseError

# Left to choose from all, the detector takes a few Western accents for some other alphabet.
ENCODINGS = ["utf_8", "utf_16", "utf_16_le", "cp1252"]
SEPARATORS = ",;\t|"
TITLE_ROWS = 30  # at most, above the header


@dataclass(frozen=True)
class Row:
    line: int
    text: str  # as it is in the file, with its line end
    cells: list[str]

    def __getitem__(self, column: int) -> str:
        return self.cells[column].strip() if column < len(self.cells) else ""


@dataclass(frozen=True)
class Sheet:
    path: Path
    encoding: str
    mark: str  # the byte-order mark, if there is one
    separator: str
    rows: list[Row]
    top: int  # the header's index

    @property
    def header(self) -> list[str]:
        return [" ".join(cell.split()) for cell in self.rows[self.top].cells]

    @property
    def body(self) -> list[Row]:
        return self.rows[self.top + 1 :]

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


def read_sheet(path: Path, likeness: Callable[[list[str]], int]) -> Sheet:
    """The header is the row, under any separator, that `likeness` rates highest above 0."""
    content = path.read_bytes()
    if content.startswith((b"PK\x03\x04", b"\xd0\xcf\x11\xe0")):
        raise CourseError(f"{path} is a workbook or a zip. Save the sheet as CSV UTF-8.")
    match = from_bytes(content, cp_isolation=ENCODINGS, threshold=1).best()
    if match is None:
        raise CourseError(f"{path} is not text in a known encoding. Save it as CSV UTF-8.")
    text, encoding = str(match), match.encoding
    if encoding == "utf_16":  # that codec would write this computer's byte order
        encoding += "_be" if content.startswith(codecs.BOM_UTF16_BE) else "_le"
    lines = io.StringIO(text, newline="").readlines()
    rating, _, top, separator = max(
        (
            (likeness(row.cells), len(row.cells), -index, separator)
            for separator in SEPARATORS
            for index, row in enumerate(_rows(path, lines[:TITLE_ROWS], separator, strict=False))
        ),
        key=lambda option: option[:3],
        default=(0, 0, 0, ""),
    )
    if not rating:
        raise CourseError(
            f"{path} has no header with a column of students' ids. Give the LMS's own grade "
            "sheet, or name a column `id` or `username`."
        )
    rows = _rows(path, lines, separator, strict=True)
    return Sheet(path, encoding, "\ufeff" * match.bom, separator, rows, -top)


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
