"""The tests are tested first: the solutions have to get full marks here and now."""

from pathlib import Path

from grader.course.assignment import Notebook, Role
from grader.course.settings import Course
from grader.course.sources import load_notebook
from grader.grading.results import CellResult
from grader.grading.submission import run_notebook
from grader.intake.notebook_file import SubmittedCell
from grader.intake.submission import SubmittedNotebook, prepare
from grader.runner.launcher import Launcher


def faults_of_solutions(launcher: Launcher, path: Path) -> list[str]:
    """A line for each test of a source notebook in which the solutions lose marks."""
    notebook = load_notebook(Course.at(launcher.course), path)
    return [
        f"{path.name}, {key}: {result.cause or result.diagnosis}"
        for key, result in marks_lost(launcher, notebook).items()
    ]


def marks_lost(
    launcher: Launcher, notebook: Notebook, answers: dict[str, str] | None = None
) -> dict[str, CellResult]:
    """The tests that the solutions fail, told in full, since no student reads it."""
    results = run_notebook(launcher, worked(notebook, answers), {}, for_author=True).cells
    return {key: result for key, result in results.items() if not result.passed}


def worked(notebook: Notebook, answers: dict[str, str] | None = None) -> SubmittedNotebook:
    """The notebook as a student would hand it in with the solutions, but for `answers`."""
    cells = []
    for cell in notebook.cells:
        is_answer = cell.role in (Role.ANSWER, Role.WRITTEN) and not cell.task
        source = (answers or {}).get(cell.key, cell.worked if is_answer else cell.released)
        cells.append(SubmittedCell(cell.kind, source, cell.id, cell.key))
    return prepare(notebook.path.name, cells, notebook)
