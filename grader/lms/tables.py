"""The course's own sheets of marks: one assignment's, and the term's."""

import re
from collections import Counter
from collections.abc import Mapping, Sequence
from pathlib import Path

from grader.course.assignment import Assignment, cell_path
from grader.gradebook.student_record import Status, StudentRecord
from grader.lms.sheet import as_csv
from grader.lms.term_students import TermStudent

FORMULA = re.compile(r"(^|;)(?=[ \"]*[=+@-])")
UNSURE = "cannot be told from another student in some assignment: collect with the worksheet"

Cells = list[str | float | None]


def assignment_table(assignment: Assignment, everyone: Sequence[StudentRecord]) -> list[Cells]:
    uses = Counter(exercise.key for _, exercise in assignment.exercises)
    keys = [
        e.key if uses[e.key] == 1 else cell_path(book.name, e.key)
        for book, e in assignment.exercises
    ]
    rows: list[Cells] = [["student", "name", "status", "total", "late penalty", *keys, "notes"]]
    for one in everyone:
        trusted = one.status is not Status.NEEDS_ATTENTION  # its scores may be for older files
        scores = [one.score(*pair) if trusted else None for pair in assignment.exercises]
        numbers = [one.total, None if one.total is None else one.penalty, *scores]
        notes = "; ".join([*one.reasons, *one.notes])
        rows.append([one.student, one.name, one.status.value, *numbers, notes])
    return rows


def term_table(
    students: Sequence[TermStudent],
    records: Mapping[str, Mapping[str, StudentRecord]],
    out_of: float,
) -> list[Cells]:
    """`records` are by assignment and student. Work that was not handed in adds nothing."""
    rows: list[Cells] = []
    for student in students:
        own = {name: found.get(student.ids.get(name, "")) for name, found in records.items()}
        if not any(own.values()):  # withdrawn
            continue
        states = {name: one.status if one else Status.NOT_SUBMITTED for name, one in own.items()}
        totals = [one.total if one else None for one in own.values()]
        is_final = set(states.values()) <= {Status.GRADED, Status.NOT_SUBMITTED}
        total = sum(filter(None, totals)) if is_final and not student.is_unsure else None
        notes = [f"{name}: {state}" for name, state in states.items() if state is not Status.GRADED]
        names = [one.name for one in own.values() if one and one.name != student.name]
        name = max([*names, student.name], key=lambda name: len(name.split()) > 1)
        notes += [UNSURE] * student.is_unsure
        rows.append([student.id, name, *totals, total, out_of, "; ".join(notes)])
    rows.sort(key=lambda row: str(row[0]))
    return [["student", "name", *records, "total", "out of", "notes"], *rows]


def as_file(rows: list[Cells], output: Path) -> bytes:
    """A workbook or CSV, as the file's name asks."""
    if is_workbook(output):
        from grader.lms.workbook import new_workbook

        return new_workbook([[round(c, 2) if isinstance(c, float) else c for c in r] for r in rows])
    text = as_csv([_as_text(c) if isinstance(c, str) else figure(c) for c in row] for row in rows)
    return text.encode("utf-8-sig", "replace")  # without the mark, Excel garbles accents


def is_workbook(output: Path) -> bool:
    return output.suffix.lower() == ".xlsx"


def figure(value: float | None) -> str:
    return "" if value is None else f"{value:.2f}".rstrip("0").rstrip(".")


def _as_text(text: str) -> str:
    """A spreadsheet runs a cell that starts like a formula. Some also split cells at semicolons."""
    return FORMULA.sub(r"\1'", " ".join(text.split()))
