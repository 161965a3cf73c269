"""The students in a grade sheet or a plain class list."""

import re
from collections.abc import Collection
from dataclasses import dataclass
from pathlib import Path

from grader.errors import CourseError
from grader.intake.safe_names import person_name, student_ids
from grader.lms import headers
from grader.lms.plain import PLAIN
from grader.lms.sheet import Row, Sheet, read_sheet
from grader.lms.system import RowFacts, System
from grader.lms.which_system import system_of_sheet

FOOTERS = ("total", "sum", "average", "mean")
WHOLE_NUMBER = re.compile(r"^(\d+)[.,]00?$")  # an id that a spreadsheet took for a number
EMAIL = re.compile(r"[^@\s]+@[^@\s]+\.\w+")


@dataclass(frozen=True)
class Person:
    given: str  # the id, as the sheet has it
    student: str  # the id, as a folder name
    name: str
    row: Row
    other_ids: dict[str, str]  # that last the term, in lower case, by their squeezed heading
    facts: RowFacts


@dataclass(frozen=True)
class Roster:
    system: System
    sheet: Sheet
    people: list[Person]
    identifying: list[int]  # the columns of ids and names
    warnings: list[str]


def read_roster(path: Path, known: Collection[str]) -> Roster:
    """Of several columns of ids, the one is used that holds the most of those already known."""
    sheet = read_sheet(path, _likeness)
    system = system_of_sheet(sheet.header) or PLAIN
    options = system.id_columns(sheet.header)
    column = max(options, key=lambda column: _overlap(_ids(system, sheet, column), known))
    name_columns = [index for index in system.name_columns(sheet.header) if index != column]
    rows = _ids(system, sheet, column)
    if not rows:
        raise CourseError(f"{path} has no student's id under {sheet.header[column]!r}.")
    ids, facts = student_ids((given for given, _ in rows), known), system.row_facts(sheet)
    lasting = options if system.ids_last else options[1:]
    people = [
        Person(given, ids[given], name, row, _other_ids(sheet, row, lasting), facts(row))
        for given, row in rows
        if headers.squeezed(name := _name(row, name_columns)) not in system.made_up_students
    ]
    if not people:
        raise CourseError(f"{path} has only {system.name}'s made-up student.")
    _require_different_ids(path, people)
    warnings = _names_without_id(sheet, {row.line for _, row in rows}, name_columns)
    return Roster(system, sheet, people, [*options, *name_columns], warnings)


def _likeness(cells: list[str]) -> int:
    """How much a row looks like a header."""
    if not (system := system_of_sheet(cells)):
        return 0
    names = [*headers.FULL_NAMES, *headers.LAST_NAMES, *headers.FIRST_NAMES]
    return len({*system.id_columns(cells), *headers.named(cells, names)})


def _ids(system: System, sheet: Sheet, column: int) -> list[tuple[str, Row]]:
    """The rows that have an id in this column."""
    nobody = (sheet.header[column].lower(), *FOOTERS)
    is_own = system.ids_last or column == system.id_columns(sheet.header)[0]
    read = system.student_id if is_own else str
    return [
        (given, row)
        for row in sheet.body
        if row[column].lower() not in nobody
        if (given := read(WHOLE_NUMBER.sub(r"\1", row[column])))
    ]


def _overlap(rows: list[tuple[str, Row]], known: Collection[str]) -> tuple[int, bool]:
    lowered = {student.lower() for student in known}
    ids = student_ids(given for given, _ in rows).values()
    return sum(student.lower() in lowered for student in ids), bool(rows)


def _other_ids(sheet: Sheet, row: Row, columns: list[int]) -> dict[str, str]:
    found = {
        headers.squeezed(sheet.header[index]): WHOLE_NUMBER.sub(r"\1", row[index]).lstrip("#")
        for index in columns
    }
    # Its heading may be in any language.
    found["email"] = next((cell for cell in row.headings[:8] if EMAIL.fullmatch(cell)), "")
    return {kind: value.lower() for kind, value in found.items() if value}


def _name(row: Row, columns: list[int]) -> str:
    return person_name(", ".join(filter(None, (row[column] for column in columns))))


def _require_different_ids(path: Path, people: list[Person]) -> None:
    first: dict[str, Person] = {}
    for person in people:
        if (twin := first.setdefault(person.student, person)).name != person.name:
            lines = f"lines {twin.row.line} and {person.row.line}"
            raise CourseError(f"{path}, {lines}: two students have the id {person.given!r}.")


def _names_without_id(sheet: Sheet, used: set[int], name_columns: list[int]) -> list[str]:
    first = min(used)
    rows = (row for row in sheet.body if row.line > first and row.line not in used)
    return [f"line {row.line}: {name}" for row in rows if (name := _name(row, name_columns))]
