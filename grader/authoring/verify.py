"""`course verify`: grade the known answers, and mutants of the solutions, with the real judge."""

from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import closing
from dataclasses import dataclass, replace
from functools import cache, partial
from pathlib import Path
from typing import Any

from tqdm import tqdm

from grader.authoring.layout import faults_of_layout
from grader.authoring.mutants import mutants
from grader.course.assignment import Exercise, Notebook
from grader.course.known_answers import known_answers
from grader.course.settings import Course
from grader.course.sources import load_notebook, select
from grader.errors import CourseError
from grader.grading.results import CellResult
from grader.grading.self_test import worked
from grader.grading.submission import run_notebook
from grader.grading.workers import Job, WorkerLost, Workers
from grader.runner import sandbox
from grader.runner.launcher import Launcher, launch
from helpers.checks.exercise import ExerciseCheck, exercises

MUTANT_SECONDS = 3  # many of them never end


@dataclass(frozen=True)
class Variant:
    notebook: Path
    key: str
    kind: str  # "right", "wrong" or "mutant"
    name: str
    code: str
    mistake: str = ""  # what a wrong answer must be diagnosed as
    excused: bool = False  # a mutant that is listed as meeting the contract


def verify(course: Course, names: Sequence[str], with_mutants: bool) -> list[str]:
    """Print the counts, and return what is wrong."""
    notebooks = select(course, names)
    if faults := faults_of_layout(course, notebooks):
        return faults
    for notebook in notebooks:
        if not notebook.ordinary and not course.checks_file(notebook.name).exists():
            raise CourseError(f"{notebook.name} has not been built. Run `course build` first.")
    trials = []
    for notebook in notebooks:
        for exercise in notebook.coded:
            known = known_answers(course, notebook.path, exercise.key)
            own = list(_trials(notebook, exercise, known, with_mutants)) if exercise.tests else []
            trials += own
            gone = set(known.get("equivalent", [])) - {trial.name for trial in own}
            faults += [f"{exercise.key}: no such mutant: {name}" for name in gone if with_mutants]
    for assignment in {notebook.path.parent for notebook in notebooks}:
        books = [notebook for notebook in notebooks if notebook.path.parent == assignment]
        faults += _try_all(course, books, [t for t in trials if t.notebook.parent == assignment])
    for notebook in notebooks:
        own = [trial for trial in trials if trial.notebook == notebook.path]
        kinds = Counter(trial.kind for trial in own)
        excused = sum(trial.excused for trial in own)
        print(
            f"{notebook.name}: {len(notebook.coded)} exercises, {kinds['right']} right answers "
            f"with the solutions, {kinds['wrong']} wrong"
            + (f", {kinds['mutant']} mutants, {excused} listed as equivalent" * with_mutants)
        )
    return sorted(faults)


def _trials(
    notebook: Notebook, exercise: Exercise, known: dict[str, Any], with_mutants: bool
) -> Iterator[Variant]:
    trial = partial(Variant, notebook.path, exercise.key)
    yield trial("right", "the solution", exercise.answer.worked)
    for right in known.get("right", []):
        yield trial("right", right["name"], right["code"])
    check = None if notebook.ordinary else exercises().get(exercise.key)
    for wrong in known.get("wrong", []):
        is_recognised = check and not check.variables and not wrong.get("hidden")
        mistake = wrong["name"] if is_recognised else wrong.get("message", "")
        yield trial("wrong", wrong["name"], wrong["code"], "" if notebook.ordinary else mistake)
    if check and check.options:
        yield from _other_options(notebook, exercise, check)
    elif with_mutants and not notebook.ordinary:
        for name, code in mutants(exercise.answer.source, exercise.answer.secret_lines).items():
            yield trial("mutant", name, code, excused=name in known.get("equivalent", {}))


def _other_options(
    notebook: Notebook, exercise: Exercise, check: ExerciseCheck
) -> Iterator[Variant]:
    """Each option but the solution's has to lose marks."""
    (name,), options = check.variables, check.options
    for place in range(len(options) - 1):
        others = f"[one for one in {options!r} if one != {name}]"
        code = f"{exercise.answer.worked}\n{name} = {others}[{place}]"
        yield Variant(notebook.path, exercise.key, "wrong", f"other option {place + 1}", code)


def _try_all(course: Course, notebooks: list[Notebook], trials: list[Variant]) -> Iterator[str]:
    with (
        launch(course, notebooks, sandboxed=not sandbox.missing()) as launcher,
        closing(Workers(course.root)) as workers,
    ):
        jobs: dict[Job, Variant] = {partial(_mark, launcher, trial): trial for trial in trials}
        for job, outcomes in tqdm(workers.each(jobs), total=len(jobs), disable=None, leave=False):
            if isinstance(outcomes, WorkerLost):
                yield f"{jobs[job].key}: {jobs[job].name!r} ends the process that judges it"
            elif fault := _fault(jobs[job], outcomes):
                yield f"{jobs[job].key}: {fault}"


def _mark(launcher: Launcher, trial: Variant) -> list[CellResult]:
    """A right answer must also suit the later exercises; the others face only their own tests."""
    notebook = _notebook(launcher.course, trial.notebook)
    tested = [
        exercise
        for exercise in notebook.coded
        if exercise.key == trial.key or (trial.kind == "right" and trial.key in exercise.builds_on)
    ]
    kept = tuple(one if one in tested else replace(one, tests=()) for one in notebook.coded)
    notebook = replace(notebook, exercises=kept)
    if trial.kind == "mutant":
        launcher = replace(launcher, limits=replace(launcher.limits, cell_seconds=MUTANT_SECONDS))
    submitted = worked(notebook, {trial.key: trial.code})
    return list(run_notebook(launcher, submitted, {}).cells.values())


def _fault(trial: Variant, outcomes: list[CellResult]) -> str:
    failed = [outcome for outcome in outcomes if not outcome.passed]
    if trial.kind == "right" or trial.excused:
        return f"{trial.name!r} loses marks. {failed[0].diagnosis}" if failed else ""
    if doubts := [one.cause for one in failed if one.cause and trial.kind == "wrong"]:
        return f"{trial.name!r} is left open for a tutor: {doubts[0]}"
    if not failed:
        return f"this {trial.kind} answer keeps full marks: {trial.name}"
    if trial.kind == "wrong" and trial.mistake not in {"", *(one.mistake for one in failed)}:
        return f"{trial.name!r} is not recognised. It gets: {failed[0].diagnosis}"
    return ""


@cache
def _notebook(root: Path, path: Path) -> Notebook:
    return load_notebook(Course.at(root), path)
