"""A tutor's term in a tiny course, with marks recorded directly so that no code has to run."""

import csv
import io
import json
from contextlib import chdir, redirect_stderr, redirect_stdout

from grader import cli
from grader.course.assignment import cell_path
from grader.course.settings import CONFIG, Course
from grader.course.sources import load
from grader.gradebook.connection import open_gradebook
from grader.gradebook.marks import set_mark
from grader.gradebook.recording import record_result
from grader.gradebook.submissions import find_submission
from grader.grading.results import CellResult, CellStatus, SubmissionResult
from grader.grading.version import version
from grader.intake.folder import FolderState, submitted
from support.lms_samples import as_csv, zipped

ONE, TWO = "01-sums", "02-products"
BOOKS = {ONE: ["sums", "sums_too"], TWO: ["products"]}
POINTS = {"first": 80, "second": 20}  # in each assignment's first notebook
SETTINGS = 'c.Course.timezone = "Europe/Berlin"\nc.Course.late_percent_per_day = 10\n'


def tiny_notebook(book, answer="Your answer."):
    cells = []
    for key, points in POINTS.items():
        question = (
            f"### Question {len(cells) // 2 + 1}: The {key}\nExplain the {key} of the {book}."
        )
        grading = {"grade_id": key, "points": 0 if book == "sums_too" else points}
        grading |= {"grade": True, "solution": True, "locked": False, "schema_version": 3}
        cells += [
            {"id": f"ask-{key}", "source": question, "metadata": {}},
            {"id": key, "source": answer, "metadata": {"nbgrader": grading}},
        ]
    cells.append({"id": "end", "source": f"That was all that {book} had to ask.", "metadata": {}})
    cells[-1]["source"] += " Hand the notebook in."
    kernel = {"name": "python3", "display_name": "Python 3", "language": "python"}
    document = {"nbformat": 4, "nbformat_minor": 5, "metadata": {"kernelspec": kernel}}
    return json.dumps(document | {"cells": [c | {"cell_type": "markdown"} for c in cells]}).encode()


def make_course(root):
    for assignment, books in BOOKS.items():
        (root / "source" / assignment).mkdir(parents=True)
        for book in books:
            (root / "source" / assignment / f"{book}.ipynb").write_bytes(tiny_notebook(book))
    (root / CONFIG).write_text(f"c = get_config()\n{SETTINGS}")
    course = Course.at(root)
    for assignment in BOOKS:
        with open_gradebook(course, load(course, assignment)):
            pass


class Term:
    """Runs `course` commands in this process."""

    def __init__(self, root):
        self.root = root

    @property
    def course(self):
        return Course.at(self.root)

    def __call__(self, *arguments, succeeds=True):
        said = io.StringIO()
        with chdir(self.root), redirect_stdout(said), redirect_stderr(said):
            code = cli.main([str(one) for one in arguments])
        assert (code == 0) == succeeds, said.getvalue()
        return said.getvalue()

    def configure(self, text):
        (self.root / CONFIG).write_text(f"c = get_config()\n{text}\n")

    def sheet(self, rows, name="sheet.csv", encoding="utf-8"):
        (self.root / name).write_bytes(as_csv(rows).encode(encoding))
        return name

    def collect(self, files, roster=None, *more, assignment=TWO, date=(2027, 3, 1), **how):
        """`files` give the text of each notebook's answers by its path in the download."""
        book = BOOKS[assignment][0]
        contents = {
            path: text if isinstance(text, bytes) else tiny_notebook(book, text)
            for path, text in files.items()
        }
        (self.root / "download.zip").write_bytes(zipped(contents, (*date, 0, 0, 0)))
        options = ["--roster", self.sheet(roster)] if roster else []
        return self("collect", assignment, "download.zip", *options, *more, **how)

    def grade(self, assignment=TWO):
        """Mark by hand as each answer says: "60 10" gets those points, and "?" stays open."""
        course = self.course
        chosen = load(course, assignment)
        keys = [cell_path(book.name, one.key) for book, one in chosen.exercises]
        first = chosen.notebooks[0].name
        with open_gradebook(course, chosen) as db:
            for student, folder in submitted(course, assignment).items():
                answer = json.loads((folder / f"{first}.ipynb").read_bytes())["cells"][1]["source"]
                marks = dict(zip((f"{first}/{k}" for k in POINTS), answer.split(), strict=False))
                cells = {
                    key: CellResult(CellStatus.OPEN if key in marks else CellStatus.BLANK)
                    for key in keys
                }
                result, state = SubmissionResult(cells, marks), FolderState.of(folder)
                record_result(db, chosen, version(course, chosen), state, result)
                for key, mark in marks.items():
                    if mark != "?":
                        set_mark(db, find_submission(db, assignment, student).id, key, float(mark))

    def export(self, *arguments):
        """The rows of our own sheet, by student."""
        self("export", *arguments, "-o", "marks.csv")
        with (self.root / "marks.csv").open(encoding="utf-8-sig", newline="") as file:
            return {row["student"]: row for row in csv.DictReader(file)}

    def totals(self, assignment=TWO):
        return {student: row["total"] for student, row in self.export(assignment).items()}

    def fill(self, rows, column, *more, assignment=TWO):
        """The cells of one column of the filled sheet, and what was said."""
        said = self("export", assignment, "-o", "out.csv", "--into", self.sheet(rows), *more)
        with (self.root / "out.csv").open(encoding="utf-8-sig", newline="") as file:
            return [row[column] for row in csv.DictReader(file)], said


def worksheet(*people, maximum="100.00", extra=()):
    """Moodle's. Each person is a number, a name, and any cells by their headings."""
    header = ["Identifier", "Full name", "Email address", "Status", *extra, "Grade"]
    header += ["Maximum grade", "Grade can be changed", "Last modified (submission)"]
    header += ["Last modified (grade)", "Feedback comments"]
    usual = {"Status": "Submitted for grading", "Maximum grade": maximum}
    usual |= {"Grade can be changed": "Yes", "Last modified (grade)": "-"}
    usual |= {"Last modified (submission)": "Monday, 1 March 2027, 4:00 PM"}
    rows = [
        usual | {"Identifier": f"Participant {number}", "Full name": name} | dict(*cells)
        for number, name, *cells in people
    ]
    return [header, *([row.get(title, "") for title in header] for row in rows)]


def moodle(name, number):
    return f"{name}_{number}_assignsubmission_file/work.ipynb"


def gradebook(*people, titles=("Products (71)",), maximum="100.00"):
    """Canvas's. Each person is a name, an id, and any marks."""
    return [
        ["Student", "ID", "SIS Login ID", *titles],
        ["    Points Possible", "", "", *[maximum] * len(titles)],
        *([name, n, f"u{n}", *(marks or [""] * len(titles))] for name, n, *marks in people),
    ]
