"""One submission in, one plain result out. Both `course grade` and `nbgrader autograde` use it."""

from collections.abc import Iterator
from functools import lru_cache
from pathlib import Path

from grader.assignment import Assignment, Notebook, load, notebooks_besides
from grader.autograded import autograded
from grader.course import Course
from grader.errors import CourseError
from grader.result import Finding, Marked, Outcome, Result, slot
from grader.running.judge import Judgement, judge
from grader.running.launcher import Launcher
from grader.submissions.choose import Choice, Work, choose, prepare
from grader.submissions.document import MAX_FILE_MB
from grader.submissions.folder import work_files
from helpers.checks.exercise import exercises

ABSENT = Outcome(Finding.BLANK, "This notebook was not handed in.")
UNREAD = Outcome(Finding.UNDECIDED, "This notebook could not be read from what was handed in.")


def mark(launcher: Launcher, version: str, folder: Path) -> Marked:
    """`version` tells one edition of the tests from another."""
    assignment, elsewhere = _course(launcher.course, folder.name, version)
    try:
        return _mark(launcher, assignment, choose(_contents(folder), assignment, elsewhere))
    except (CourseError, OSError):
        raise  # the grader's own trouble, which must not be recorded against a student
    except Exception as error:  # whatever one submission does, the rest of the class goes on
        return _mark(launcher, assignment, Choice(problems=[f"grading failed: {error!r:.200}"]))


def _mark(launcher: Launcher, assignment: Assignment, choice: Choice) -> Marked:
    marked = Marked(Result(notes=choice.notes, problems=choice.problems), {})
    for notebook in assignment.notebooks:
        if work := choice.found.get(notebook.name):
            judgement = judge(notebook, work.plan, launcher)
            for exercise in notebook.exercises:
                if exercise.written:
                    answered = exercise.key in work.plan.answers
                    finding = Finding.UNDECIDED if answered else Finding.BLANK
                    judgement.outcomes[exercise.key] = Outcome(finding)
            _tell_tutor(marked.result, notebook, work, judgement)
        else:  # a blank copy stands in, so that formgrader can show and mark it
            work = prepare("", [], notebook)
            cells = [cell.key for one in notebook.exercises for cell in one.graded_cells]
            judgement = Judgement(dict.fromkeys(cells, UNREAD if choice.problems else ABSENT))
        for key, outcome in judgement.outcomes.items():
            marked.result.outcomes[slot(notebook.name, key)] = outcome
        for key, answer in work.plan.answers.items():
            marked.result.answers[slot(notebook.name, key)] = answer
        marked.notebooks[notebook.path.name] = autograded(notebook, work, judgement)
    return marked


def _contents(folder: Path) -> Iterator[tuple[str, bytes]]:
    for name, path in work_files(folder).items():
        with path.open("rb") as file:  # one byte past the limit is enough to refuse it
            yield name, file.read(min(path.stat().st_size, MAX_FILE_MB * 2**20 + 1))


def _tell_tutor(result: Result, notebook: Notebook, work: Work, judgement: Judgement) -> None:
    for index, why in judgement.stopped.items():
        result.notes.append(f"{notebook.name}: cell {index + 1} {why}")
    for exercise in notebook.coded:
        findings = {judgement.outcomes[test.key].finding for test in exercise.tests}
        if Finding.STOPPED in findings:
            result.notes.append(f"{notebook.name}: {exercise.label} hung or crashed")
        elif findings == {Finding.BLANK} and exercise.key in work.plan.answers:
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
