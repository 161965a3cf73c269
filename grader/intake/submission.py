"""Read a student's files: their notebooks, their answers, and whatever is left over."""

import re
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass, field
from pathlib import PurePosixPath

from grader.course.assignment import Assignment, Notebook
from grader.course.earlier import tidy
from grader.course.names import modules_in
from grader.grading.results import Unclaimed
from grader.intake.answers import Answer, fenced, find_answers
from grader.intake.archive import unpack
from grader.intake.matching import match
from grader.intake.notebook_file import MAX_SOURCE, SubmittedCell, Unreadable, parse, read
from grader.intake.pictures import SHOWN_SUFFIXES, is_among
from grader.intake.recognise import identify, split_merged
from grader.intake.unclaimed import find_unclaimed

MEANT_AS_NOTEBOOK = re.compile(r"\.ipynb|\.zip$", re.IGNORECASE)
NBGRADERS_OWN = ("submission_secret.txt",)


@dataclass(frozen=True)
class SubmittedNotebook:
    """One notebook of a student's, repaired and ready to run."""

    file: str
    notebook: Notebook
    cells: list[SubmittedCell]
    answers: dict[str, Answer]
    notes: list[str]
    doubts: dict[str, str] = field(
        default_factory=dict
    )  # by exercise: why it may be done elsewhere


@dataclass(frozen=True)
class Submission:
    found: dict[str, SubmittedNotebook] = field(default_factory=dict)  # by notebook
    side_files: dict[str, bytes] = field(default_factory=dict)  # what the notebooks use
    pictures: dict[str, str] = field(default_factory=dict)
    notes: list[str] = field(default_factory=list)
    unclaimed: list[Unclaimed] = field(default_factory=list)
    problems: list[str] = field(default_factory=list)  # why a blank answer may yet have been given


def read_submission(
    files: Iterable[tuple[str, bytes]],
    assignment: Assignment,
    elsewhere: Sequence[Notebook] = (),
    given: Collection[str] = (),
) -> Submission:
    """`elsewhere` are other assignments' notebooks, and `given` this one's side files."""
    submission, refused = Submission(), list[str]()
    expected = {*NBGRADERS_OWN, *(PurePosixPath(name).name for name in given)}
    on_disk = dict(files)
    others = {name: data for name, data in on_disk.items() if PurePosixPath(name).name in expected}
    contents = dict(unpack([file for file in on_disk.items() if file[0] not in others], refused))
    submission.side_files.update(others)
    copies, strays = _sort_files(contents, assignment, elsewhere)
    for name, versions in copies.items():
        _add_best(submission, name, versions)
    strays |= {name: why for name in strays for why in refused if why.startswith(f"{name} ")}
    _add_other_files(submission, {name: contents[name] for name in strays}, strays, on_disk)
    missing = [book.path.name for book in assignment.notebooks if book.name not in submission.found]
    if submission.found:
        submission.notes.extend(f"{name} is missing" for name in missing)
    elif not submission.problems:
        submission.problems.append(f"no {'notebook' if on_disk else 'file'} was handed in")
    return submission


def prepare(file: str, cells: list[SubmittedCell], notebook: Notebook) -> SubmittedNotebook:
    matched, notes = match(cells, notebook)
    return SubmittedNotebook(file, notebook, matched, find_answers(matched, notebook), notes)


def _sort_files(
    contents: dict[str, bytes], assignment: Assignment, elsewhere: Sequence[Notebook]
) -> tuple[dict[str, list[SubmittedNotebook]], dict[str, str]]:
    """The copies of each notebook, and for each other file a sentence on why it is none."""
    copies: dict[str, list[SubmittedNotebook]] = {book.name: [] for book in assignment.notebooks}
    strays = {}
    images = {
        PurePosixPath(n).name: c for n, c in contents.items() if n.lower().endswith(SHOWN_SUFFIXES)
    }
    for name, content in contents.items():
        try:
            cells = read(document := parse(content), files=images)
            main = identify(cells, assignment, elsewhere)
        except Unreadable as why:
            strays[name] = f"{name} {why}"
            continue
        if images and main.ordinary:  # its own text may show side files
            cells = read(document)
        for notebook, part in split_merged(cells, main, assignment).items():
            copies[notebook.name].append(prepare(name, part, notebook))
    return {name: found for name, found in copies.items() if found}, strays


