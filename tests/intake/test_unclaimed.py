"""Every piece of a submission is accounted for, and reaches the tutor as it was written."""

import base64
import io
import json

import pytest
from PIL import Image
from support.in_process import grade, points, result_of
from support.neurons import (
    COURSE,
    FILE,
    NAME,
    NOTEBOOK,
    POINTS,
    PULL,
    RIGHT,
    automatic,
    cell,
    edited,
    hand_mark,
    inserted,
    losing,
    solved,
    untouched,
)
from support.tutor import hand_in, records_of, run

from grader.authoring.samples import filled_in, right_answers
from grader.course.sources import load
from grader.intake.submission import read_submission
from grader.runner.launcher import launch

QUESTION, SAID = "why-activation", "The sum of linear functions is still linear."
SVG = '<svg xmlns="http://www.w3.org/2000/svg"/>'


def text(source):
    return {"cell_type": "markdown", "metadata": {}, "source": source}


def blank():
    return solved(why_activation=None)


def appended(cell_id, addition):
    notebook = blank()
    cell(notebook, cell_id)["source"] += addition
    return notebook


def picture(colour, kind="PNG", padding=0):
    data = io.BytesIO()
    Image.new("RGB", (4, 4), colour).save(data, kind)
    return base64.b64encode(data.getvalue() + bytes(padding)).decode()


def read(files):
    files = {FILE: files} if "cells" in files else files
    contents = [(n, json.dumps(c).encode() if isinstance(c, dict) else c) for n, c in files.items()]
    return read_submission(contents, load(COURSE, NAME))


ASTRAY = {
    "comment": inserted(blank(), QUESTION, f"# {SAID}"),
    "printed": inserted(blank(), QUESTION, f"print({SAID!r})"),
    "prose-in-a-code-cell": inserted(blank(), QUESTION, SAID),
    "a-cell-too-low": inserted(blank(), "names", text(SAID)),
    "at-the-end": inserted(blank(), "progress", text(SAID)),
    "in-the-summary": appended("summary", f"\n\n{SAID}"),
    "in-a-demo": appended("sigmoid-plot", f"\n# {SAID}"),
    "in-a-coded-answer": appended("sigmoid-activation", f"\n# Question 1: {SAID}"),
    "in-another-copy": {
        FILE: blank(),
        "old.ipynb": solved(why_activation=SAID, **{PULL: None, "network-train": None}),
    },
}


@pytest.fixture(scope="module")
def launcher():
    with launch(COURSE, [NOTEBOOK], sandboxed=True) as started:
        yield started


@pytest.mark.parametrize("case", ASTRAY)
def test_a_blank_answer_is_open_while_text_lies_elsewhere(launcher, case):
    graded = grade(launcher, ASTRAY[case])
    assert points(graded) == POINTS
    assert result_of(graded, QUESTION).score(5) is None
    assert result_of(graded, QUESTION).cause in graded.result.problems
    assert [SAID in one.text for one in graded.result.unclaimed] == [True]


def test_a_blank_answer_is_open_beside_a_pdf_and_lost_without(launcher):
    graded = grade(launcher, {FILE: blank(), "answers.pdf": b"%PDF-1.4"})
    assert "answers.pdf" in result_of(graded, QUESTION).cause
    assert [one.file for one in graded.result.unclaimed] == ["answers.pdf"]
    tried_out = inserted(blank(), QUESTION, "print('test', sigmoid(0))")
    assert result_of(grade(launcher, tried_out), QUESTION).score(5) == 0


def test_a_formula_or_a_script_may_be_the_missing_answer():
    assert "A3*A1" in read(inserted(blank(), QUESTION, "S = (A3*A1)*X")).unclaimed[0].text
    notebook = inserted(solved(why_activation="![](q.png)"), "setup", "import mine")
    files = {"mine.py": b"import more", "more.py": b"", "solution.py": b"", "q.png": b"x"}
    assert [one.file for one in read({FILE: notebook} | files).unclaimed] == ["solution.py"]


def test_an_answer_in_another_exercises_cell_is_seen():
    notebook = solved(network_pull=None, sigmoid_activation=RIGHT[PULL])
    assert read(notebook).found[NOTEBOOK.name].answers[PULL].text == RIGHT[PULL]


def test_a_wrong_answer_stays_lost_beside_a_pdf(launcher):
    notebook = solved(network_pull="def pull(label, S):\n    return 0")
    assert points(grade(launcher, {FILE: notebook, "answers.pdf": b"%PDF"})) == losing(PULL)


