"""One submission in, one plain result out. Both `course grade` and `nbgrader autograde` use it."""

from collections.abc import Iterator
from functools import lru_cache
from pathlib import Path

from grader.course.assignment import Assignment, Notebook, cell_path
from grader.course.settings import Course
from grader.course.sources import load, notebooks_besides
from grader.errors import CourseError
from grader.grading.judge import NotebookResult, judge_notebook
from grader.grading.results import CellResult, CellStatus, GradedSubmission, SubmissionResult
from grader.intake.folder import work_files
from grader.intake.notebook_file import MAX_FILE_MB
from grader.intake.submission import Submission, SubmittedNotebook, prepare, read_submission
from grader.pages.autograded import autograded
from grader.runner.launcher import Launcher
from helpers.checks.exercise import exercises

ABSENT = CellResult(CellStatus.BLANK, "This notebook was not handed in.")
UNREAD = CellResult(CellStatus.OPEN, "This notebook could not be read from what was handed in.")


def grade_submission(launcher: Launcher, version: str, folder: Path) -> GradedSubmission:
    """`version` tells one edition of the tests from another."""
    assignment, elsewhere = _course(launcher.course, folder.name, version)
    try:
        return _grade_notebooks(
            launcher, assignment, read_submission(_contents(folder), assignment, elsewhere)
        )
    except (CourseError, OSError):
        raise  # the grader's own trouble, which must not be recorded against a student
    except Exception as error:  # whatever one submission does, the rest of the class goes on
        return _grade_notebooks(
            launcher, assignment, Submission(problems=[f"grading failed: {error!r:.200}"])
        )


def _grade_notebooks(
    launcher: Launcher, assignment: Assignment, submission: Submission
) -> GradedSubmission:
    graded = GradedSubmission(
        SubmissionResult(notes=submission.notes, problems=submission.problems), {}
    )
    for notebook in assignment.notebooks:
        if work := submission.found.get(notebook.name):
            judgement = judge_notebook(notebook, work.plan, launcher)
            for exercise in notebook.exercises:
                if exercise.written:
                    answered = exercise.key in work.plan.answers
                    finding = CellStatus.OPEN if answered else CellStatus.BLANK
                    judgement.cells[exercise.key] = CellResult(finding)
            _tell_tutor(graded.result, notebook, work, judgement)
        else:  # a blank copy stands in, so that formgrader can show and mark it
            work = prepare("", [], notebook)
            cells = [cell.key for one in notebook.exercises for cell in one.graded_cells]
            judgement = NotebookResult(
                dict.fromkeys(cells, UNREAD if submission.problems else ABSENT)
            )
        for key, outcome in judgement.cells.items():
            graded.result.cells[cell_path(notebook.name, key)] = outcome
        for key, answer in work.plan.answers.items():
            graded.result.answers[cell_path(notebook.name, key)] = answer
        graded.notebooks[notebook.path.name] = autograded(notebook, work, judgement)
    return graded


def _contents(folder: Path) -> Iterator[tuple[str, bytes]]:
    for name, path in work_files(folder).items():
        with path.open("rb") as file:  # one byte past the limit is enough to refuse it
            yield name, file.read(min(path.stat().st_size, MAX_FILE_MB * 2**20 + 1))


def _tell_tutor(
    result: SubmissionResult, notebook: Notebook, work: SubmittedNotebook, judgement: NotebookResult
) -> None:
    for index, why in judgement.stopped.items():
        result.notes.append(f"{notebook.name}: cell {index + 1} {why}")
    for exercise in notebook.coded:
        findings = {judgement.cells[test.key].status for test in exercise.tests}
        if CellStatus.STOPPED in findings:
            result.notes.append(f"{notebook.name}: {exercise.label} hung or crashed")
        elif findings == {CellStatus.BLANK} and exercise.key in work.plan.answers:
            result.notes.append(
                f"{notebook.name}: {exercise.label} has code, but still raises NotImplementedError"
            )
    if judgement.out_of_time:
        result.problems.append(f"{notebook.name} ran out of time before every test was run")


@lru_cache(maxsize=4)
def _course(root: Path, name: str, _version: str) -> tuple[Assignment, list[Notebook]]:
    exercises.cache_clear()  # formgrader's process outlives a rebuild
    course = Course.at(root)
    return load(course, name), notebooks_besides(course, name)
