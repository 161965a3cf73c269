"""Grade a submission in the test's own process, which is much quicker than `course grade`."""

import json
import tempfile
from pathlib import Path

from grader.grading.submission import grade_submission
from support.neurons import FILE, NAME, NOTEBOOK


def grade(launcher, files, assignment=NAME):
    """`files` is a notebook, or notebooks and bytes by name."""
    with tempfile.TemporaryDirectory() as student:
        folder = Path(student, assignment)
        folder.mkdir()
        for name, content in ({FILE: files} if "cells" in files else files).items():
            data = json.dumps(content).encode() if isinstance(content, dict) else content
            (folder / name).write_bytes(data)
        return grade_submission(launcher, "", folder)


def result_of(graded, key):
    return graded.result.cells[f"{NOTEBOOK.name}/{key}"]


def points(graded):
    """For each coded exercise of three_neurons; None where the mark is open."""
    scores = {
        one.key: [result_of(graded, test.key).score(test.points) for test in one.tests]
        for one in NOTEBOOK.coded
    }
    return {key: None if None in parts else sum(parts) for key, parts in scores.items()}
