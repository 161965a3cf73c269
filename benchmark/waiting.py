"""Time what can keep a tutor waiting: endless loops, and a new course's first command."""

import json
from argparse import Namespace
from pathlib import Path

from benchmark.classes import make_class
from benchmark.timing import timed
from grader.authoring.samples import filled_in, right_answers
from grader.course.assignment import Assignment
from grader.course.settings import Course

STUDENTS, HANGING = 30, 6


def time_waiting(course: Course, assignment: Assignment, folder: Path, options: Namespace) -> None:
    copy = make_class(course, assignment, STUDENTS, folder, options.seed)
    first, second = (
        timed(copy, "course", "due", assignment.name, f"2027-03-{day}")[0] for day in (20, 21)
    )
    print(f"  a new course's first command: {first:.2f} s; its second: {second:.2f} s")

    notebook = assignment.notebooks[-1]
    last = notebook.coded[-1]
    name = min(last.defines)
    endless = {last.key: f"def {name}(*args, **options):\n    while True:\n        pass"}
    document = json.dumps(filled_in(course, notebook, right_answers(notebook) | endless))
    for path in sorted(copy.folder("submitted").glob(f"*/*/{notebook.path.name}"))[:HANGING]:
        path.write_text(document, encoding="utf-8")
    seconds, _ = timed(copy, "course", "grade", assignment.name)
    print(f"  course grade, {STUDENTS} of whom {HANGING} hang in `{name}`: {seconds:.1f} s")
