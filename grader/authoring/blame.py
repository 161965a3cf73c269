"""Why the solutions lose marks, and whose fault that is.

There are three witnesses: Jupyter's run of the notebook, the grader's, and a known right answer.
"""

from collections.abc import Iterator, Mapping
from pathlib import Path

from grader.course.assignment import Exercise, Notebook, Role
from grader.course.known_answers import known_answers
from grader.course.settings import Course
from grader.course.sources import load_notebook
from grader.grading.one_test import FAULTY, NOT_RIGHT, RAISED
from grader.grading.results import CellResult, CellStatus
from grader.grading.self_test import marks_lost
from grader.runner.launcher import Launcher
from grader.runner.remote import CannotBePassed

SOLUTION, TEST, LESSON = "the solution's", "the test's", "the lesson's"
ENVIRONMENT, GRADER = "the environment's", "the grader's"
MISSING = ("ModuleNotFoundError", "FileNotFoundError", "PermissionError", "URLError", "Memory")


def blamed(
    launcher: Launcher, path: Path, errors: Mapping[int, str], unbuilt: set[str]
) -> list[str]:
    """`errors` are Jupyter's, by place. The `unbuilt` exercises' faults have been told already."""
    notebook = load_notebook(Course.at(launcher.course), path)
    return [
        f"{path.name}, {where}: the fault is {whose}. {what}".replace("\n", "\n    ")
        for where, whose, what in _faults(launcher, notebook, errors, unbuilt)
    ]


def _faults(
    launcher: Launcher, notebook: Notebook, errors: Mapping[int, str], unbuilt: set[str]
) -> Iterator[tuple[str, str, str]]:
    lost = marks_lost(launcher, notebook)
    owners = {test.key: one for one in notebook.coded for test in one.tests}
    for index, cell in enumerate(notebook.cells):
        error, result = errors.get(index, ""), lost.get(cell.key)
        if cell.key in owners:
            if owners[cell.key].key in unbuilt:
                continue
            if error:
                said = result.cause or result.diagnosis if result else ""
                whose = _of_failed_test(launcher, notebook, owners[cell.key], error, said)
                yield cell.key, whose, said if RAISED in said else f"In Jupyter it raises {error}"
            elif result:
                yield cell.key, *_of_grading(notebook, result)
        elif error and (lost or not notebook.ordinary):  # nbgrader allows a cell its error
            whose = SOLUTION if cell.key else LESSON
            whose = ENVIRONMENT if error.startswith(MISSING) else whose
            yield f"cell {index + 1}", whose, f"It raises {error}"
            if cell.role is not Role.DEMO and not notebook.ordinary:
                return  # what follows may only be the result of this


def _of_failed_test(
    launcher: Launcher, notebook: Notebook, exercise: Exercise, error: str, said: str
) -> str:
    """The test fails in Jupyter too. `said` is what the grader made of it."""
    if error.startswith(MISSING):
        return ENVIRONMENT
    if RAISED in said:
        return SOLUTION
    if FAULTY in said:
        return TEST
    known = known_answers(Course.at(launcher.course), notebook.path, exercise.key)
    for right in known.get("right", [])[:1]:
        lost = marks_lost(launcher, notebook, {exercise.key: right["code"]})
        failed = [lost[test.key] for test in exercise.tests if test.key in lost]
        # The check's expected values are the solution's, so to fail it is to disagree with that.
        if not failed or failed[0].diagnosis.startswith(NOT_RIGHT):
            return f"{SOLUTION}, which disagrees with the right answer {right['name']!r} too"
        return f"{TEST}, which refuses the right answer {right['name']!r} too"
    return f"{SOLUTION} or {TEST}, for they disagree"


def _of_grading(notebook: Notebook, result: CellResult) -> tuple[str, str]:
    """The test passes in Jupyter."""
    said = result.cause or result.diagnosis
    if result.status is CellStatus.STOPPED:
        return SOLUTION, f"{said} Make it or the test smaller, or raise c.Course.cell_seconds."
    if FAULTY in said and CannotBePassed.__name__ not in said:
        return TEST, f"It passes in Jupyter, but {said}"
    if result.status is CellStatus.OPEN and " depends on " in said:
        return ENVIRONMENT, f"In the sandbox, {said}"
    if "NameError" in said and not notebook.ordinary:
        return LESSON, f"Grading skips the cells tagged demo, and without them: {said}"
    if result.status is CellStatus.PARTLY or "A warning during" in said or "its points" in said:
        return TEST, said
    return GRADER, f"It passes in Jupyter, but not across the sandbox's wall. {said}"
