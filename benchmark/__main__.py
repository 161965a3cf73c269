"""Time the course: grading beside nbgrader, the tutor's other commands, or the lessons."""

import argparse
import tempfile
from pathlib import Path

from benchmark import grading, lessons, week
from grader.course.settings import Course
from grader.course.sources import load

PARTS = {"grading": grading.compare, "week": week.time_week, "lessons": lessons.time_lessons}


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmark", description=__doc__)
    parser.add_argument("part", nargs="?", choices=PARTS, default="grading")
    parser.add_argument("--assignment", help="only this one")
    parser.add_argument("--students", type=int, default=100)
    parser.add_argument("--peers", type=int, default=20, help="how many of them nbgrader grades")
    parser.add_argument("--seed", type=int, default=0)
    options, course = parser.parse_args(), Course.at(Path.cwd())
    for name in [options.assignment] if options.assignment else course.assignments:
        print(name, flush=True)
        with tempfile.TemporaryDirectory() as folder:
            PARTS[options.part](course, load(course, name), Path(folder), options)


if __name__ == "__main__":
    main()
