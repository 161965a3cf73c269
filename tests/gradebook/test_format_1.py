"""A course that version 1.0.0 stored opens whole. Never make format-1.zip anew.

It holds the gradebook, settings, submitted/ and replaced/ of six made-up students, and the
marks.csv that 1.0.0 exported. The answers are model-written.
"""

import csv
import zipfile
from datetime import datetime, timedelta
from pathlib import Path

import pytest
from nbgrader.api import Gradebook
from support.neurons import COURSE, FILE, NAME, NOTEBOOK, solved
from support.tutor import hand_in, records_of, run

from grader.course.scratch import scratch_copy


def exported(course):
    with (course.root / "marks.csv").open(encoding="utf-8-sig", newline="") as file:
        return {row["student"]: row for row in csv.DictReader(file)}


def handed_in(course):
    paths = [*course.root.glob("submitted/**/*"), *course.root.glob("replaced/**/*")]
    return {path: path.read_bytes() for path in paths if path.is_file()}


@pytest.fixture(scope="module")
def upgraded(tmp_path_factory):
    """The course after today's `grade` and `export`, with what it held before."""
    course = scratch_copy(COURSE, tmp_path_factory.mktemp("format-1"))
    with zipfile.ZipFile(Path(__file__).with_name("format-1.zip")) as stored:
        stored.extractall(course.root)
    marks, files = exported(course), handed_in(course)
    run(course, "course", "grade", NAME)
    run(course, "course", "export", NAME, "-o", "marks.csv")
    return course, marks, files


@pytest.mark.parametrize("student", ["marked", "extended", "halfway", "changed", "absent"])
def test_names_and_marks_are_as_they_were(upgraded, student):
    course, before, _ = upgraded
    columns = ["name", "status", "total", "late penalty", *(e.key for e in NOTEBOOK.exercises)]
    now = exported(course)[student]
    assert [now[name] for name in columns] == [before[student][name] for name in columns]


def test_comments_deadlines_and_files_are_as_they_were(upgraded):
    course, _, files = upgraded
    assert files.items() <= handed_in(course).items()
    page = (course.folder("feedback") / "marked" / NAME / "feedback.html").read_text()
    assert "Say why the line is <em>straight</em>." in page
    with Gradebook(f"sqlite:///{course.database}") as book:
        assert book.find_assignment(NAME).duedate == datetime(2027, 3, 1, 16)
        assert book.find_submission(NAME, "extended").extension == timedelta(days=2)
        assert book.find_grade("why-activation", NOTEBOOK.name, NAME, "changed").manual_score == 4


def test_an_extension_that_was_waiting_still_applies(upgraded):
    course, _, _ = upgraded
    hand_in(course, "absent", NAME, {FILE: solved(), "timestamp.txt": "2027-03-05 09:00:00 UTC"})
    run(course, "course", "grade", NAME)
    assert records_of(course, NAME)["absent"].days_late == 1


def test_a_mark_that_was_wrong_is_put_right_and_hand_marks_are_kept(upgraded):
    course, before, _ = upgraded
    assert (before["reset"]["total"], exported(course)["reset"]["total"]) == ("43.5", "98.5")
