"""Time each command of a tutor's week on one class."""

import shutil
import zipfile
from argparse import Namespace
from pathlib import Path

from benchmark.classes import make_class
from benchmark.timing import timed
from grader.course.assignment import Assignment
from grader.course.settings import Course


def time_week(course: Course, assignment: Assignment, folder: Path, options: Namespace) -> None:
    copy = make_class(course, assignment, options.students, folder / "course", options.seed)
    with zipfile.ZipFile(copy.root / "canvas.zip", "w") as download:
        for upload, path in enumerate(sorted(copy.folder("submitted").glob("*/*/*.ipynb"))):
            student = path.parts[-3]
            download.write(path, f"{student}_1{student[1:]}_{upload}_{path.name}")
    shutil.rmtree(copy.folder("submitted"))
    print(f"  {options.students} students, {(copy.root / 'canvas.zip').stat().st_size >> 20} MB")
    name = assignment.name
    for command in (
        ["--help"],
        ["due", name, "2027-03-01"],  # the first command also makes the gradebook
        ["collect", name, "canvas.zip"],
        ["grade", name],
        ["grade", name],
        ["report", name],
        ["export", name, "-o", "marks.csv"],
    ):
        seconds, megabytes = timed(copy, "course", *command)
        memory = f", {megabytes:.0f} MB" if seconds > 2 else ""  # it is sampled twice a second
        print(f"  course {command[0]}: {seconds:.2f} s{memory}", flush=True)
