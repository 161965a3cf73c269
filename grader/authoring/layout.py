"""Faults in an assignment that can be seen without running it."""

import re
from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import fields
from difflib import get_close_matches
from typing import Any

from grader.course.assignment import Notebook, Role
from grader.course.known_answers import assignments_file, known_answers, read_tables
from grader.course.settings import Course
from grader.course.sources import load, notebooks_besides, side_files
from grader.errors import CourseError
from grader.gradebook.cells import require_same_cells
from grader.marking import guide
from helpers.checks.exercise import Example

KEYS = {"builds_on": list, "hints": list, "options": list, "working": dict, "equivalent": dict}
# For each list of tables: the keys that an entry needs, and those that it may have besides.
ENTRIES = {
    "example": ({"code"}, {field.name for field in fields(Example)} - {"expected", "working"}),
    "right": ({"name", "code"}, set()),
    "wrong": ({"name", "code"}, {"message", "hidden"}),
}
DELIMITERS = [
    f"{end} {what}"
    for end in ("BEGIN", "END")
    for what in ("SOLUTION", "HIDDEN TESTS", "MARK SCHEME")
]
LOCAL_PICTURE = re.compile(r"""(?:!\[[^\]]*\]\(|<img [^>]*src=["'])(?!https?:|data:)([^)"' ]+)""")


def faults_of_layout(course: Course, notebooks: list[Notebook]) -> list[str]:
    faults = []
    for name in dict.fromkeys(notebook.path.parent.name for notebook in notebooks):
        assignment = load(course, name)
        try:
            require_same_cells(course, assignment)
        except CourseError as error:
            faults.append(str(error))
        others = [  # a draft that is not being built holds nothing up
            book
            for book in notebooks_besides(course, name)
            if course.checks_file(book.name).exists()
            or book.path in {one.path for one in notebooks}
        ]
        faults += _repeated_names(assignment.notebooks, others)
        catalogue = assignments_file(course, assignment.notebooks[0].path)
        keys = {exercise.key for _, exercise in assignment.exercises}
        for key in sorted(read_tables(course, catalogue).keys() - keys):
            faults.append(f"{catalogue.relative_to(course.root)}: no answer cell has the id {key}.")
    for notebook in notebooks:
        found = [*_lost_on_colab(course, notebook), *_of_known_answers(course, notebook)]
        found += _secrets_left_in(notebook)
        faults += [f"{notebook.path.name}, {fault}" for fault in found]
    return list(dict.fromkeys(faults))


def _repeated_names(notebooks: tuple[Notebook, ...], others: list[Notebook]) -> list[str]:
    """A check finds its exercise by name alone. Ordinary notebooks have no checks."""

    def names(books: tuple[Notebook, ...]) -> Iterator[str]:
        for book in (book for book in books if not book.ordinary):
            yield f"notebook {book.name}"
            yield from (f"exercise {exercise.key}" for exercise in book.coded)

    counts = Counter(names((*notebooks, *others)))
    repeated = [name for name in names(notebooks) if counts[name] > 1]
    return [f"The course has more than one {name}. Rename one of them." for name in repeated]


def _secrets_left_in(notebook: Notebook) -> Iterator[str]:
    """What was meant to be taken out for students, but nbgrader leaves."""
    for number, cell in enumerate(notebook.cells, start=1):
        for line in cell.released.splitlines():
            words = line.strip("#= \t").upper()
            if line.lstrip()[:1] in ("#", "=") and get_close_matches(words, DELIMITERS, 1, 0.85):
                yield f"cell {number}: nbgrader does not know {line.strip()!r}. Check it."
        is_written = cell.role is Role.WRITTEN and not cell.task
        if is_written and (guide.START.search(cell.released) or guide.ITEM.search(cell.released)):
            yield f"cell {number}: students would get the marking guide. Move it into the solution."
        if not notebook.ordinary and "def _hidden(" in cell.released:
            yield f"cell {number}: students would get _hidden. Put it between the delimiters."


def _lost_on_colab(course: Course, notebook: Notebook) -> Iterator[str]:
    """A notebook with an install cell is meant for Colab too."""
    if notebook.ordinary or not any(cell.role is Role.INSTALL for cell in notebook.cells):
        return
    name = notebook.path.parent.name
    setup = "\n".join(cell.source for cell in notebook.cells if cell.role is Role.SETUP)
    call = f'helpers.copy_files("{name}")'
    beside = [file for file in side_files(course, name) if not file.startswith(".")]
    if beside and call not in setup.replace("'", '"'):
        yield f"the setup cell: add {call}, or Colab will lack the side files."
    for number, cell in enumerate(notebook.cells, start=1):
        for file in LOCAL_PICTURE.findall(cell.released if cell.kind != "code" else ""):
            yield (
                f"cell {number}: Colab would not show {file}. Put the file beside the notebook, "
                'and helpers.picture("FILE", "What it shows.") in a cell tagged demo.'
            )


def _of_known_answers(course: Course, notebook: Notebook) -> Iterator[str]:
    for exercise in notebook.coded:
        for key, value in known_answers(course, notebook.path, exercise.key).items():
            if fault := _of_key(key, value):
                yield f"{exercise.key}: in its known answers, {fault}."


def _of_key(key: str, value: Any) -> str:
    if key not in KEYS | ENTRIES:
        return f"{key} is none of {', '.join([*KEYS, *ENTRIES])}"
    if key in KEYS:
        shape = "a list" if KEYS[key] is list else "a table"
        return "" if isinstance(value, KEYS[key]) else f"{key} must be {shape}"
    needed, optional = ENTRIES[key]
    with suppress(AttributeError, TypeError):
        for entry in value:
            if missing := needed - entry.keys():
                return f"an entry of {key} lacks {min(missing)}"
            if extra := entry.keys() - needed - optional:
                return f"an entry of {key} cannot have {min(extra)}"
        return ""
    return f"each {key} needs a heading in double brackets"
