"""Submissions of the three-neuron assignment, and ways to rearrange them."""

import copy
import sqlite3
from contextlib import closing

from nbgrader.api import Gradebook

from grader.authoring.samples import filled_in, right_answers
from grader.course.known_answers import known_answers
from grader.course.settings import CONFIG, Course
from grader.course.sources import load
from support.tutor import ROOT

NAME, FILE = "02-three-neurons", "three_neurons.ipynb"
COURSE = Course.at(ROOT)
# For tests of what only these lessons promise. The course may have further assignments.
LESSONS = ["01-learning-from-data", NAME]
NOTEBOOK = load(COURSE, NAME).notebooks[0]
RIGHT = right_answers(NOTEBOOK)
POINTS = {exercise.key: exercise.points for exercise in NOTEBOOK.coded}
FULL = sum(POINTS.values())
TOTAL = load(COURSE, NAME).points  # with the written questions
SIGMOID, PULL, TRAIN = "sigmoid-activation", "network-pull", "network-train"


def solved(**changes):
    """Every answer right, but for `changes`, whose keys have _ for -. None leaves the stub."""
    answers = RIGHT | {key.replace("_", "-"): code for key, code in changes.items()}
    return filled_in(COURSE, NOTEBOOK, {k: v for k, v in answers.items() if v is not None})


def untouched():
    return filled_in(COURSE, NOTEBOOK, {})


def wrong(key, index=0):
    return known_answers(COURSE, NOTEBOOK.path, key)["wrong"][index]


def position(notebook, cell_id):
    return next(i for i, cell in enumerate(notebook["cells"]) if cell.get("id") == cell_id)


def cell(notebook, cell_id):
    return notebook["cells"][position(notebook, cell_id)]


def code(source):
    return {
        "cell_type": "code",
        "id": f"added-{abs(hash(source))}",
        "metadata": {},
        "source": source,
        "outputs": [],
        "execution_count": None,
    }


def inserted(notebook, after, *sources):
    index = position(notebook, after) + 1
    notebook["cells"][index:index] = [code(s) if isinstance(s, str) else s for s in sources]
    return notebook


def deleted(notebook, *cell_ids):
    notebook["cells"] = [one for one in notebook["cells"] if one.get("id") not in cell_ids]
    return notebook


def moved(notebook, cell_id, after):
    return inserted(notebook, after, notebook["cells"].pop(position(notebook, cell_id)))


def edited(notebook, cell_id, **fields):
    cell(notebook, cell_id).update(fields)
    return notebook


def duplicated(notebook, cell_id, **fields):
    twin = copy.deepcopy(cell(notebook, cell_id)) | {"id": f"{cell_id}-copy"} | fields
    return inserted(notebook, cell_id, twin)


def without(notebook, *fields):
    """Every cell's `id`, `metadata` or both are lost."""
    for one in notebook["cells"]:
        one.pop("id" if "id" in fields else "", None)
        one["metadata"] = {} if "metadata" in fields else one["metadata"]
    return notebook


def configure(course, line):
    with (course.root / CONFIG).open("a") as file:
        file.write(line + "\n")


def automatic(record):
    """The points of each coded exercise."""
    return {one.key: record.score(NOTEBOOK, one) for one in NOTEBOOK.coded}


def losing(*keys):
    return POINTS | dict.fromkeys(keys, 0)


def stored_marks(course):
    """The gradebook's marks and comments, without its random ids."""
    query = """
        SELECT student_id, cell.name, {columns} FROM {table} AS item
        JOIN base_cell AS cell ON cell.id = cell_id
        JOIN submitted_notebook AS book ON book.id = item.notebook_id
        JOIN submitted_assignment AS work ON work.id = book.assignment_id ORDER BY 1, 2"""
    tables = {"grade": "auto_score, manual_score, needs_manual_grade", "comment": "auto_comment"}
    with closing(sqlite3.connect(course.database)) as db:
        return {
            table: db.execute(query.format(table=table, columns=columns)).fetchall()
            for table, columns in tables.items()
        }


def hand_mark(course, student, key, score, comment=None):
    """What formgrader stores when the tutor types a mark."""
    with Gradebook(f"sqlite:///{course.database}") as book:
        grade = book.find_grade(key, NOTEBOOK.name, NAME, student)
        grade.manual_score, grade.needs_manual_grade = score, False
        if comment:
            book.find_comment(key, NOTEBOOK.name, NAME, student).manual_comment = comment
        book.db.commit()
