"""Put an answer into a worked notebook, as a student's cell would, and run its check."""

import linecache
from functools import cache

from grader.course.assignment import Role
from grader.course.sources import select
from helpers.checks.exercise import find
from support.neurons import COURSE


def notebook_with(key, *cells):
    """The variables of the worked notebook up to the exercise `key`, after running `cells`."""
    names = {"__name__": "__main__"}
    for cell in (*_cells_up_to(key), *cells):
        file = f"<cell {hash(cell)}>"
        linecache.cache[file] = (len(cell), None, cell.splitlines(keepends=True), file)
        exec(compile(cell, file, "exec"), names)
    return names


def answers_in(key, names):
    return {name: names[name] for name in find(key).arguments}


@cache
def _cells_up_to(key):
    (notebook,) = select(COURSE, [find(key).notebook])
    kept = [cell for cell in notebook.cells if cell.role in (Role.SETUP, Role.LESSON, Role.ANSWER)]
    last = next(index for index, cell in enumerate(kept) if cell.key == key)
    return [cell.source for cell in kept[: last + 1] if cell.kind == "code"]
