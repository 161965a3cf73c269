"""The LMS's own sheet, with one column filled, ready to be uploaded."""

import sqlite3
from collections.abc import Mapping, Sequence
from pathlib import Path

from grader.course.assignment import Assignment
from grader.course.settings import Course
from grader.errors import CourseError
from grader.gradebook.exported import exported_marks, record_exported
from grader.gradebook.facts import fact, set_fact
from grader.gradebook.lateness import LatePolicy
from grader.gradebook.people import withdrawn
from grader.gradebook.student_record import StudentRecord
from grader.lms import fill, tables
from grader.lms.column import Column, find_column
from grader.lms.groups import stated_groups, stored_groups
from grader.lms.joining import class_sheet, known_students, name_words, require_same_names
from grader.lms.moodle import NEWER_ROWS
from grader.lms.roster import Roster
from grader.lms.sheet import Sheet
from grader.pages.terminal import listed, who


def fill_sheet(
    course: Course,
    db: sqlite3.Connection,
    assignment: Assignment,
    everyone: Sequence[StudentRecord],
    path: Path,
    asked: str | None,
    output: Path,
) -> tuple[bytes, list[str]]:
    """The file, and lines for the tutor. `assignment` has only the exercises that count."""
    name = assignment.name
    roster = class_sheet(course, db, name, path)
    _require_same_class(course, db, name, roster)
    column = find_column(roster, name, asked, remembered=fact(db, f"column of {name}"))
    scale = column.maximum / assignment.points if column.maximum and assignment.points else 1
    obstacles = _obstacles(course, db, name, roster, everyone)
    filling = fill.decide(roster, column, everyone, scale, obstacles)
    content = _file(roster.sheet, column, filling.marks, output)
    if asked:
        set_fact(db, f"column of {name}", column.key)
    return content, [
        f"Filled in {len(filling.marks)} of {len(roster.people)} rows under {column.title!r}.",
        *_about_scale(column, assignment.points),
        *fill.remarks(filling, roster),
        *_used_before(db, name, roster, filling.marks),
        *roster.system.upload_advice(roster.sheet),
        *roster.sheet.doubts,
    ]


def _require_same_class(
    course: Course, db: sqlite3.Connection, assignment: str, roster: Roster
) -> None:
    known = known_students(course, db, assignment)
    stated, stored = stated_groups(roster).of_student, stored_groups(known).of_student
    if stated and (not stored or any(stored.get(s, group) != group for s, group in stated.items())):
        raise CourseError(
            f"{roster.sheet.path} has groups that the work was not collected with. "
            "Run `course collect` again with it as --roster, and then `course grade`."
        )
    require_same_names(roster, known)


def _obstacles(
    course: Course,
    db: sqlite3.Connection,
    assignment: str,
    roster: Roster,
    everyone: Sequence[StudentRecord],
) -> dict[str, str]:
    """Why a row is left alone, whatever the student's status."""
    records, policy = {one.student: one for one in everyone}, LatePolicy.of(course)
    present = {person.student for person in roster.people}
    rowless = {name_words(r.name) for r in everyone if r.result and r.student not in present}
    found = {}
    for person in roster.people:
        if (record := records.get(person.student)) and record.result:
            found[person.student] = fill.newer_in_sheet(person, record, policy, course.timezone)
        elif person.name and name_words(person.name) in rowless:
            found[person.student] = "there is work under this name, but nothing tells whose it is"
    return found | dict.fromkeys(withdrawn(db, assignment), "withdrawn")


def _about_scale(column: Column, points: float) -> list[str]:
    if not column.maximum:
        return [f"The sheet gives no maximum. The marks are out of {points:g}."]
    scaled = f"so marks were scaled to it from {points:g} points."
    return [f"The sheet's maximum is {column.maximum:g}, {scaled}"] * (column.maximum != points)


def _used_before(
    db: sqlite3.Connection, assignment: str, roster: Roster, marks: Mapping[int, float]
) -> list[str]:
    """Moodle skips a row that it has graded since the worksheet was downloaded."""
    people = [one for one in roster.people if one.facts.graded_at and one.row.line in marks]
    before = exported_marks(db, assignment)
    now = [(one.student, one.facts.graded_at, marks[one.row.line]) for one in people]
    record_exported(db, assignment, now)
    if not any((student, graded_at) in before for student, graded_at, _ in now):
        return []
    changed = [
        f"{who(student, person.name)}: now {tables.figure(mark)}"
        for person, (student, graded_at, mark) in zip(people, now, strict=True)
        if before.get((student, graded_at), set()) - {mark}
    ]
    return [
        "This worksheet has been filled in before. If you uploaded that, it is old now, and "
        f"Moodle will skip the rows that it graded then. {NEWER_ROWS}",
        *listed("Marks that would be skipped, though they have changed", changed),
    ]


def _file(sheet: Sheet, column: Column, marks: Mapping[int, float], output: Path) -> bytes:
    if not tables.is_workbook(output):
        texts = {line: tables.figure(m).replace(".", column.point) for line, m in marks.items()}
        return sheet.filled(column.index, texts)
    from grader.lms import workbook

    if sheet.tab is None:
        return workbook.filled(
            workbook.new_workbook(row.cells for row in sheet.rows),
            0,
            column.index,
            {n: marks[row.line] for n, row in enumerate(sheet.rows, 1) if row.line in marks},
        )
    return workbook.filled(sheet.path.read_bytes(), sheet.tab, column.index, marks)
