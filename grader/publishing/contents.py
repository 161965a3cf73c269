"""What the students' repository holds."""

import re
import tomllib
from collections.abc import Collection, Sequence
from pathlib import Path
from typing import Any

import jinja2

from grader.course.settings import Course
from grader.errors import CourseError
from grader.publishing.lessons import PLACEHOLDER, TITLE, Lesson, side_files
from grader.publishing.needed_helpers import helpers_for
from grader.publishing.worked import SOLUTIONS, with_solutions

# Every other dependency of the course goes to students, so a new lesson's package does too.
TUTORS_TOOLS = {
    "chardet",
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
    "nbgrader",
    "nbval",
    "nh3",
    "openpyxl",
    "psutil",
    "pyseccomp",
    "python-dateutil",
    "scipy",
    "sphinx",
    "sphinx-book-theme",
}
CONDA_NAMES = {"torch": "pytorch-cpu"}


def contents(
    course: Course, repo: str, lessons: Sequence[Lesson], solved: Collection[str] = ()
) -> dict[str, bytes]:
    """Each file but the website's, by its path in the repository."""
    made: dict[str, bytes] = {}
    for assignment in dict.fromkeys(lesson.assignment for lesson in lessons):
        for name, content in side_files(course, assignment).items():
            made[name] = content
            if assignment in solved:
                made[f"{SOLUTIONS}/{name}"] = content
    for lesson in lessons:
        made[lesson.path] = lesson.released
        if lesson.assignment in solved:
            made[f"{SOLUTIONS}/{lesson.path}"] = with_solutions(course, lesson)
    made |= helpers_for(course, lessons)
    made["update.py"] = Path(__file__).with_name("update.py").read_bytes()
    values = _project(course) | {"guide": students_guide(course, repo), "solved": solved}
    for name in ("README.md", "pyproject.toml", "environment.yml", ".gitignore"):
        made[name] = fill(name.lstrip("."), course, repo=repo, lessons=lessons, **values).encode()
    return made


def students_guide(course: Course, repo: str) -> str:
    """docs/students.md, without its title."""
    guide = TITLE.sub("", _text(course, "docs/students.md"), count=1)
    return guide.strip().replace(PLACEHOLDER, repo)


def fill(template: str, course: Course, /, **values: Any) -> str:
    """Only the templates of HTML are escaped."""
    templates = jinja2.Environment(
        loader=jinja2.PackageLoader("grader.publishing"),
        autoescape=jinja2.select_autoescape(["html.jinja"]),
        trim_blocks=True,
        keep_trailing_newline=True,
        undefined=jinja2.StrictUndefined,
    )
    title = course.config.Course.get("title", "Machine learning from the first line")
    return templates.get_template(f"{template}.jinja").render(values, course_title=title)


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
    return (course.root / name).read_text(encoding="utf-8-sig")
