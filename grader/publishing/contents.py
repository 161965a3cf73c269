"""What the students' repository holds."""

import re
import tomllib
from collections.abc import Iterator
from pathlib import Path
from typing import Any
from urllib.parse import quote

import jinja2

from grader.course.assignment import Notebook, Role
from grader.course.settings import Course
from grader.course.sources import select
from grader.errors import CourseError

PLACEHOLDER = "YOUR_ORG/YOUR_REPO"
TITLE = re.compile(r"^# +(.+)", re.MULTILINE)
# Every other dependency of the course goes to students, so a new lesson's package does too.
TUTORS_TOOLS = {
    "charset-normalizer",
    "cheroot",
    "dateparser",
    "filelock",
    "flask",
    "joblib",
    "landlock",
    "latex2mathml",
    "markdown-it-py",
    "mdit-py-plugins",
    "myst-nb",
    "nbgitpuller",
    "nbgrader",
    "nbval",
    "nh3",
    "openpyxl",
    "psutil",
    "pyseccomp",
    "python-dateutil",
    "sphinx",
    "sphinx-book-theme",
}
CONDA_NAMES = {"torch": "pytorch-cpu"}


def contents(course: Course, repo: str) -> dict[str, bytes]:
    """Each file by its path in the repository."""
    notebooks = {f"{book.path.parent.name}/{book.path.name}": book for book in select(course)}
    made = {
        name: (course.folder("release") / name)
        .read_bytes()
        .replace(PLACEHOLDER.encode(), repo.encode())
        for name in notebooks
    }
    made |= {path.as_posix(): (course.root / path).read_bytes() for path in _helpers(course)}
    templates = jinja2.Environment(
        loader=jinja2.PackageLoader("grader.publishing"),
        trim_blocks=True,
        keep_trailing_newline=True,
        undefined=jinja2.StrictUndefined,
    )
    values = _project(course) | {
        "repo": repo,
        "lessons": [(_title(book), quote(name)) for name, book in notebooks.items()],
        "guide": TITLE.sub("", _text(course, "docs/students.md"), count=1).strip(),
    }
    for name in ("README.md", "pyproject.toml", "environment.yml", ".gitignore"):
        made[name] = templates.get_template(f"{name.lstrip('.')}.jinja").render(values).encode()
    return made


def _helpers(course: Course) -> Iterator[Path]:
    for path in sorted((course.root / "helpers").rglob("*")):
        inside = path.relative_to(course.root)
        if path.is_file() and not any(one.startswith((".", "__pycache__")) for one in inside.parts):
            yield inside


def _title(notebook: Notebook) -> str:
    found = TITLE.search("\n".join(one.source for one in notebook.cells if one.role is Role.PROSE))
    return found[1] if found else notebook.name


def _project(course: Course) -> dict[str, Any]:
    """The students' packages, with the bounds that the course itself has."""
    try:
        project = tomllib.loads(_text(course, "pyproject.toml"))["project"]
        split = (re.split(r"(?=[^\w.-]|$)", one, maxsplit=1) for one in project["dependencies"])
        needed = {name: bound for name, bound in split if name.lower() not in TUTORS_TOOLS}
        return {
            "name": project["name"],
            "version": project["version"],
            "python": project["requires-python"],
            "for_pip": [name + bound for name, bound in needed.items()],
            "for_conda": [CONDA_NAMES.get(name, name) + bound for name, bound in needed.items()],
        }
    except (tomllib.TOMLDecodeError, KeyError) as error:
        raise CourseError(f"pyproject.toml cannot be used: {error!r}") from error


def _text(course: Course, name: str) -> str:
    if not (course.root / name).is_file():
        raise CourseError(f"the course has no {name}, and the students' repository needs it.")
    return (course.root / name).read_text(encoding="utf-8")
