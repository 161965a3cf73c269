"""`course archive`: move a term into a folder that is a course of its own, and start afresh."""

import shutil
from pathlib import Path

from grader.course.scratch import scratch_copy
from grader.course.settings import CONFIG, Course
from grader.course.sources import load
from grader.errors import CourseError
from grader.gradebook.connection import locked
from grader.gradebook.copies import BACKUPS
from grader.intake.folder import submitted
from grader.intake.versions import REPLACED, finish_interrupted
from grader.lms.export import export, export_term

# Each names the step that was begun, so that the same command carries on after an interruption.
COPYING, CLEARING = ".archive-copying", ".archive-clearing"


def archive(course: Course, folder: Path) -> str:
    """Nothing is removed from the course until all of it is in the folder."""
    _require_unused(course, folder)
    lines = []
    if not (folder / CLEARING).exists():
        _start_afresh(folder)
        lines = _write_marks(course, folder / "marks")
    with locked(course):
        if not (folder / CLEARING).exists():
            _copy(course, folder)
            (folder / COPYING).rename(folder / CLEARING)
        for path in _term(course).values():
            _clear(path)
        (folder / CLEARING).unlink()
    return "\n".join(
        [
            *lines,
            f"The term is in {folder}, with its marks as sheets in {folder / 'marks'}.",
            "Every `course` command works there. Here, there are no students and no due dates.",
        ]
    )


def _term(course: Course) -> dict[str, Path]:
    """All that belongs to one term, by its name in the archive."""
    parts = {"gradebook.db": course.database}
    parts |= {step: course.folder(step) for step in ("submitted", "autograded", "feedback")}
    return parts | {name: course.root / name for name in (REPLACED, "reports", BACKUPS)}


def _require_unused(course: Course, folder: Path) -> None:
    copied = [course.folder("source"), course.folder("release"), course.root / "helpers"]
    for part in [*_term(course).values(), *copied, course.root / "tests"]:
        if folder.resolve().is_relative_to(part.resolve()):
            raise CourseError(f"{folder} is inside {part.name}/. Give a folder such as ../2027.")
    if (folder / COPYING).exists() or (folder / CLEARING).exists():
        return
    if folder.exists() and (not folder.is_dir() or any(folder.iterdir())):
        raise CourseError(f"{folder} is in use. Give a new or empty folder.")
    if not course.database.exists() and not any(course.folder("submitted").glob("*")):
        raise CourseError("There is no term to put away: nothing has been collected.")


def _start_afresh(folder: Path) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    (folder / COPYING).touch()
    for path in folder.iterdir():
        if path.name != COPYING:
            _remove(path)
    (folder / ".gitignore").write_text("*\n")  # students' work never goes into git


def _write_marks(course: Course, folder: Path) -> list[str]:
    """Sheets can be read when this program is long gone. Returns who has no total."""
    for name in course.assignments:
        finish_interrupted(course, name)
    names = [name for name in course.assignments if submitted(course, name)]
    for name in names:
        export(course, load(course, name), folder / f"{name}.csv", None, None)
    return export_term(course, folder / "term.csv").splitlines()[:-1] if names else []


def _copy(course: Course, folder: Path) -> None:
    scratch_copy(course, folder)
    for module in course.root.glob("*.py"):  # such as a late plugin
        if module.name != CONFIG:
            shutil.copy2(module, folder)
    for name, path in _term(course).items():
        if path.is_dir():
            shutil.copytree(path, folder / name, symlinks=True)
        elif path.exists():
            shutil.copy2(path, folder / name)


def _clear(path: Path) -> None:
    """A folder that is a link to some other disk stays, empty."""
    for one in list(path.iterdir()) if path.is_symlink() and path.is_dir() else [path]:
        _remove(one)


def _remove(path: Path) -> None:
    if path.is_dir() and not path.is_symlink():
        shutil.rmtree(path)
    else:
        path.unlink(missing_ok=True)
