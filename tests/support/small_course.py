"""A course of two short assignments, in which each secret holds a word found nowhere else."""

import json
import shutil

import nbformat
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook, new_output

from grader.course.release import generate
from grader.course.settings import Course
from support.tutor import ROOT

# One transparent pixel.
PNG = (
    "iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAA"
    "DUlEQVR42mNgYGBgAAAABQABeqhXUAAAAABJRU5ErkJggg=="
)
SOLUTION = (
    "    ### BEGIN SOLUTION\n    {0}solved = number * 2\n    return {0}solved\n    ### END SOLUTION"
)
HIDDEN = "### BEGIN HIDDEN TESTS\n{0}hidden = 21\nassert {0}({0}hidden) == 42\n### END HIDDEN TESTS"
WRITTEN = """### BEGIN SOLUTION
**Model answer.** It is because of {0}modelled reasons.

**Marking guide.**

- **1 point:** You gave the {0}guided reason.
### END SOLUTION"""


def small_course(root):
    """Its assignments are `week1` with the notebook `alpha`, and `week2` with `beta`."""
    (root / "docs").mkdir(parents=True)
    (root / "docs/students.md").write_text("# For students\n\nWork at YOUR_ORG/YOUR_REPO.\n")
    shutil.copy(ROOT / "pyproject.toml", root)
    (root / "helpers/exercises").mkdir(parents=True)
    for name, code in {"__init__": "", "shared": "", "alpha_plots": "", "beta_parts": ""}.items():
        (root / f"helpers/{name}.py").write_text(code)
    (root / "helpers/beta_plots.py").write_text("from helpers import beta_parts, shared\n")
    (root / "source").mkdir()
    terms = "[alpha]\nalphaterm = 'One $x$.'\n[beta]\nbetaterm = 'Two.'\n"
    (root / "source/glossary.toml").write_text(terms)
    course = Course.at(root)
    for week, name in [("week1", "alpha"), ("week2", "beta")]:
        add_notebook(course, week, name)
    return course


def add_notebook(course, week, name, cells=None):
    """Write a source notebook, and what `course build` would make of it."""
    document = new_notebook(cells=cells or cells_of(name))
    document.metadata.kernelspec = {"name": "python3", "language": "python", "display_name": "P"}
    for step in ("source", "solutions", "release"):
        (course.root / step / week).mkdir(parents=True, exist_ok=True)
    for step in ("source", "solutions"):
        nbformat.write(document, course.root / step / week / f"{name}.ipynb")
    for file, content in generate(course, week, name).items():
        (course.folder("release") / week / file).write_bytes(content)
    course.checks_file(name).write_text(json.dumps({"exercises": [name]}))


def cells_of(name):
    figure = new_output("display_data", {"image/png": PNG, "text/plain": "Figure: One dot."})
    answer = f'def {name}(number):\n    """Double it."""\n{SOLUTION.format(name)}'
    return [
        new_markdown_cell(f"# Lesson {name}\n\n**Time:** about 2 hours.", id="title"),
        _code("setup", f"from helpers import {name}_plots\nimport helpers.shared\nresults = []"),
        new_markdown_cell("## 1. Start\n\n**Predict:** what is printed?", id="predict"),
        _code("plain", "print(6 * 7)", "fortytwo"),
        new_markdown_cell("It was even.\n\n### Exercise 1: Double", id="told"),
        _graded(_code(name, answer), solution=True),
        _graded(_code(f"{name}-test", HIDDEN.format(name), f"{name}card"), grade=True, points=1),
        _code("use", f"results.append({name}(3))", figure),
        _code("show", "print(results)", f"{name}printed"),
        new_markdown_cell("### Question 1: Why?", id="ask"),
        _graded(new_markdown_cell(WRITTEN.format(name), id=f"{name}-why"), True, True, points=1),
    ]


def _code(id_, source, output=None):
    if isinstance(output, str):
        output = new_output("stream", name="stdout", text=output)
    return new_code_cell(source, id=id_, outputs=[output] if output else [])


def _graded(cell, solution=False, grade=False, **points):
    flags = {"solution": solution, "grade": grade, "locked": not solution, "task": False}
    cell.metadata.nbgrader = {"grade_id": cell.id, "schema_version": 3, **flags, **points}
    return cell
