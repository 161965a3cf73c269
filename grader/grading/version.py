"""A hash of what the course marks a submission by."""

import json
from pathlib import Path

from grader.course.assignment import Assignment, Role
from grader.course.settings import Course
from grader.hashes import hash_values
from grader.runner.limits import Limits


def version(course: Course, assignment: Assignment) -> str:
    """Prose, guides, demos, hints and figures are left out, so correcting them regrades nobody."""
    cells = [
        (book.name, cell.key, cell.points, "" if cell.role is Role.WRITTEN else cell.source)
        for book in assignment.notebooks
        for cell in book.cells
        if cell.role not in (Role.PROSE, Role.INSTALL, Role.DEMO)
    ]
    builds_on = [sorted(exercise.builds_on) for _, exercise in assignment.exercises]
    described = [course.checks_file(book.name) for book in assignment.notebooks]
    checks = [
        (exercise["examples"], exercise["mistakes"])
        for path in filter(Path.exists, described)
        for exercise in json.loads(path.read_bytes())["exercises"]
    ]
    limits = Limits.of(course)
    facts = (cells, builds_on, checks, float(limits.cell_seconds), float(limits.notebook_seconds))
    return hash_values(facts)
