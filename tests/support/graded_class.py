"""A class whose results are put straight into the gradebook, which takes no time."""

import atexit
import shutil
import tempfile
from functools import cache
from pathlib import Path

from grader.course.assignment import cell_path
from grader.course.scratch import scratch_copy
from grader.course.settings import Course
from grader.course.sources import load
from grader.gradebook.connection import open_gradebook
from grader.gradebook.pictures import add_pictures
from grader.gradebook.recording import record_result
from grader.grading.results import CellResult, CellStatus, SubmissionResult
from grader.grading.version import version
from grader.intake.folder import FolderState
from grader.marking.desk import Request
from grader.marking.questions import questions_of
from grader.marking.typed import Draft
from grader.marking.work import Place
from support.neurons import COURSE, NAME, NOTEBOOK
from support.tutor import hand_in

ASSIGNMENT = load(COURSE, NAME)
QUESTIONS = questions_of(ASSIGNMENT)
WRITTEN = [cell for cell, question in QUESTIONS.items() if question.exercise.written]
CODED = [cell for cell in QUESTIONS if cell not in WRITTEN]
WHY = cell_path(NOTEBOOK.name, "why-activation")  # five items of 1 point


@cache
def _empty_course():
    folder = tempfile.mkdtemp()
    atexit.register(shutil.rmtree, folder)
    course = scratch_copy(COURSE, Path(folder))
    with open_gradebook(course, load(course, NAME)):
        return course


def new_course(folder):
    """A copy of the course that has its gradebook."""
    return Course.at(shutil.copytree(_empty_course().root, folder / "course"))


def graded(course, student, why=None, cells=None, files=None, pictures=None, **fields):
    """Right code, `why` as the only written answer, and whatever else `cells` and `fields` say."""
    answers = {QUESTIONS[cell].answer: "pass" for cell in CODED} | ({WHY: why} if why else {})
    results = dict.fromkeys(CODED, CellResult(CellStatus.RIGHT))
    results |= dict.fromkeys(WRITTEN, CellResult(CellStatus.BLANK))
    results |= {WHY: CellResult(CellStatus.OPEN)} if why else {}
    result = SubmissionResult(results | (cells or {}), answers, **fields)
    folder = hand_in(course, student, NAME, {"work.txt": why or "", **(files or {})})
    with open_gradebook(course, ASSIGNMENT) as db:
        add_pictures(db, pictures or {})
        record_result(db, ASSIGNMENT, version(course, ASSIGNMENT), FolderState.of(folder), result)


def look(desk, student, cell=WHY, marker="Ana"):
    """The screen for one of a student's marks."""
    desk.go(Request(marker))
    (work,) = (key for key, one in desk.room.works.items() if one.record.student == student)
    return desk.go(Request(marker, f"student:{work}", place=Place(work, cell)))


def request_from(screen, marker="Ana", **more):
    return Request(marker, screen["queue"], place=screen["place"], seen=screen["seen"], **more)


def give(desk, screen, *numbers, mark="", extra="", comment="", marker="Ana", **more):
    """Tick the items with these numbers, fill in the fields, and save."""
    draft = Draft([screen["rubric"][number - 1]["id"] for number in numbers], mark, extra, comment)
    return desk.go(request_from(screen, marker, draft=draft, **more))
