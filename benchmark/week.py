"""Time each command of a tutor's week on one class."""

import shutil
import zipfile
from argparse import Namespace
from datetime import datetime, timedelta
from pathlib import Path

from benchmark.classes import make_class
from benchmark.timing import timed
from grader.course.assignment import Assignment, cell_path
from grader.course.settings import Course
from grader.lms.sheet import as_csv


def time_week(course: Course, assignment: Assignment, folder: Path, options: Namespace) -> None:
    copy = make_class(course, assignment, options.students, folder / "course", options.seed)
    with zipfile.ZipFile(copy.root / "canvas.zip", "w") as download:
        for upload, path in enumerate(sorted(copy.folder("submitted").glob("*/*/*.ipynb"))):
            student = path.parts[-3]
            download.write(path, f"{student}_1{student[1:]}_{upload}_{path.name}")
    students = sorted(path.name for path in copy.folder("submitted").iterdir())
    _write_sheets(copy.root, assignment, [f"1{student[1:]}" for student in students])
    shutil.rmtree(copy.folder("submitted"))
    print(f"  {options.students} students, {(copy.root / 'canvas.zip').stat().st_size >> 20} MB")
    name = assignment.name
    for command in (
        ["--help"],
        ["due", name, "2027-03-01"],  # the first command also makes the gradebook
        ["collect", name, "canvas.zip", "--roster", "sheet.csv"],
        ["collect", name, "canvas.zip", "--roster", "sheet.csv"],
        ["times", name, "times.csv"],
        ["grade", name],
        ["grade", name],
        ["report", name],
        ["export", name, "-o", "marks.csv"],
        ["export", name, "-o", "upload.csv", "--into", "sheet.csv"],
        ["withdraw", f"1{students[0][1:]}"],
        ["drop", name, cell_path(assignment.notebooks[0].name, assignment.exercises[0][1].key)],
        ["export", "-o", "term.xlsx"],
        ["archive", "../archive"],
    ):
        seconds, megabytes = timed(copy, "course", *command)
        memory = f", {megabytes:.0f} MB" if seconds > 2 else ""  # it is sampled twice a second
        shown = " ".join(word for word in command if word != name)
        print(f"  course {shown}: {seconds:.2f} s{memory}", flush=True)


def _write_sheets(folder: Path, assignment: Assignment, ids: list[str]) -> None:
    """Canvas's gradebook, and a sheet with a different time, in words, for each student."""
    start = datetime(2027, 2, 28)
    times = (f"{start + timedelta(minutes=3 * n):%d %B %Y %H:%M}" for n in range(len(ids)))
    sheets = {
        "sheet.csv": [
            ["Student", "ID", f"{assignment.name} (71)"],
            ["Points Possible", "", "100.00"],
            *([f"Student {student}, Made-up", student, ""] for student in ids),
        ],
        "times.csv": [["ID", "Submitted at"], *map(list, zip(ids, times, strict=True))],
    }
    for name, rows in sheets.items():
        (folder / name).write_text(as_csv(rows), encoding="utf-8", newline="")
