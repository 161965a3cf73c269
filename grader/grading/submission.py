"""One submission in, one plain result out. Both `course grade` and `nbgrader autograde` use it."""

import importlib
from collections.abc import Iterator, Mapping
from contextlib import closing, suppress
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path, PurePosixPath

from grader.course.assignment import Assignment, Exercise, Notebook, cell_path
from grader.course.names import modules_in
from grader.course.settings import Course
from grader.course.sources import load, notebooks_besides, side_files
from grader.errors import CourseError
from grader.grading.disclosure import left_open
from grader.grading.judge import BLANK, judge_notebook
from grader.grading.ordinary import judge_ordinary
from grader.grading.results import (
    CellResult,
    CellStatus,
    GradedSubmission,
    NotebookResult,
    SubmissionResult,
)
from grader.intake.answers import fenced
from grader.intake.folder import work_files
from grader.intake.notebook_file import MAX_FILE_MB
from grader.intake.pictures import embedded, png_url
from grader.intake.submission import Submission, SubmittedNotebook, prepare, read_submission
from grader.pages.autograded import autograded
from grader.runner.launcher import Launcher
from grader.runner.session import Session
from grader.runner.tensors import uses_torch
from helpers.checks.exercise import exercises

ABSENT = CellResult(CellStatus.BLANK, "This notebook was not handed in.")
FOR_A_TUTOR = CellResult(CellStatus.OPEN)
SLOW_TO_IMPORT = ("torch", "torchvision", "pandas", "seaborn", "sklearn", "scipy", "sympy")
SIDE_FILES, SIDE_FILES_MB = 100, 32  # of a student's, as far as a runner gets them


@dataclass(frozen=True)
class Context:
    """What grading needs to know of the course."""

    assignment: Assignment
    elsewhere: list[Notebook]
    given: list[str]  # the assignment's side files
    editable: list[str]  # those of which the student's version counts


def grade_submission(launcher: Launcher, version: str, folder: Path) -> GradedSubmission:
    """`version` tells one edition of the tests from another."""
    context = _context(launcher.course, folder.name, version)
    try:
        contents = _contents(folder)
        submission = read_submission(contents, context.assignment, context.elsewhere, context.given)
        return _grade(launcher, context, submission)
    except (CourseError, ConnectionError):
        raise  # no runner can be started, so nobody can be graded
    except Exception as error:  # its message is left out, as that could be the runner's
        return not_graded(context.assignment, f"grading failed with {type(error).__name__}")


def not_graded(assignment: Assignment, cause: str) -> GradedSubmission:
    """Every mark is left open."""
    graded = GradedSubmission(SubmissionResult(), {})
    for notebook in assignment.notebooks:
        _add_missing(graded, Submission(problems=[cause]), notebook)
    return graded


def run_notebook(
    launcher: Launcher,
    submitted: SubmittedNotebook,
    files: Mapping[str, bytes],
    for_author: bool = False,
) -> NotebookResult:
    """Judge one notebook, of either kind, with the student's own files beside it."""
    ordinary = submitted.notebook.ordinary
    own = [cell.source for cell in submitted.cells if cell.own and cell.kind == "code"]
    own += [code.decode("utf-8", "replace") for name, code in files.items() if name.endswith(".py")]
    imported = {module for source in own for module in modules_in(source)}
    libraries = sorted(one for one in imported if one.partition(".")[0] in SLOW_TO_IMPORT)[:100]
    limits = launcher.ordinary_limits if ordinary else launcher.limits
    if tensors := not ordinary and uses_torch(submitted.notebook):
        with suppress(ImportError):
            importlib.import_module("torch")  # before any test's clock starts
    with closing(Session(launcher, limits, files, libraries, tensors, for_author)) as session:
        return (judge_ordinary if ordinary else judge_notebook)(submitted, session)


def _grade(launcher: Launcher, context: Context, submission: Submission) -> GradedSubmission:
    result = SubmissionResult(notes=submission.notes, unclaimed=submission.unclaimed)
    graded, files = (
        GradedSubmission(result, {}, submission.pictures),
        _for_runner(submission, context),
    )
    for notebook in context.assignment.notebooks:
        if submitted := submission.found.get(notebook.name):
            judged = run_notebook(launcher, submitted, files)
            result.notes.extend(_notes(submitted, judged))
            _add(graded, submission, submitted, judged)
        else:
            _add_missing(graded, submission, notebook)
    return graded


