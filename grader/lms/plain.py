"""No LMS: a folder or a file for each student, and any sheet with a column of ids."""

import re
from collections.abc import Collection, Sequence
from pathlib import PurePosixPath

from grader.course.assignment import Assignment
from grader.intake.download import Entry
from grader.lms import headers
from grader.lms.sheet import Sheet
from grader.lms.system import Layout, MarkColumn, System

WORK = (".ipynb", ".json", ".zip")  # files that are meant to hold notebooks
PAPERWORK = (".csv", ".tsv", ".xls", ".xlsx", ".txt", ".md", "index.html")  # if they lie loose
MARKS = ("grade", "mark", "marks", "score", "points", "total")


def sort_files(entries: list[Entry], assignment: Assignment) -> Layout:
    layout = Layout(PLAIN.name)
    for entry in entries:
        top, _, below = entry.path.partition("/")
        if student := top if below else _owner(top, assignment):
            attempt = layout.attempt(student)
            attempt.add(entry, below or top)
            attempt.rank = max(attempt.rank, entry.date)
        else:
            layout.strays.append(entry.path)
    return layout


def is_paperwork(path: str) -> bool:
    return "/" not in path and path.lower().endswith(PAPERWORK)


def is_one_student(
    entries: list[Entry], inner: list[Entry], assignment: Assignment, known: Collection[str]
) -> bool:
    """Whether the only folder is a student's own, and not a wrapper around the class."""
    if any(entry.path.split("/")[0] in known for entry in entries):
        return True
    work = [entry for entry in inner if entry.path.lower().endswith(WORK)]
    if {entry.path.split("/")[0] for entry in work} == {assignment.name}:
        return True
    owners = sort_files(work, assignment).handins
    if len(owners) > 1 or any(student in known for student in owners):
        return False
    return any("/" not in entry.path for entry in work)


def _owner(file: str, assignment: Assignment) -> str:
    """ann.zip and ann_NOTEBOOK.ipynb are ann's. NOTEBOOK (1).ipynb could be anyone's."""
    names = "|".join(map(re.escape, [assignment.name, *(b.name for b in assignment.notebooks)]))
    stem = PurePosixPath(file).stem.removesuffix(".ipynb")
    stem = re.sub(rf"[_-]+({names})( ?\(\d+\))?$", "", stem, flags=re.IGNORECASE)
    return "" if is_paperwork(file) or re.search(names, stem, re.IGNORECASE) else stem


def id_columns(header: Sequence[str]) -> list[int]:
    return headers.named(header, headers.IDS) or headers.named(header, ["student"])


def mark_column(sheet: Sheet, index: int) -> MarkColumn:
    beside = headers.first_named(sheet.header, ["maximum grade"])
    stated = [sheet.cell("points possible", index), *(row[beside] for row in sheet.body)]
    is_only = headers.named(sheet.header, MARKS) == [index]
    return MarkColumn(sheet.header[index], next(filter(None, stated), ""), is_sure=is_only)


PLAIN = System(
    "one folder or file for each student",
    id_columns=id_columns,
    mark_column=mark_column,
    student_id=lambda cell: re.sub(r"(?i)^participant (?=\d+$)", "", cell),
)
