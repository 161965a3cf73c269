"""nbgrader's own commands work on this course, with our settings and with none."""

import json
import random
import shutil

import pytest
from support.neurons import (
    COURSE,
    FILE,
    LESSONS,
    NAME,
    NOTEBOOK,
    POINTS,
    duplicated,
    solved,
    stored_marks,
    wrong,
)
from support.tutor import hand_in, records_of, run

from grader.authoring.samples import filled_in, mixed_answers, right_answers
from grader.course.scratch import scratch_copy
from grader.course.settings import CONFIG
from grader.course.sources import load
from grader.grading.results import CellStatus


def without_demos(notebook):
    """Drawing the figures would only make the test slow."""
    cells = [one for one in notebook["cells"] if "demo" not in one["metadata"].get("tags", [])]
    return notebook | {"cells": cells}


def automatic_marks(course):
    return {(student, cell): auto for student, cell, auto, *_ in stored_marks(course)["grade"]}


@pytest.mark.parametrize("name", LESSONS)
def test_marks_equal_stock_nbgraders_but_for_follow_through(tmp_path, name):
    ours, stock = (scratch_copy(COURSE, tmp_path / which) for which in ("ours", "stock"))
    (stock.root / CONFIG).write_text("")
    assignment, chance = load(COURSE, name), random.Random(2)
    students = {
        "right": right_answers,
        "untouched": lambda book: {},
        "mixed": lambda book: mixed_answers(COURSE, book, chance, 0.35),
    }
    for student, answers in students.items():
        books = assignment.notebooks
        files = {b.path.name: without_demos(filled_in(COURSE, b, answers(b))) for b in books}
        for course in (ours, stock):
            hand_in(course, student, name, files)
    run(stock, "nbgrader", "generate_assignment", name, "--force")
    run(stock, "nbgrader", "autograde", name)
    run(ours, "course", "grade", name)

    theirs, graded = automatic_marks(stock), records_of(ours, name)
    points = {t.key: t.points for _, one in assignment.exercises for t in one.tests}
    assert {key: theirs["right", key] for key in points} == points
    assert {mark for (student, _), mark in theirs.items() if student == "untouched"} == {0}
    assert 0 < sum(theirs["mixed", key] for key in points) < sum(points.values())
    outcomes = {path.split("/")[1]: one for path, one in graded["mixed"].result.cells.items()}
    for (student, key), mark in automatic_marks(ours).items():
        if student != "mixed" or outcomes[key].status is not CellStatus.FOLLOW_THROUGH:
            assert mark == theirs[student, key], (student, key)


def test_autograde_is_the_same_grader_and_its_feedback_leaks_nothing(tmp_path):
    ours, door = (scratch_copy(COURSE, tmp_path / which) for which in ("ours", "door"))
    slip = solved(derivatives_n1=wrong("derivatives-n1")["code"])
    for course in (ours, door):
        hand_in(course, "twin-cell", NAME, {FILE: duplicated(solved(), "network-pull")})
        hand_in(course, "slip", NAME, {FILE: slip, "page.html": "<script>alert(1)</script>"})
    run(ours, "course", "grade", NAME)
    run(door, "nbgrader", "autograde", NAME)
    assert stored_marks(door) == stored_marks(ours)
    assert records_of(door, NAME)["slip"].earned == sum(POINTS.values()) - 8
    assert [path.name for path in (door.folder("autograded") / "slip" / NAME).iterdir()] == [FILE]
    assert "Graded 0; 2 unchanged" in run(door, "course", "grade", NAME)

    shutil.rmtree(door.folder("feedback"))
    run(door, "nbgrader", "generate_feedback", NAME)
    page = (door.folder("feedback") / "slip" / NAME / f"{NOTEBOOK.name}.html").read_text()
    assert "Not right" in page
    assert "HIDDEN TESTS" not in page
    assert "Marking guide" not in page

    hand_in(door, "twin-cell", NAME, {FILE: slip})
    run(door, "nbgrader", "autograde", NAME, "--student", "twin-cell")
    assert records_of(door, NAME)["twin-cell"].earned == sum(POINTS.values()) - 8


@pytest.mark.parametrize(
    ("pull", "verdict"), [("right", "Success!"), ("stub", "VALIDATION FAILED")]
)
def test_validate_fails_on_unfinished_work(course, pull, verdict):
    notebook = solved() if pull == "right" else solved(network_pull=None)
    (course.root / FILE).write_text(json.dumps(without_demos(notebook)))
    assert verdict in run(course, "nbgrader", "validate", FILE)
