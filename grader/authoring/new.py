"""`course new`: a small working assignment to start from."""

import re
import tomllib
from pathlib import Path
from typing import Any

import jinja2

from grader import files
from grader.course.known_answers import assignments_file
from grader.course.settings import Course
from grader.errors import CourseError

METADATA = {
    "kernelspec": {"display_name": "Python 3", "language": "python", "name": "python3"},
    "language_info": {"name": "python"},
}


def new(course: Course, name: str) -> list[Path]:
    """Write the notebook and its known answers, and return their paths."""
    if not re.fullmatch(r"[A-Za-z0-9][A-Za-z0-9_-]{0,39}", name):
        raise CourseError(
            f"{name!r} cannot be a name. Use up to 40 letters, digits, - and _, as in 03-means."
        )
    if not (course.root / "helpers" / "checks").is_dir():
        raise CourseError("a new assignment needs this course's helpers/, which is not here.")
    path = course.folder("source") / name / f"{_notebook_name(course, name)}.ipynb"
    known = assignments_file(course, path)
    if taken := [one for one in (path.parent, known) if one.exists()]:
        raise CourseError(f"{taken[0]} exists already. Choose another name.")
    templates = jinja2.Environment(
        loader=jinja2.PackageLoader("grader.authoring"), keep_trailing_newline=True
    )
    words = {"assignment": name, "notebook": path.stem, "prefix": path.stem.replace("_", "-")}
    cells = tomllib.loads(templates.get_template("notebook.toml.jinja").render(words))["cell"]
    document = {"cells": [_cell(**cell) for cell in cells], "metadata": METADATA}
    files.write(path, files.as_json(document | {"nbformat": 4, "nbformat_minor": 5}))
    files.write(known, templates.get_template("answers.toml.jinja").render(words))
    return [path, known]


def _notebook_name(course: Course, assignment: str) -> str:
    """03-column-means gives column_means, unless the course has a notebook of that name."""
    taken = {path.stem.replace("-", "_") for path in course.folder("source").glob("*/*.ipynb")}
    whole = assignment.replace("-", "_")
    for name in (whole.lstrip("0123456789_"), whole):
        if name and name not in taken:
            return name
    raise CourseError(f"the course has a notebook called {whole} already. Choose another name.")


def _cell(
    id: str, prose: str = "", code: str = "", tag: str = "", answer: bool = False, points: int = 0
) -> dict[str, Any]:
    metadata: dict[str, Any] = {"tags": [tag]} if tag else {}
    if answer or points:
        flags = {"solution": answer, "grade": bool(points), "locked": not answer, "task": False}
        flags |= {"points": points} if points else {}  # type: ignore[dict-item]
        metadata["nbgrader"] = {"grade_id": id, "schema_version": 3, **flags}
    cell = {"id": id, "metadata": metadata, "source": (prose or code).strip().splitlines(True)}
    if prose:
        return cell | {"cell_type": "markdown"}
    return cell | {"cell_type": "code", "execution_count": None, "outputs": []}
