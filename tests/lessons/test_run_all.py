"""Run All reaches the end of every notebook: today's untouched, and those begun on 1.0.0.

release-1.0.0.zip holds the notebooks as that version released them. Never make it anew.
"""

import json
import zipfile
from pathlib import Path

import nbformat
import pytest
from nbclient import NotebookClient
from support.full_marks import assert_full_marks
from support.neurons import LESSONS
from support.tutor import ROOT

from grader.authoring.samples import filled_in, right_answers
from grader.course.settings import Course
from grader.course.sources import load, select

COURSE = Course.at(ROOT)
each_notebook = pytest.mark.parametrize("book", select(COURSE, LESSONS), ids=lambda book: book.name)


def begun_on_1_0_0(book):
    with zipfile.ZipFile(Path(__file__).with_name("release-1.0.0.zip")) as release:
        document = json.loads(release.read(f"{book.path.parent.name}/{book.path.name}"))
    answers = right_answers(book)
    for cell in document["cells"]:
        cell["source"] = answers.get(cell["id"], "".join(cell["source"]))
    return document


def shown_by(document, folder):
    """Every output's text, by cell. Like Run All, it stops at an error."""
    ran = NotebookClient(nbformat.from_dict(document)).execute(cwd=folder)
    return {
        cell.id: [one.get("text") or one.data["text/plain"] for one in cell.outputs]
        for cell in ran.cells
        if cell.get("outputs")
    }


@each_notebook
def test_an_untouched_notebook_has_one_line_under_each_cell_that_waits(book, tmp_path):
    shown = shown_by(filled_in(COURSE, book, {}), tmp_path)
    waits = [texts for texts in shown.values() if "This cell needs" in "".join(texts)]
    assert len(waits) > 10
    assert all(texts[-1].endswith(". Finish that first.") for texts in waits)
    assert not [text for texts in waits for text in texts if text.startswith("Figure")]
    assert shown["progress"][0].count("not attempted") == len(book.coded)


@each_notebook
def test_a_notebook_begun_on_1_0_0_runs_with_these_helpers(book, tmp_path):
    shown = shown_by(begun_on_1_0_0(book), tmp_path)
    assert not [text for texts in shown.values() for text in texts if text.startswith(("○", "✗"))]
    assert shown["progress"][0].startswith(f"{len(book.coded)} of {len(book.coded)} coded")


@pytest.mark.parametrize("name", LESSONS)
def test_right_answers_begun_on_1_0_0_keep_their_marks(name, course):
    assignment = load(course, name)
    files = {book.path.name: begun_on_1_0_0(book) for book in assignment.notebooks}
    assert_full_marks(course, name, files)