@pytest.mark.parametrize("readable", [untouched(), solved(network_pull="pull = max")])
def test_nothing_is_lost_beside_a_damaged_copy(launcher, readable):
    damaged = json.dumps(solved()).replace("[", "[\n<<<<<<< HEAD", 1).encode()
    assert 0 not in points(grade(launcher, {FILE: readable, "copy.ipynb": damaged})).values()


def test_of_two_copies_the_other_may_hold_the_right_answer(launcher):
    files = {"z.ipynb": solved(network_pull="pull = max"), "a.ipynb": solved()}
    graded = grade(launcher, files)
    assert points(graded) == POINTS | {PULL: None}
    assert RIGHT[PULL] in graded.result.unclaimed[0].text


def test_code_in_a_text_cell_leaves_its_exercise_open(launcher):
    notebook = inserted(solved(network_pull=None), PULL, text(RIGHT[PULL]))
    assert points(grade(launcher, notebook)) == POINTS | {PULL: None}


def test_notebooks_merged_into_one_file_are_told_apart():
    first = load(COURSE, "01-learning-from-data")
    books = [filled_in(COURSE, book, right_answers(book)) for book in first.notebooks]
    merged = books[0] | {"cells": [one for book in books for one in book["cells"]]}
    submission = read_submission([("all.ipynb", json.dumps(merged).encode())], first)
    assert submission.unclaimed == []
    for book in first.notebooks:
        found = submission.found[book.name].answers
        assert {key: answer.text for key, answer in found.items()} == right_answers(book)


def test_a_published_notebook_from_colab_has_nothing_unclaimed():
    notebook = json.loads(json.dumps(blank()).replace("YOUR_ORG/YOUR_REPO", "a-school/ml"))
    notebook["cells"].insert(0, text('<a href="https://colab.example/x"><img src="b.svg"/></a>'))
    assert read(notebook).unclaimed == []


@pytest.mark.parametrize(
    ("source", "mime", "data"),
    [
        ("![a](attachment:my%20picture)", "image/gif", picture("red", "GIF")),
        ("![a](attachment:my picture)", "image/webp", picture("red", "WEBP")),
        ('<img width=9 src="attachment:my picture">', "image/png", picture("red")),
        ('![](attachment:my%20picture "title")', "image/png", picture("red", padding=3_500_000)),
        ("It is attached, but no line shows it.", "image/jpeg", picture("red", "JPEG")),
        ("![](attachment:my%20picture)", "image/svg+xml", SVG),
    ],
    ids=range(6),
)
def test_every_kind_of_picture_is_kept(source, mime, data):
    attachments = {"my picture": {mime: data}}
    submission = read(edited(solved(), QUESTION, source=source, attachments=attachments))
    ((name, url),) = submission.pictures.items()
    assert (
        url
        == f"data:{mime};base64,{base64.b64encode(data.encode()).decode() if '<' in data else data}"
    )
    assert submission.found[NOTEBOOK.name].answers[QUESTION].text.endswith(f"![]({name})")


def test_pictures_of_one_name_stay_apart_and_files_count_as_pictures():
    def showing(colour):
        attachments = {"image.png": {"image/png": picture(colour)}}
        return text("![](attachment:image.png)") | {"attachments": attachments}

    pasted = text(f"![](data:image/png;base64,{picture('green')}) ![](sketch.png)")
    notebook = inserted(blank(), QUESTION, showing("red"), showing("blue"), pasted)
    submission = read({FILE: notebook, "sketch.png": base64.b64decode(picture("white"))})
    answer = submission.found[NOTEBOOK.name].answers[QUESTION].text
    assert [answer.count(name) for name in submission.pictures] == [1] * 4


def test_a_written_answer_past_the_limit_keeps_its_start():
    answer = read(solved(why_activation=SAID * 9000)).found[NOTEBOOK.name].answers[QUESTION]
    assert answer.text.startswith(SAID) and "The rest is left out" in answer.text


def test_a_new_picture_under_the_same_text_has_to_be_marked_again(course):
    for colour in ("red", "blue"):
        attachments = {"image.png": {"image/png": picture(colour)}}
        notebook = solved(why_activation="![](attachment:image.png)")
        hand_in(course, "a", NAME, {FILE: edited(notebook, QUESTION, attachments=attachments)})
        run(course, "course", "grade", NAME)
        if colour == "red":
            hand_mark(course, "a", QUESTION, 4)
    record = records_of(course, NAME)["a"]
    assert automatic(record) == POINTS
    assert "changed after you marked it" in record.reasons[0]
