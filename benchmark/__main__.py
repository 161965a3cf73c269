"""Time the course. With no part named: grading, waiting, marking and ordinary."""

import argparse
import os
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmark.grading import compare
from benchmark.lessons import time_lessons
from benchmark.marking import time_marking
from benchmark.ordinary import time_ordinary
from benchmark.waiting import time_waiting
from benchmark.week import time_week
from grader.course.settings import Course
from grader.course.sources import load

# Each is run on every assignment, with this many students unless told otherwise.
PARTS = {
    "grading": (compare, 100),
    "waiting": (time_waiting, 0),
    "marking": (time_marking, 1000),
    "week": (time_week, 100),
    "lessons": (time_lessons, 0),
}
ORDINARY = "ordinary"  # brings an assignment of its own


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmark", description=__doc__)
    parser.add_argument("part", nargs="?", choices=[*PARTS, ORDINARY])
    parser.add_argument("--assignment", help="only this one")
    parser.add_argument("--students", type=int)
    parser.add_argument("--peers", type=int, default=20, help="how many of them nbgrader grades")
    parser.add_argument("--seed", type=int, default=0)
    options = parser.parse_args()
    os.environ["COURSE_OFFLINE"] = "1"
    for part in [options.part] if options.part else ["grading", "waiting", "marking", ORDINARY]:
        _run(part, argparse.Namespace(**vars(options)))


def _run(part: str, options: argparse.Namespace) -> None:
    if part == ORDINARY:
        print("an ordinary nbgrader assignment", flush=True)
        options.students = options.students or 100
        with TemporaryDirectory() as folder:
            return time_ordinary(Path(folder), options)
    course, (time_part, students) = Course.at(Path.cwd()), PARTS[part]
    options.students = options.students or students
    for name in [options.assignment] if options.assignment else course.assignments:
        print(f"{name}: {part}", flush=True)
        with TemporaryDirectory() as folder:
            time_part(course, load(course, name), Path(folder), options)


if __name__ == "__main__":
    main()
