"""Grading again is safe: it redoes only what changed, and loses nothing of the tutor's."""

import os
import random
import signal
import sqlite3
import subprocess
import sys
import time
from contextlib import closing, suppress

import pytest
from nbgrader.api import Gradebook
from support.neurons import (
    COURSE,
    FILE,
    FULL,
    NAME,
    NOTEBOOK,
    POINTS,
    PULL,
    TOTAL,
    automatic,
    hand_mark,
    losing,
    solved,
    stored_marks,
    wrong,
)
from support.tutor import BIN, hand_in, records_of, run

from grader import cli
from grader.authoring.samples import filled_in, mixed_answers
from grader.course.scratch import scratch_copy
from grader.gradebook.student_record import Status

QUESTION = "why-activation"


def grade(course):
    return run(course, "course", "grade", NAME)


def feedback(course, student):
    return (course.folder("feedback") / student / NAME / "feedback.html").read_text()


def replace_in_source(course, old, new):
    path = course.folder("source") / NAME / FILE
    assert old in path.read_text()
    path.write_text(path.read_text().replace(old, new))


def test_only_what_changed_is_run_again(course):
    for student in ("a", "b"):
        hand_in(course, student, NAME, {FILE: solved()})
    assert "Graded 2; 0 unchanged" in grade(course)
    hand_in(course, "a", NAME, {FILE: solved()})
    replace_in_source(course, "Our activation function", "The activation function")
    assert "Graded 0; 2 unchanged" in grade(course)
    assert "The activation function" in feedback(course, "a")

    hand_in(course, "a", NAME, {FILE: solved(network_pull=wrong(PULL)["code"])})
    assert records_of(course, NAME)["a"].status is Status.NEEDS_ATTENTION
    assert "Graded 1; 1 unchanged" in grade(course)
    assert automatic(records_of(course, NAME)["a"]) == losing(PULL)

    replace_in_source(course, "-0.37", "-0.38")
    assert "tests have changed" in records_of(course, NAME)["b"].reasons[0]
    assert "Graded 2; 0 unchanged" in grade(course)


def test_manual_marks_survive_and_are_flagged_when_the_answer_changes(course):
    hand_in(course, "a", NAME, {FILE: solved()})
    grade(course)
    for exercise in NOTEBOOK.exercises:
        if exercise.written:
            hand_mark(course, "a", exercise.key, 4, "Nearly <there>.")
    assert "Graded 0" in grade(course)
    assert f"{FULL + 12:g} of {TOTAL:g} points" in feedback(course, "a")
    assert "Nearly &lt;there&gt;." in feedback(course, "a")

    hand_in(course, "a", NAME, {FILE: solved(network_pull=None)})
    grade(course)
    assert records_of(course, NAME)["a"].total == FULL + 12 - POINTS[PULL]

    hand_in(course, "a", NAME, {FILE: solved(why_activation="Something else.")})
    assert f"{QUESTION} changed after you marked it" in grade(course)
    assert f"{QUESTION} changed" in run(course, "course", "grade", NAME, "--force")
    with Gradebook(f"sqlite:///{course.database}") as book:
        mark = book.find_grade(QUESTION, NOTEBOOK.name, NAME, "a")
        assert (mark.manual_score, mark.needs_manual_grade, mark.notebook.flagged) == (4, 1, 1)
    hand_mark(course, "a", QUESTION, 4)
    assert records_of(course, NAME)["a"].total == FULL + 12

    hand_in(course, "a", NAME, {FILE: b""})
    assert "is empty" in grade(course)
    record = records_of(course, NAME)["a"]
    assert (record.total, record.earned, len(record.comments)) == (None, 12, 3)

    hand_mark(course, "a", f"{PULL}-test", 0)  # for want of an answer, which then comes
    hand_in(course, "a", NAME, {FILE: solved()})
    grade(course)
    assert automatic(records_of(course, NAME)["a"]) == POINTS


def recorded(course):
    with suppress(sqlite3.Error):
        if course.database.exists():
            with closing(sqlite3.connect(course.database)) as db:
                return db.execute("SELECT count(*) FROM course_result").fetchone()[0]
    return 0


def test_an_interrupted_run_ends_as_an_undisturbed_one(tmp_path):
    calm, shaken = (scratch_copy(COURSE, tmp_path / name) for name in ("calm", "shaken"))
    chance = random.Random(5)
    for student in range(40):
        notebook = filled_in(COURSE, NOTEBOOK, mixed_answers(COURSE, NOTEBOOK, chance, 0.3))
        for course in (calm, shaken):
            hand_in(course, f"s{student}", NAME, {FILE: notebook})
    grade(calm)
    for how in (signal.SIGKILL, signal.SIGINT):
        before = recorded(shaken)
        command = [BIN / "course", "grade", NAME, "--jobs", "2"]
        with subprocess.Popen(command, cwd=shaken.root, start_new_session=True) as grading:
            while grading.poll() is None and recorded(shaken) < before + 2:
                time.sleep(0.01)
            os.killpg(grading.pid, how)
        assert before < recorded(shaken) < 40
    left = 40 - recorded(shaken)
    assert f"Graded {left};" in grade(shaken)
    assert stored_marks(shaken) == stored_marks(calm)
    assert all(feedback(shaken, f"s{i}") == feedback(calm, f"s{i}") for i in range(40))


@pytest.mark.filterwarnings("ignore")
def test_without_linux_grading_stops_or_runs_unconfined(course, monkeypatch, capsys):
    hand_in(course, "a", NAME, {FILE: solved(network_pull="def pull(label, S):\n    return 0")})
    monkeypatch.chdir(course.root)
    elsewhere = type("sys", (), {"platform": "darwin", "executable": sys.executable})
    for module in ("sandbox", "launcher"):
        monkeypatch.setattr(f"grader.runner.{module}.sys", elsewhere)
    assert cli.main(["grade", NAME]) == 1
    assert "--no-sandbox" in capsys.readouterr().err
    assert cli.main(["grade", NAME, "--no-sandbox"]) == 0
    assert automatic(records_of(course, NAME)["a"]) == losing(PULL)
