"""`course build`: from `source/` to `release/`, `solutions/` and `helpers/exercises/`."""

import filecmp
import json
from collections.abc import Sequence
from contextlib import closing
from functools import partial
from pathlib import Path
from typing import Any

from grader import files
from grader.authoring import examples, side_files, solutions
from grader.authoring.layout import faults_of_layout
from grader.course.assignment import Notebook, Role
from grader.course.earlier import retired_by
from grader.course.known_answers import known_answers
from grader.course.release import generate
from grader.course.settings import Course
from grader.course.sources import select
from grader.errors import CourseError
from grader.hashes import hash_files, hash_values

Unbuilt = dict[str, Exception]  # why a check could not be made, by exercise


def build(course: Course, names: Sequence[str] = ()) -> list[Path]:
    """Bring the generated files up to date, and return those that changed."""
    notebooks = select(course, names)
    faults = faults_of_layout(course, notebooks)
    made: dict[Path, Any] = dict(_copied(course, notebooks))
    for notebook in notebooks:
        release = made[course.folder("release") / notebook.path.parent.name / notebook.path.name]
        made = retired_by(course, notebook.path, release) | made  # and so written first
    checks = {course.checks_file(book.name): book for book in notebooks if not book.ordinary}
    before = {path: path.read_bytes() for path in checks if path.exists()}
    changed, unbuilt = [], dict[Notebook, Unbuilt]()
    try:
        for path, notebook in checks.items():  # written first, since the solutions use them
            if _stamp(path) != (stamp := _checks_stamp(course, notebook)):
                described, unbuilt[notebook] = examples.describe(course, notebook)
                files.write(path, json.dumps({"built_from": stamp, "exercises": described}) + "\n")
                changed.append(path)
        for notebook in notebooks:
            path, stamp = _solution_path(course, notebook), _solution_stamp(course, notebook)
            if notebook.ordinary and path.exists() and not _stamp(path):
                faults.append(f"{path} was not made by `course build`. Move it elsewhere.")
            elif _stamp(path) != stamp or unbuilt.get(notebook):
                made[path], found = _tried(course, notebook, stamp, unbuilt.get(notebook, {}))
                faults += found
        _refuse_if_any(faults)
    except BaseException:
        for path in changed:
            files.write(path, before[path]) if path in before else path.unlink()
        raise
    changed += [path for path, content in made.items() if files.write(path, content)]
    for path in _leftovers(course, notebooks, set(made), everywhere=not names):
        path.unlink()
        changed.append(path)
    return changed


def stale(course: Course, names: Sequence[str] = ()) -> list[Path]:
    """The generated files that a build would change."""
    notebooks = select(course, names)
    _refuse_if_any(faults_of_layout(course, notebooks))
    copied = _copied(course, notebooks)
    found = [
        path
        for path, content in copied.items()
        if not path.exists() or path.read_bytes().splitlines() != content.splitlines()
    ]
    for notebook in notebooks:
        path = course.checks_file(notebook.name)
        if not notebook.ordinary and _stamp(path) != _checks_stamp(course, notebook):
            found.append(path)
        if _stamp(path := _solution_path(course, notebook)) != _solution_stamp(course, notebook):
            found.append(path)
    return found + _leftovers(course, notebooks, set(copied), everywhere=not names)


def _tried(
    course: Course, notebook: Notebook, stamp: str, unbuilt: Unbuilt
) -> tuple[str, list[str]]:
    """The worked notebook, and why its solutions would not get full marks from the real grader."""
    from grader.authoring.blame import blamed  # a build with nothing to do needs none of these
    from grader.grading.workers import WorkerLost, Workers
    from grader.runner import sandbox
    from grader.runner.launcher import launch

    with (
        launch(course, [notebook], sandboxed=not sandbox.missing()) as launcher,
        closing(Workers(course.root, 1)) as workers,
    ):
        worked, errors = solutions.worked(course, notebook, stamp)
        ((_, found),) = workers.each([partial(blamed, launcher, notebook.path, errors, {*unbuilt})])
    name = notebook.path.name
    if isinstance(found, WorkerLost):
        found = [f"{name}: the fault is a test's, which ends the process that runs it."]
    is_told = any(notebook.cells[place].role not in (Role.TEST, Role.DEMO) for place in errors)
    for key, why in unbuilt.items():
        if not isinstance(why, examples.CellFailed):
            found.append(f"{name}, {key}: {why}")
        elif not is_told:
            found.append(f"{name}: the fault is the lesson's. Without the demos, {why}")
    return worked, list(dict.fromkeys(found))


def _refuse_if_any(faults: list[str]) -> None:
    if faults:
        listing = "".join(f"\n  {fault}" for fault in faults)
        raise CourseError(f"{len(faults)} to put right:{listing}")


def _copied(course: Course, notebooks: list[Notebook]) -> dict[Path, bytes]:
    """The generated files that are made without running anything."""
    found = {}
    for notebook in notebooks:
        assignment = notebook.path.parent.name
        for name, content in generate(course, assignment, notebook.name).items():
            found[course.folder("release") / assignment / name] = content
        found |= side_files.copies(course, notebook)
    return found


def _solution_path(course: Course, notebook: Notebook) -> Path:
    return course.root / "solutions" / notebook.path.parent.name / notebook.path.name


def _checks_stamp(course: Course, notebook: Notebook) -> str:
    known = [known_answers(course, notebook.path, one.key) for one in notebook.coded]
    beside = list(side_files.side_contents(course, notebook))
    inputs = [notebook.path, *(notebook.path.parent / name for name in beside)]
    sources = [cell.source for cell in notebook.cells]  # a header's cells are among them
    return hash_values([known, beside, sources, hash_files(inputs + _helpers(course, "*.py"))])


def _solution_stamp(course: Course, notebook: Notebook) -> str:
    return _checks_stamp(course, notebook) + hash_files(_helpers(course, "*.jinja"))


def _helpers(course: Course, pattern: str) -> list[Path]:
    generated = course.checks_file("any").parent
    paths = sorted((course.root / "helpers").rglob(pattern), key=Path.as_posix)
    return [path for path in paths if not path.is_relative_to(generated)]


def _stamp(path: Path) -> str:
    """The hash of what a generated file was made from. Outputs vary too much to compare."""
    try:
        document = json.loads(path.read_bytes())
    except (OSError, ValueError):
        return ""
    return str(document.get("metadata", document).get("built_from", ""))


def _leftovers(
    course: Course, notebooks: list[Notebook], copied: set[Path], everywhere: bool
) -> list[Path]:
    """Generated files whose source is gone. What a person put in those folders is spared."""
    release, worked = course.folder("release"), course.root / "solutions"
    checks = course.checks_file("any").parent
    found = set()
    for name in ["[!.]*"] if everywhere else {book.path.parent.name for book in notebooks}:
        found |= {path for path in checks.glob(f"{name}/**/*") if path.suffix != ".pyc"}
        for path in worked.glob(f"{name}/**/*"):
            twin = release / path.relative_to(worked)
            if path.is_file() and twin.is_file() and filecmp.cmp(path, twin, shallow=False):
                found |= {path, twin}  # a side file, which may have been taken back as a secret
    if everywhere:
        found |= {*release.glob("[!.]*/*.ipynb"), *checks.glob("*.json")}
        found |= set(filter(_stamp, worked.glob("[!.]*/*.ipynb")))
    found -= {course.checks_file(book.name) for book in notebooks if not book.ordinary}
    found -= {*copied, *(_solution_path(course, book) for book in notebooks)}
    return sorted(filter(Path.is_file, found))
