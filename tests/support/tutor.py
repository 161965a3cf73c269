"""Ways to act as a tutor or a student in a test."""

import json
import os
import subprocess
import sys
from pathlib import Path

from grader.course.settings import Course
from grader.course.sources import load
from grader.gradebook.connection import open_gradebook
from grader.gradebook.records import class_records

ROOT = Path(__file__).parents[2]
BIN = Path(sys.executable).parent


def run(course, program, *arguments, succeeds=True, **environment):
    """Run `course` or `nbgrader` in a course's folder. Returns all that it printed."""
    done = subprocess.run(
        [BIN / program, *map(str, arguments)],
        cwd=course.root,
        env=os.environ | {"PATH": f"{BIN}{os.pathsep}{os.environ['PATH']}"} | environment,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        text=True,
    )
    assert (done.returncode == 0) == succeeds, done.stdout
    return done.stdout


def hand_in(course, student, assignment, files):
    """Put files under submitted/. A dictionary is written as a notebook."""
    folder = course.folder("submitted") / student / assignment
    folder.mkdir(parents=True, exist_ok=True)
    for name, content in files.items():
        content = json.dumps(content, indent=1) if isinstance(content, dict) else content
        (folder / name).write_bytes(content.encode() if isinstance(content, str) else content)
    return folder


def records_of(course, name):
    course = Course.at(course.root)  # its settings may have changed
    assignment = load(course, name)
    with open_gradebook(course, assignment) as db:
        return {record.student: record for record in class_records(course, assignment, db)}
