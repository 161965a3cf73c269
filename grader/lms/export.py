"""`course export`: the marks as a sheet of their own, or filled into the LMS's."""

import csv
import io
import re
from collections import Counter
from dataclasses import replace
from itertools import count
from pathlib import Path

from grader import files
from grader.course.assignment import Assignment, cell_path
from grader.course.settings import Course
from grader.errors import CourseError
from grader.gradebook.connection import open_gradebook
from grader.gradebook.records import Status, StudentRecord, class_records
from grader.lms.column import find_column, number
from grader.lms.roster import read_roster
from grader.pages.feedback import refresh
from grader.pages.terminal import briefly, listed, who

EXCUSED = ("ex", "exempt")  # Canvas's and Blackboard's words
FORMULA = re.compile(r"(^|;)(?=[ \"]*[=+@-])")


def export(
    course: Course, assignment: Assignment, output: Path, into: Path | None, column: str | None
) -> str:
    if column and not into:
        raise CourseError("--column names a column of the sheet that --into gives. Add --into.")
    if output.is_dir() or output.resolve() == course.database.resolve():
        raise CourseError(f"{output} cannot be written over. Give -o a name such as marks.csv.")
    with open_gradebook(course, assignment) as db:
        everyone = class_records(course, assignment, db)
        refresh(course, assignment, db, everyone)
    if not everyone:
        raise CourseError(f"{assignment.name} has no students yet. Run `course collect`.")
    if into:
        content, lines = _fill(course, assignment, everyone, into, column)
        if output.exists() and output.samefile(into) and content != into.read_bytes():
            lines.append(f"The sheet as it was is kept in {_keep_copy(into)}.")
    else:
        blank = [_why_blank(one) for one in everyone if one.total is None]
        content = _table(assignment, everyone)
        lines = [f"{len(everyone) - len(blank)} of {len(everyone)} students have a total."]
        lines += briefly("Left blank", blank)
    files.write(output, content)
    return "\n".join([*lines, f"Wrote {output}."])


def _table(assignment: Assignment, everyone: list[StudentRecord]) -> bytes:
    uses = Counter(exercise.key for _, exercise in assignment.exercises)
    keys = [
        e.key if uses[e.key] == 1 else cell_path(book.name, e.key)
        for book, e in assignment.exercises
    ]
    text = io.StringIO()
    writer = csv.writer(text)
    writer.writerow(["student", "name", "status", "total", "late penalty", *keys, "notes"])
    for one in everyone:
        trusted = one.status is not Status.NEEDS_ATTENTION  # its scores may be for older files
        scores = [one.score(*pair) if trusted else None for pair in assignment.exercises]
        numbers = [one.total, None if one.total is None else one.penalty, *scores]
        notes = _as_text("; ".join([*one.reasons, *one.notes]))
        person = [_as_text(one.student), _as_text(one.name), one.status]
        writer.writerow([*person, *map(_figure, numbers), notes])
    return text.getvalue().encode("utf-8-sig", "replace")  # without the mark, Excel garbles accents


def _fill(
    course: Course,
    assignment: Assignment,
    everyone: list[StudentRecord],
    into: Path,
    asked: str | None,
) -> tuple[bytes, list[str]]:
    records = {one.student: one for one in everyone}
    roster = read_roster(into, records)
    present = {person.student for person in roster.people}
    if not present & records.keys():
        raise CourseError(
            f"{into} has none of this assignment's students: its ids are like "
            f"{roster.people[0].given!r}, and theirs like {everyone[0].student!r}."
        )
    others = course.assignments_besides(assignment.name)
    column = find_column(roster, assignment.name, others, asked)
    scale = column.maximum / assignment.points if column.maximum and assignment.points else 1
    values, blank, kept, changed = {}, [], [], []
    for person in roster.people:
        one = records.get(person.student, StudentRecord(person.student, "", Status.NOT_SUBMITTED))
        one, before = replace(one, name=person.name or one.name), person.row[column.index]
        is_mark = number(before) is not None
        if before.lower() in EXCUSED:
            kept.append(f"{who(one.student, one.name)}: excused")
        elif one.total is None and is_mark:
            kept.append(f"{_why_blank(one)}, but the sheet has {before}")
        elif one.total is None:
            blank.append(_why_blank(one))
        else:
            mark = values[person.row.line] = _figure(one.total * scale).replace(".", column.point)
            if is_mark and number(before) != number(mark):
                changed.append(f"{who(one.student, one.name)}: {before} is now {mark}")
    absent = [who(one.student, one.name) for one in everyone if one.student not in present]
    lines = [f"Filled in {len(values)} of {len(roster.people)} rows under {column.title!r}."]
    if not column.maximum:
        lines.append(f"The sheet gives no maximum. The marks are out of {assignment.points:g}.")
    elif scale != 1:
        lines.append(
            f"The sheet's maximum is {column.maximum:g}, so marks were scaled to it "
            f"from {assignment.points:g} points."
        )
    lines += briefly("Left blank", blank) + listed("Left as the sheet had it", kept)
    lines += listed("Changed", changed) + listed("Not in the sheet", absent)
    lines += listed("Rows without an id", roster.warnings)
    return roster.sheet.filled(column.index, values), lines


def _keep_copy(sheet: Path) -> Path:
    names = (sheet.with_name(f"{sheet.stem}.before-{n}{sheet.suffix}") for n in count(1))
    copy = next(path for path in names if not path.exists())
    files.write(copy, sheet.read_bytes())
    return copy


def _why_blank(record: StudentRecord) -> str:
    return f"{who(record.student, record.name)}: {record.status}"


def _figure(value: float | None) -> str:
    return "" if value is None else f"{value:.2f}".rstrip("0").rstrip(".")


def _as_text(text: str) -> str:
    """A spreadsheet runs a cell that starts like a formula. Some also split cells at semicolons."""
    return FORMULA.sub(r"\1'", " ".join(text.split()))
