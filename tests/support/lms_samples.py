"""Made-up downloads and grade sheets, in the forms that each LMS writes."""

import csv
import io
import json
import zipfile
from dataclasses import dataclass

from grader.authoring.samples import filled_in, right_answers
from grader.course.assignment import cell_path
from grader.course.sources import load
from grader.gradebook.connection import open_gradebook
from grader.gradebook.marks import ONE_ROW, set_mark
from grader.gradebook.people import enrol
from grader.gradebook.recording import record_result
from grader.gradebook.submissions import find_submission
from grader.grading.results import CellResult, CellStatus, SubmissionResult
from grader.grading.version import version
from grader.intake.folder import FolderState

FIRST, SECOND = "01-learning-from-data", "02-three-neurons"


@dataclass(frozen=True)
class Student:
    number: str
    username: str
    first: str
    last: str


CLASS = [
    Student("101", "a_smith", "Alex", "Smith"),
    Student("102", "b_smith", "Alex", "Smith"),
    Student("103", "zmuller", "Zoë", "Müller-Peña"),
    Student("104", "jo_neil_2", "Jo_Ann", "O'Neil, Jr."),
    Student("105", "rabsent", "René", "Absent"),
]


def notebook(course, assignment=SECOND, index=0, solved=True, remark=""):
    """A notebook's bytes, with every coded exercise solved or none. `remark` tells copies apart."""
    book = load(course, assignment).notebooks[index]
    answers = {one.key: right_answers(book)[one.key] for one in book.coded} if solved else {}
    document = filled_in(course, book, answers)
    document["metadata"]["remark"] = remark
    return json.dumps(document).encode()


def zipped(files, date=(2027, 3, 1, 12, 0, 0), method=zipfile.ZIP_DEFLATED):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        for name, content in files.items():
            archive.writestr(zipfile.ZipInfo(name, date), content, method)
    return buffer.getvalue()


def canvas_files(student, name, content):
    who = "".join(c for c in (student.last + student.first).lower() if c.isalnum() or c == "_")
    return {f"{who}_{student.number}_9{student.number}_{name}": content}


def moodle_files(student, name, content, joint="_/"):
    who = f"{student.first} {student.last}".replace("_", " ")
    return {f"{who}_{student.number}_assignsubmission_file{joint}{name}": content}


def blackboard_files(student, name, content, time="2027-03-01-11-30-05"):
    stem = f"Lab_2 Three neurons_{student.username}_attempt_{time}"
    receipt = f"Name: {student.first} {student.last} ({student.username})\nAssignment: Lab_2\n"
    return {f"{stem}_{name}": content, f"{stem}.txt": receipt.encode()}


def as_csv(rows, **style):
    text = io.StringIO()
    csv.writer(text, **style).writerows(rows)
    return text.getvalue()


def canvas_rows(marks=("",) * 5, maximum="100.00"):
    titles = ["Quiz 1 (70)", "Lab 2: Three Neurons (71)", "Current Score"]
    return [
        ["Student", "ID", "SIS User ID", "SIS Login ID", "Section", *titles],
        ["", "", "", "", "", "", "Manual Posting", ""],
        ["    Points Possible", "", "", "", "", "10", maximum, "(read only)"],
        *(
            [f"{s.last}, {s.first}", s.number, f"00{s.number}", s.username, "A", "7", mark, "70"]
            for s, mark in zip(CLASS, marks, strict=True)
        ),
    ]


def moodle_rows(marks=("",) * 5, maximum="100.00", time="Monday, 1 March 2027, 5:05 PM"):
    header = ["Identifier", "Full name", "Status", "Grade", "Maximum Grade"]
    header += ["Last modified (submission)", "Last modified (grade)", "Feedback comments"]
    return [
        header,
        *(
            [f"Participant {s.number}", f"{s.first} {s.last}", "", mark, maximum, time, "-", ""]
            for s, mark in zip(CLASS, marks, strict=True)
        ),
    ]


def blackboard_rows(marks=("",) * 5, maximum="100"):
    titles = [
        "Total [Total Pts: up to 110 Score] |80",
        f"Lab_2 Three neurons [Total Pts: {maximum} Score] |81",
    ]
    return [
        ["Last Name", "First Name", "Username", "Student ID", *titles],
        *(
            [s.last, s.first, s.username, f"00{s.number}", "7", mark]
            for s, mark in zip(CLASS, marks, strict=True)
        ),
    ]


def give_marks(course, totals, names=None):
    """Record totals as a tutor's marks, without running code. None leaves a mark to be given."""
    assignment = load(course, SECOND)
    (book,) = assignment.notebooks
    cells = [cell_path(book.name, cell.key) for one in book.exercises for cell in one.graded_cells]
    question = next(cell_path(book.name, one.key) for one in book.exercises if one.written)
    outcomes = dict.fromkeys(cells, CellResult(CellStatus.BLANK)) | {
        question: CellResult(CellStatus.OPEN)
    }
    with open_gradebook(course, assignment) as db:
        enrol(db, SECOND, names or {})
        for student, total in totals.items():
            folder = course.folder("submitted") / student / SECOND
            folder.mkdir(parents=True, exist_ok=True)
            result = SubmissionResult(outcomes, {question: "An answer."})
            state = FolderState.of(folder)
            record_result(db, assignment, version(course, assignment), state, result)
            submission = find_submission(db, SECOND, student).id
            set_mark(db, submission, question, None if total is None else 0)
            with db:  # a whole total is more than one question's points
                db.execute(
                    f"UPDATE grade SET extra_credit = :total WHERE {ONE_ROW.format(table='grade')}",
                    {"total": total, "submission": submission, "cell": question},
                )
