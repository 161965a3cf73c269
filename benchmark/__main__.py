"""Time `course grade` against stock nbgrader, as it comes and as well as a tutor could tune it."""

import argparse
import os
import shutil
import subprocess
import sys
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from pathlib import Path

import psutil

from benchmark.classes import make_class
from grader.assignment import Assignment, load
from grader.course import CONFIG, Course
from grader.running.launcher import ONE_THREAD

CORES = os.cpu_count() or 1
PATH = os.pathsep.join([str(Path(sys.executable).parent), os.environ["PATH"]])
ENVIRONMENT = os.environ | {"PATH": PATH, "COURSE_OFFLINE": "1"}


def timed(course: Course, *command: str, **environment: str) -> tuple[float, float]:
    """Seconds, and the most megabytes that any one of the command's processes held."""
    start, peak = time.perf_counter(), 0
    with tempfile.TemporaryFile("w+") as log:
        process = subprocess.Popen(
            command, cwd=course.root, env=ENVIRONMENT | environment, stdout=log, stderr=log
        )
        while process.poll() is None:
            with suppress(psutil.Error, subprocess.TimeoutExpired):
                top = psutil.Process(process.pid)
                peak = max(peak, *(one.memory_info().rss for one in [top, *top.children()]))
                process.wait(0.5)
        if process.returncode:
            log.seek(0)
            sys.exit(f"{' '.join(command)} failed:\n{log.read()[-2000:]}")
    return time.perf_counter() - start, peak / 2**20


def stock(course: Course, assignment: Assignment, tuned: bool) -> float:
    """Seconds for autograde and feedback. Tuned: one process a core, each with its own gradebook."""
    (course.root / CONFIG).write_text("")
    timed(course, "nbgrader", "generate_assignment", assignment.name, "--force")
    shares = [course]
    if tuned:
        students = sorted(course.folder("submitted").iterdir())
        for core in range(1, min(CORES, len(students))):
            root = course.root.with_name(f"{course.root.name}-{core}")
            shutil.copytree(course.root, root, ignore=shutil.ignore_patterns("submitted"))
            for student in students[core::CORES]:
                shutil.move(student, root / "submitted" / student.name)
            shares.append(Course.at(root))

    def grade(share: Course) -> None:
        for step in ("autograde", "generate_feedback"):
            timed(share, "nbgrader", step, assignment.name, **(ONE_THREAD if tuned else {}))

    start = time.perf_counter()
    with ThreadPoolExecutor(len(shares)) as pool:
        list(pool.map(grade, shares))
    return time.perf_counter() - start


def compare(
    course: Course, assignment: Assignment, folder: Path, options: argparse.Namespace
) -> None:
    def made(name: str, size: int, demos: bool = True) -> Course:
        return make_class(course, assignment, size, folder / name, options.seed, demos)

    def ours(size: int) -> float:
        copy = made(f"ours-{size}", size)
        seconds, megabytes = timed(copy, "course", "grade", assignment.name)
        again, _ = timed(copy, "course", "grade", assignment.name)
        print(f"  course grade, {size}: {seconds:.1f} s, {megabytes:.0f} MB; rerun {again:.1f} s")
        shutil.rmtree(copy.root)
        return seconds

    print(f"{assignment.name}, on {CORES} cores")
    seconds = ours(options.students)
    for name in ("stock", "tuned") if options.peers else ():
        tuned = name == "tuned"
        each = stock(made(name, options.peers, not tuned), assignment, tuned) / options.peers
        ratio = each * options.students / seconds
        print(
            f"  {name} nbgrader, the first {options.peers}: {each:.2f} s each; {ratio:.1f} times ours"
        )
    if options.scale:
        print(
            f"  ten times the class takes {ours(10 * options.students) / seconds:.1f} times as long"
        )


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmark", description=__doc__)
    parser.add_argument("assignments", nargs="*")
    parser.add_argument("--students", type=int, default=100)
    parser.add_argument("--peers", type=int, default=20, help="how many of them nbgrader grades")
    parser.add_argument("--scale", action="store_true", help="also grade ten times as many")
    parser.add_argument("--seed", type=int, default=0)
    options, course = parser.parse_args(), Course.at(Path.cwd())
    for name in options.assignments or course.assignments:
        with tempfile.TemporaryDirectory() as folder:
            compare(course, load(course, name), Path(folder), options)


if __name__ == "__main__":
    main()
