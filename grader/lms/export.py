"""`course export`: the marks as a sheet of their own, or filled into the LMS's."""

import sqlite3
from itertools import count
from pathlib import Path

from grader import files
from grader.course.assignment import Assignment
from grader.course.settings import Course
from grader.course.sources import load
from grader.errors import CourseError
from grader.gradebook.connection import open_gradebook
from grader.gradebook.dropped import counted
from grader.gradebook.records import class_records, each_student
from grader.gradebook.student_record import StudentRecord
from grader.intake.folder import submitted
from grader.lms import tables
from grader.lms.term_students import term_students
from grader.lms.upload import fill_sheet
from grader.pages.feedback import refresh
from grader.pages.terminal import briefly, listed, who

NOT_WRITTEN = (".xls", ".xlsm", ".ods", ".numbers", ".pdf")  # a sheet may be text named .xls


def export(
    course: Course, assignment: Assignment, output: Path, into: Path | None, column: str | None
) -> str:
    if column and not into:
        raise CourseError("--column names a column of the sheet that --into gives. Add --into.")
    _require_writable(course, output, into)
    with open_gradebook(course, assignment) as db:
        if not (everyone := _current_records(course, assignment, db)):
            raise CourseError(f"{assignment.name} has no students yet. Run `course collect`.")
        assignment = counted(db, assignment)
        if into:
            content, lines = fill_sheet(course, db, assignment, everyone, into, column, output)
        else:
            content = tables.as_file(tables.assignment_table(assignment, everyone), output)
            blank = [f"{who(r.student, r.name)}: {r.status}" for r in everyone if r.total is None]
            lines = [f"{len(everyone) - len(blank)} of {len(everyone)} students have a total."]
            lines += briefly("Left blank", blank)
    if into and output.exists() and output.samefile(into) and content != into.read_bytes():
        lines.append(f"The sheet as it was is kept in {_keep_copy(into)}.")
    files.write(output, content)
    return "\n".join([*lines, f"Wrote {output}."])


def export_term(course: Course, output: Path) -> str:
    """A row for each person, with their total in each assignment that anyone has handed in."""
    _require_writable(course, output, None)
    assignments = [load(course, name) for name in course.assignments if submitted(course, name)]
    if not assignments:
        raise CourseError("No assignment has any work yet. Run `course collect`.")
    records, out_of = {}, 0.0
    for assignment in assignments:
        with open_gradebook(course, assignment) as db:
            everyone = _current_records(course, assignment, db)
            records[assignment.name] = {one.student: one for one in everyone}
            out_of += counted(db, assignment).points
    with open_gradebook(course, assignments[0]) as db:
        rows = tables.term_table(term_students(course, db), records, out_of)
    files.write(output, tables.as_file(rows, output))
    blank = [f"{who(str(row[0]), str(row[1]))}: {row[-1]}" for row in rows if row[-3] is None]
    students = len(rows) - 1
    heading = f"{students - len(blank)} of {students} students have a total for the term"
    heading += f", out of {out_of:g}. Work that was not handed in adds nothing."
    return "\n".join([heading, *listed("Left blank", blank), f"Wrote {output}."])


def _current_records(
    course: Course, assignment: Assignment, db: sqlite3.Connection
) -> list[StudentRecord]:
    records = class_records(course, assignment, db)
    refresh(course, assignment, db, records)
    return each_student(records)


def _require_writable(course: Course, output: Path, into: Path | None) -> None:
    if output.is_dir() or output.resolve() == course.database.resolve():
        raise CourseError(f"{output} cannot be written over. Give -o a name such as marks.csv.")
    if output.suffix.lower() in NOT_WRITTEN and not (into and into.suffix == output.suffix):
        raise CourseError(f"{output.suffix} files cannot be written. End -o in .csv or .xlsx.")


def _keep_copy(sheet: Path) -> Path:
    names = (sheet.with_name(f"{sheet.stem}.before-{n}{sheet.suffix}") for n in count(1))
    copy = next(path for path in names if not path.exists())
    files.write(copy, sheet.read_bytes())
    return copy
