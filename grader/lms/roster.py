"""The students in a grade sheet or a plain class list."""

import re
from collections.abc import Collection
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path

from dateutil import parser

from grader.errors import CourseError
from grader.intake.safe_names import person_name, student_ids
from grader.lms import headers
from grader.lms.sheet import Row, Sheet, read_sheet

FOOTERS = ("total", "sum", "average", "mean")
WHOLE_NUMBER = re.compile(r"^(\d+)[.,]00?$")  # an id that a spreadsheet took for a number
PARTICIPANT = re.compile(r"\D*(\d+)")
# A whole date and a time, with the year first or the month in words: 01/02/2027 is two days.
CLEAR_TIME = re.compile(
    r"(\d{4}-\d\d-\d\d|.*(\d+\W+[A-Za-z]{3,}|[A-Za-z]{3,}\W+\d+)\W+\d{4})\D+\d+:\d\d(:\d\d)?"
    r"(\s?[AaPp][Mm])?"
)


@dataclass(frozen=True)
class Person:
    given: str  # the id, as the LMS has it
    student: str  # the id, as a folder name
    name: str
    row: Row


@dataclass(frozen=True)
class Roster:
    sheet: Sheet
    people: list[Person]
    identifying: list[int]  # the columns of ids and names
    warnings: list[str]

    def times(self) -> tuple[dict[str, datetime], list[str]]:
        """When Moodle says that each student handed in, and the times that cannot be trusted."""
        column = headers.moodle_time(self.sheet.header)
        times, unclear = {}, []
        for person in self.people:
            text = "" if column is None else person.row[column]
            if moment := _time(text):
                times[person.student] = moment
            elif text.strip("-"):
                unclear.append(f"line {person.row.line}: {text}")
        return times, unclear


def read_roster(path: Path, known: Collection[str]) -> Roster:
    """Of several columns of ids, the one is used that holds the most of those already known."""
    sheet = read_sheet(path, headers.likeness)
    lowered = {student.lower() for student in known}
    options = {column: _ids(sheet, column) for column in headers.id_columns(sheet.header)}

    def overlap(column: int) -> int:
        ids = student_ids(text for text, _ in options[column]).values()
        return sum(student.lower() in lowered for student in ids)

    column = max(options, key=overlap)
    if not (listed := options[column]):
        raise CourseError(f"{path} has no student's id under {sheet.header[column]!r}.")
    ids, names = student_ids((text for text, _ in listed), known), _name_columns(sheet, column)
    people = [Person(text, ids[text], _name(row, names), row) for text, row in listed]
    first: dict[str, Person] = {}
    for person in people:
        if (twin := first.setdefault(person.student, person)).name != person.name:
            lines = f"lines {twin.row.line} and {person.row.line}"
            raise CourseError(f"{path}, {lines}: two students have the id {person.given!r}.")
    used = {row.line for _, row in listed}
    warnings = [
        f"line {row.line}: {name}"
        for row in sheet.body
        if row.line > min(used) and row.line not in used and (name := _name(row, names))
    ]
    return Roster(sheet, people, [*options, *names], warnings)


def _ids(sheet: Sheet, column: int) -> list[tuple[str, Row]]:
    nobody = ("", sheet.rows[sheet.top][column].lower(), *FOOTERS)
    found = [
        (WHOLE_NUMBER.sub(r"\1", row[column]), row)
        for row in sheet.body
        if row[column].lower() not in nobody
    ]
    is_moodle = headers.moodle_grade(sheet.header) is not None or any(
        text.lower().startswith("participant ") for text, _ in found
    )
    if is_moodle and column == headers.id_columns(sheet.header)[0]:
        return [(hit[1], row) for text, row in found if (hit := PARTICIPANT.fullmatch(text))]
    return found


def _name_columns(sheet: Sheet, ids: int) -> list[int]:
    """One column of whole names, or the last name's and the first name's."""
    header = sheet.header
    parts = headers.named(header, headers.LAST_NAMES)[:1]
    parts += headers.named(header, headers.FIRST_NAMES)[:1]
    whole = [column for column in headers.named(header, headers.FULL_NAMES) if column != ids]
    if len(parts) == 2:
        return parts
    if whole or parts:
        return (whole or parts)[:1]
    # Translated headers: go by the places that the systems use.
    if (grade := headers.moodle_grade(header)) is not None:
        return [1] if grade > 1 else []
    return [0, 1] if ids == 2 and any(map(headers.BLACKBOARD_COLUMN.fullmatch, header)) else []


def _name(row: Row, columns: list[int]) -> str:
    return person_name(", ".join(filter(None, (row[column] for column in columns))))


def _time(text: str) -> datetime | None:
    try:
        return parser.parse(" ".join(text.split())) if CLEAR_TIME.fullmatch(text) else None
    except (ValueError, OverflowError):
        return None