def _add_missing(graded: GradedSubmission, submission: Submission, notebook: Notebook) -> None:
    """A blank copy stands in, so that a tutor can be shown it and mark it."""
    cells = [cell.key for one in notebook.exercises for cell in one.graded_cells]
    _add(
        graded, submission, prepare("", [], notebook), NotebookResult(dict.fromkeys(cells, ABSENT))
    )


def _add(
    graded: GradedSubmission,
    submission: Submission,
    submitted: SubmittedNotebook,
    judged: NotebookResult,
) -> None:
    notebook, result = submitted.notebook, graded.result
    for exercise in notebook.exercises:
        path, answer = cell_path(notebook.name, exercise.key), submitted.answers.get(exercise.key)
        # A task may be answered anywhere, so as under nbgrader a tutor always marks it.
        if answer or (exercise.answer.task and submitted.file):
            result.answers[path] = answer.text if answer else ""
        if exercise.written:
            judged.cells.setdefault(exercise.key, FOR_A_TUTOR if path in result.answers else BLANK)
        if answer and exercise.written and (shown := _outputs(answer.cells, judged, graded)):
            result.outputs[path] = shown
        for cell in exercise.graded_cells:
            settled = _unless_in_doubt(judged.cells[cell.key], exercise, submitted, submission)
            judged.cells[cell.key] = result.cells[cell_path(notebook.name, cell.key)] = settled
            if settled.cause and settled.cause not in result.problems:
                result.problems.append(settled.cause)
    graded.notebooks[notebook.path.name] = autograded(submitted, judged)


def _unless_in_doubt(
    result: CellResult, exercise: Exercise, submitted: SubmittedNotebook, submission: Submission
) -> CellResult:
    """A mark is not lost while the answer may lie in something that was not graded."""
    if result.passed or result.status is CellStatus.OPEN:
        return result
    if cause := submitted.doubts.get(exercise.key):
        return left_open(cause)
    is_blank = exercise.key not in submitted.answers and exercise.answer not in exercise.tests
    if submission.problems and (is_blank or not submitted.file):
        first, *more = dict.fromkeys(submission.problems)
        return left_open(first + f" (and {len(more)} more)" * bool(more))
    return result


def _outputs(places: list[int], judged: NotebookResult, graded: GradedSubmission) -> str:
    parts = []
    for ran in (judged.runs[index] for index in places if index in judged.runs):
        parts += [fenced(ran.printed)] if ran.printed.strip() else []
        parts += [embedded(png_url(picture), graded.pictures) for picture in ran.pictures]
        parts += [f"This cell {ran.stopped}."] if ran.stopped else []
    return "\n\n".join(parts)


def _notes(submitted: SubmittedNotebook, judged: NotebookResult) -> Iterator[str]:
    name = submitted.notebook.name
    for index, ran in judged.runs.items():
        if ran.stopped:
            yield f"{name}: cell {index + 1} {ran.stopped}"
    for exercise in submitted.notebook.coded:
        statuses = {judged.cells[test.key].status for test in exercise.tests}
        if CellStatus.STOPPED in statuses:
            yield f"{name}: {exercise.label} hung or crashed"
        elif statuses == {CellStatus.BLANK} and exercise.key in submitted.answers:
            yield f"{name}: {exercise.label} has code, but still raises NotImplementedError"


def _for_runner(submission: Submission, context: Context) -> dict[str, bytes]:
    """The student's files, each also under its bare name, as the notebook may have been moved."""
    ours = set(context.given) - set(context.editable)
    files, room = dict[str, bytes](), SIDE_FILES_MB * 2**20
    for name, content in sorted(submission.side_files.items(), key=lambda file: len(file[1])):
        path = PurePosixPath(name.removeprefix("other/"))
        places = {path.as_posix(), path.name}
        if (room := room - len(places) * len(content)) >= 0 and len(files) < SIDE_FILES:
            files |= {} if places & ours else dict.fromkeys(sorted(places - files.keys()), content)
    return files


def _contents(folder: Path) -> Iterator[tuple[str, bytes]]:
    for name, path in work_files(folder).items():
        with path.open("rb") as file:  # one byte past the limit is enough to refuse it
            yield name, file.read(min(path.stat().st_size, MAX_FILE_MB * 2**20 + 1))


@lru_cache(maxsize=4)
def _context(root: Path, name: str, _version: str) -> Context:
    exercises.cache_clear()  # a process may outlive a rebuild
    course = Course.at(root)
    editable = course.config.Autograde.get("exclude_overwriting", {}).get(name, [])
    others = notebooks_besides(course, name)
    return Context(load(course, name), others, side_files(course, name), editable)