def _add_best(submission: Submission, name: str, copies: list[SubmittedNotebook]) -> None:
    best, *others = sorted(copies, key=_preference, reverse=True)
    submission.found[name] = best
    submission.notes.extend(f"{name}: {note}" for note in best.notes)
    if best.file != f"{name}.ipynb":
        submission.notes.append(f"{best.file} was taken to be {name}.ipynb")
    for other in others:
        counts = f"{len(best.answers)} answers against {len(other.answers)}"
        submission.notes.append(f"{best.file} was graded rather than {other.file} ({counts})")
        _add_other_answers(submission, best, other)
    if not best.answers:
        submission.notes.append(f"{best.file} holds no answers")
    for cell in best.cells:
        submission.pictures.update(cell.pictures)
        if cell.too_long:
            _doubt_all(best, f"{best.file} has a cell of over {MAX_SOURCE:,} characters")
    for loose in find_unclaimed(best.cells, best.answers, best.notebook, submission.pictures):
        submission.unclaimed.append(loose)
        submission.problems.append(f"{loose.where} may hold an answer")


def _preference(copy: SubmittedNotebook) -> tuple[int, int, int, str]:
    """The most answers; then not in a subfolder; then the latest download, as in "x (2)"."""
    number = re.search(r"[(-](\d{1,2})\)?\.", copy.file)
    return len(copy.answers), -copy.file.count("/"), int(number[1]) if number else 0, copy.file


def _add_other_answers(
    submission: Submission, best: SubmittedNotebook, other: SubmittedNotebook
) -> None:
    """We may have picked the wrong copy, so where they differ the tutor sees both."""
    for exercise in best.notebook.exercises:
        ours, theirs = best.answers.get(exercise.key), other.answers.get(exercise.key)
        if theirs and not (ours and tidy(ours.text) == tidy(theirs.text)):
            text = fenced(theirs.text) if exercise.answer.kind == "code" else theirs.text
            submission.unclaimed.append(Unclaimed(f"{other.file}, {exercise.label}", text))
            best.doubts[exercise.key] = f"{other.file} has another answer to {exercise.label}"
            for index in theirs.cells:
                submission.pictures.update(other.cells[index].pictures)
    for loose in find_unclaimed(other.cells, other.answers, other.notebook, submission.pictures):
        submission.unclaimed.append(Unclaimed(f"{other.file}: {loose.where}", loose.text))
        submission.problems.append(f"{other.file} may hold an answer")


def _add_other_files(
    submission: Submission, files: dict[str, bytes], why: dict[str, str], on_disk: Collection[str]
) -> None:
    """A file is accounted for if code names or imports it, or an answer shows it."""
    cells = (cell for found in submission.found.values() for cell in found.cells)
    code = "\n".join(cell.source for cell in cells if cell.kind == "code") if files else ""
    scripts = (text.decode("utf-8", "replace") for n, text in files.items() if n.endswith(".py"))
    words = set(re.findall(r"[\w.-]+", code))
    imported = {
        part for name in modules_in("\n".join([code, *scripts])) for part in name.split(".")
    }
    for name, content in files.items():
        path = PurePosixPath(name)
        is_module = path.suffix == ".py" and bool(imported & {path.stem, path.parent.name})
        is_notebook = bool(MEANT_AS_NOTEBOOK.search(name))
        if not is_notebook:
            submission.side_files[name] = content
        is_used = is_module or path.name in words or is_among(submission.pictures, name, content)
        if is_notebook or not is_used:
            submission.unclaimed.append(Unclaimed(name, file=_holder(name, on_disk)))
            submission.problems.append(why[name])
            submission.notes.append(f"passed over: {why[name]}")
        if is_notebook and "assignment" not in why[name]:  # it may be the latest version
            for found in submission.found.values():
                _doubt_all(found, why[name])


def _holder(name: str, on_disk: Collection[str]) -> str:
    """The file itself, or the zip that it is in."""
    zips = (one for one in on_disk if one.lower().endswith(".zip"))
    return name if name in on_disk else next((z for z in zips if name.startswith(f"{z[:-4]}/")), "")


def _doubt_all(submitted: SubmittedNotebook, why: str) -> None:
    for exercise in submitted.notebook.exercises:
        submitted.doubts.setdefault(exercise.key, why)
