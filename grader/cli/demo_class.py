"""`course demo`: a tutor's week with a made-up class, in a copy of the course under `demo/`."""

import contextlib
import csv
import json
import random
import shlex
import shutil
import subprocess
import sys
import zipfile
from collections.abc import Iterator
from datetime import datetime, timedelta
from pathlib import Path
from typing import Any

from grader.authoring.samples import filled_in, mixed_answers
from grader.cli.demo_marking import mark_most, written_answers
from grader.course.assignment import Assignment
from grader.course.scratch import scratch_copy
from grader.course.settings import CONFIG, Course
from grader.course.sources import load
from grader.errors import CourseError
from grader.runner import sandbox

STUDENTS = [f"demo{number:02}" for number in range(1, 31)]
MARKER = ".made-by-course-demo"
DUE = datetime(2027, 3, 1, 17)
SETTINGS = (
    'c.Course.timezone = "UTC"\nc.Course.late_percent_per_day = 10\nc.Course.cell_seconds = 4\n'
)
RIGHT, UNTOUCHED, RENAMED, CUT_SHORT, HANGS, LATE, ABSENT = STUDENTS[:7]
STILL_TO_MARK = STUDENTS[-8:]


def run_demo(course: Course) -> None:
    folder = course.root / "demo"
    if folder.exists() and not (folder / MARKER).exists():
        raise CourseError(f"{folder} was not made by this command. Move it, and try again.")
    shutil.rmtree(folder, ignore_errors=True)
    folder.mkdir(exist_ok=True)
    (folder / MARKER).touch()
    scratch_copy(course, folder)
    with (folder / CONFIG).open("a", encoding="utf-8") as settings:
        settings.write(SETTINGS)
    copy = Course.at(folder)
    assignment = max(
        (load(copy, name) for name in copy.assignments[::-1]), key=lambda one: one.points
    )
    name = assignment.name
    _write_download(copy, assignment, folder / "download.zip")
    _write_sheet(assignment, folder / "sheet.csv")
    print(f"A made-up class of {len(STUDENTS)} has handed in {name}.")
    with contextlib.chdir(folder):
        _run("due", name, f"{DUE:%Y-%m-%dT%H:%M}")
        _run("collect", name, "download.zip", "--roster", "sheet.csv")
        # The demo's answers are the course's own, so they are safe where there is no sandbox.
        _run("grade", name, *(["--no-sandbox"] if sandbox.missing() else []))
        mark_most(copy, assignment, leave={CUT_SHORT, *STILL_TO_MARK})
        _run("report", name)
        _run("export", name, "-o", "marks.csv")
        _run("export", name, "-o", "upload.csv", "--into", "sheet.csv")
        _run("return", name, "-o", "feedback.zip")
    with (folder / "marks.csv").open(encoding="utf-8-sig", newline="") as marks:
        print()
        for row in list(csv.DictReader(marks))[:10]:
            print(f"  {row['student']}  {row['total']:>5}  {row['status']}")
    print("  ... and the rest are in demo/marks.csv.\n\nOpen these in a browser:")
    print(f"  demo/reports/{name}/report.html")
    for student in (RIGHT, UNTOUCHED, STUDENTS[7]):
        print(f"  demo/feedback/{student}/{name}/feedback.html")
    installed = Path(sys.executable).with_name("course")
    program = shlex.quote(str(installed)) if installed.exists() else "course"
    print("\nSome answers are left for you to mark. Run this, and open the link that it prints:")
    print(f"  (cd demo && {program} mark {name})")
    print("\nTo read the course's website, run this and open the address that it prints:")
    print(f"  {program} preview")


def _run(*arguments: str) -> None:
    print("\n$ course", *arguments, flush=True)
    if subprocess.run([sys.executable, "-m", "grader", *arguments]).returncode:
        raise CourseError("the demo stopped.")


def _write_download(course: Course, assignment: Assignment, path: Path) -> None:
    """Named as Blackboard names its bulk download."""
    chance = random.Random(3)
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as download:
        for student in STUDENTS:
            time = DUE + timedelta(hours=30 if student == LATE else -chance.randint(1, 70))
            for file, text in _files(course, assignment, student, chance):
                stamp = f"{time:%Y-%m-%d-%H-%M-%S}"
                download.writestr(f"{assignment.name}_{student}_attempt_{stamp}_{file}", text)


def _files(
    course: Course, assignment: Assignment, student: str, chance: random.Random
) -> Iterator[tuple[str, str]]:
    for notebook in assignment.notebooks if student != ABSENT else ():
        answers: dict[str, Any] = mixed_answers(course, notebook, chance, chance.uniform(0.05, 0.5))
        answers |= written_answers(notebook, random.Random(student), whole=student == RIGHT)
        if student in (RIGHT, UNTOUCHED):
            coded = {one.key: one.answer.worked for one in notebook.coded}
            answers = answers | coded if student == RIGHT else {}
        if student == HANGS and notebook.coded:
            answers[notebook.coded[-1].key] = "while True:\n    pass"
        text = json.dumps(filled_in(course, notebook, answers), indent=1)
        prefix = "Copy of " if student == RENAMED else ""
        yield prefix + notebook.path.name, text[:5000] if student == CUT_SHORT else text


def _write_sheet(assignment: Assignment, path: Path) -> None:
    column = f"{assignment.name} [Total Pts: {assignment.points:g} Score] |1001"
    with path.open("w", encoding="utf-8-sig", newline="") as file:
        sheet = csv.writer(file, quoting=csv.QUOTE_ALL)
        sheet.writerow(["Last Name", "First Name", "Username", column])
        sheet.writerows([f"Student {id_[-2:]}", "Made-up", id_, ""] for id_ in STUDENTS)
