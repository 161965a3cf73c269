"""Time `course grade` against stock nbgrader, as it comes and as well as a tutor could tune it."""

import shutil
import statistics
import time
from argparse import Namespace
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from IPython.core.interactiveshell import InteractiveShell
from IPython.utils.capture import capture_output

from benchmark.classes import make_class
from benchmark.timing import timed
from grader.course.assignment import Assignment, Role
from grader.course.settings import CONFIG, Course
from grader.grading.workers import cores
from grader.runner.launcher import ONE_THREAD

CORES = cores()


def stock(course: Course, assignment: Assignment, tuned: bool) -> float:
    """Seconds for autograde and feedback. Tuned: a process and a gradebook for each core."""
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


def bare(assignment: Assignment) -> float:
    """Seconds for the cells that grading runs, in this process once it is warm."""
    skipped = (Role.DEMO, Role.INSTALL)
    notebooks = [
        [cell.source for cell in book.cells if cell.kind == "code" and cell.role not in skipped]
        for book in assignment.notebooks
    ]
    shell, times = InteractiveShell.instance(), []
    for _ in range(5):
        start = time.perf_counter()
        with capture_output():
            for sources in notebooks:
                for source in sources:
                    shell.run_cell(source).raise_error()
        times.append(time.perf_counter() - start)
    return statistics.median(times[1:])


def compare(course: Course, assignment: Assignment, folder: Path, options: Namespace) -> None:
    ours = make_class(course, assignment, options.students, folder / "ours", options.seed)
    seconds, megabytes = timed(ours, "course", "grade", assignment.name)
    print(
        f"  course grade, {options.students} on {CORES} cores: {seconds:.1f} s, {megabytes:.0f} MB"
    )
    alone = bare(assignment)
    ratio = seconds * CORES / options.students / alone
    print(f"  the solutions and tests, bare: {alone:.3f} s; each of ours is {ratio:.1f} times that")
    for name, tuned in (("stock", False), ("tuned", True)) if options.peers else ():
        peer = make_class(course, assignment, options.peers, folder / name, options.seed, not tuned)
        each = stock(peer, assignment, tuned) / options.peers
        ratio = each * options.students / seconds
        print(
            f"  {name} nbgrader, {options.peers} of them: {each:.2f} s each, {ratio:.1f} times ours"
        )
