"""`course build`: from `source/` to `release/`, `solutions/` and `helpers/exercises/`."""

import json
from collections import Counter
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from grader import files
from grader.authoring import examples, solutions
from grader.course.assignment import Notebook
from grader.course.earlier import retired_by
from grader.course.known_answers import answers_folder
from grader.course.release import generate
from grader.course.settings import Course
from grader.course.sources import load, select
from grader.errors import CourseError
from grader.gradebook.cells import require_same_cells
from grader.hashes import hash_files


def build(course: Course, names: Sequence[str] = ()) -> list[Path]:
    """Bring the generated files up to date, and return those that changed."""
    notebooks = select(course, names)
    _require_orderly(course, notebooks)
    made: dict[Path, Any] = dict(_releases(course, notebooks))
    for notebook in notebooks:
        release = made[course.folder("release") / notebook.path.parent.name / notebook.path.name]
        made = retired_by(course, notebook.path, release) | made  # and so written first
    checks = {course.checks_file(book.name): book for book in notebooks}
    before = {path: path.read_bytes() for path in checks if path.exists()}
    changed = []
    try:
        for path, notebook in checks.items():  # written first, since the solutions use them
            if _stamp(path) != (stamp := _checks_stamp(course, notebook)):
                described = examples.describe(course, notebook)
                files.write(path, json.dumps({"built_from": stamp, "exercises": described}) + "\n")
                changed.append(path)
        for notebook in notebooks:
            path = _solution_path(course, notebook)
            if _stamp(path) != (stamp := _solution_stamp(course, notebook)):
                made[path] = solutions.worked(course, notebook, stamp)
    except BaseException:
        for path in changed:
            files.write(path, before[path]) if path in before else path.unlink()
        raise
    changed += [path for path, content in made.items() if files.write(path, content)]
    for path in [] if names else _leftovers(course, notebooks):
        path.unlink()
        changed.append(path)
    return changed


def stale(course: Course, names: Sequence[str] = ()) -> list[Path]:
    """The generated files that a build would change."""
    notebooks = select(course, names)
    _require_orderly(course, notebooks)
    found = [
        path
        for path, content in _releases(course, notebooks).items()
        if not path.exists() or path.read_bytes().splitlines() != content.splitlines()
    ]
    for notebook in notebooks:
        if _stamp(path := course.checks_file(notebook.name)) != _checks_stamp(course, notebook):
            found.append(path)
        if _stamp(path := _solution_path(course, notebook)) != _solution_stamp(course, notebook):
            found.append(path)
    return found + ([] if names else _leftovers(course, notebooks))


def _require_orderly(course: Course, notebooks: list[Notebook]) -> None:
    for folder in {notebook.path.parent for notebook in notebooks}:
        if side := [path for path in folder.glob("[!.]*") if path.suffix != ".ipynb"]:
            raise CourseError(f"Move {side[0]} elsewhere: nbgrader would hand it to students.")
        require_same_cells(course, load(course, folder.name))
    names = Counter(f"notebook {notebook.name}" for notebook in notebooks)
    names += Counter(f"exercise {one.key}" for book in notebooks for one in book.coded)
    if repeated := [name for name, count in names.items() if count > 1]:
        raise CourseError(f"The course has more than one {repeated[0]}. Rename one of them.")


def _releases(course: Course, notebooks: list[Notebook]) -> dict[Path, bytes]:
    return {
        course.folder("release") / notebook.path.parent.name / name: content
        for notebook in notebooks
        for name, content in generate(course, notebook.path.parent.name, notebook.name).items()
    }


def _solution_path(course: Course, notebook: Notebook) -> Path:
    return course.root / "solutions" / notebook.path.parent.name / notebook.path.name


def _checks_stamp(course: Course, notebook: Notebook) -> str:
    known = [answers_folder(course, notebook.path) / f"{one.key}.toml" for one in notebook.coded]
    code = sorted((course.root / "helpers").rglob("*.py"), key=Path.as_posix)
    return hash_files([notebook.path, *filter(Path.exists, known), *code])


def _solution_stamp(course: Course, notebook: Notebook) -> str:
    templates = sorted((course.root / "helpers").rglob("*.jinja"))
    return _checks_stamp(course, notebook) + hash_files(templates)


def _stamp(path: Path) -> str:
    """The hash of what a generated file was made from. Outputs vary too much to compare."""
    try:
        document = json.loads(path.read_bytes())
    except (OSError, ValueError):
        return ""
    return str(document.get("metadata", document).get("built_from", ""))


def _leftovers(course: Course, notebooks: list[Notebook]) -> list[Path]:
    """Generated files whose source notebook is gone."""
    sources = {(book.path.parent.name, book.name) for book in notebooks}
    sources |= {("exercises", book.name) for book in notebooks}
    generated = [
        *course.folder("release").glob("[!.]*/*.ipynb"),
        *course.root.glob("solutions/[!.]*/*.ipynb"),
        *course.root.glob("helpers/exercises/*.json"),
    ]
    return [path for path in generated if (path.parent.name, path.stem) not in sources]
