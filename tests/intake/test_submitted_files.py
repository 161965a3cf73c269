"""However a notebook was named, saved or rearranged, the work in it gets its marks."""

import io
import json
import zipfile

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from support.neurons import (
    COURSE,
    FILE,
    NAME,
    NOTEBOOK,
    POINTS,
    PULL,
    RIGHT,
    SIGMOID,
    automatic,
    cell,
    deleted,
    duplicated,
    edited,
    inserted,
    losing,
    moved,
    solved,
    untouched,
    without,
    wrong,
)
from support.tutor import hand_in, records_of, run

from grader.authoring.samples import filled_in, right_answers
from grader.course.assignment import Role
from grader.course.scratch import scratch_copy
from grader.course.sources import load
from grader.gradebook.student_record import Status
from grader.grading.submission import grade_submission
from grader.runner.launcher import launch

FIRST = load(COURSE, "01-learning-from-data")
TEST = f"{SIGMOID}-test"


def as_colab(notebook):
    badge = {"cell_type": "markdown", "metadata": {"id": "view-in-github"}, "source": "<a></a>"}
    for one in notebook["cells"]:
        one["metadata"]["id"] = one.pop("id", "")
        one["source"] = [line.rstrip() + "\n" for line in one["source"].splitlines()]
    notebook["cells"].insert(0, badge)
    notebook["metadata"]["widgets"] = {"application/vnd.jupyter.widget-state+json": {"a": {}}}
    return notebook | {"nbformat_minor": 0}


def with_crlf(notebook):
    for one in notebook["cells"]:
        one["source"] = "".join(one["source"]).replace("\n", "\r\n")
    return json.dumps(notebook, indent=1).replace("\n", "\r\n")


def older_release():
    notebook = edited(solved(), "data-intro", source="Earlier wording.")
    gone = {"nbgrader": {"grade_id": "dropped-exercise", "solution": True}}
    return duplicated(notebook, PULL, source="def old():\n    pass", metadata=gone)


def zipped(files):
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w") as archive:
        for name, notebook in files.items():
            archive.writestr(name, json.dumps(notebook))
    return content.getvalue()


HELPER = "def squash(x):\n    return 1 / (1 + np.exp(-x))"
USES_HELPER = "def sigmoid(x):\n    return squash(x)"
# Each is (files, what the tutor is told). None: nothing.
FULL_MARKS = {
    "copy-of": ({f"Copy of {FILE}": solved()}, "was taken to be"),
    "numbered": ({"three_neurons (1).ipynb": solved()}, "was taken to be"),
    "capitals": ({FILE.upper(): solved()}, "was taken to be"),
    "json": ({f"{FILE}.json": solved()}, "was taken to be"),
    "zipped": ({"work.zip": zipped({"a/mine.ipynb": solved()})}, "was taken to be"),
    "beside-blank": ({FILE: untouched(), "a.ipynb": solved()}, "a.ipynb was graded rather than"),
    "beside-pdf": ({FILE: solved(), "notes.pdf": b"%PDF"}, "passed over: notes.pdf"),
    "colab": ({FILE: as_colab(solved())}, None),
    "byte-order-mark": ({FILE: b"\xef\xbb\xbf" + json.dumps(solved()).encode()}, None),
    "crlf": ({FILE: with_crlf(solved())}, None),
    "duplicated-answer": ({FILE: duplicated(solved(), SIGMOID)}, "duplicated or split"),
    "duplicated-test": ({FILE: duplicated(solved(), TEST)}, "duplicated or split"),
    "split": (
        {FILE: duplicated(solved(sigmoid_activation=HELPER), SIGMOID, source=USES_HELPER)},
        "duplicated or split",
    ),
    "no-metadata": ({FILE: without(solved(), "metadata")}, "without their nbgrader ids"),
    "no-ids-either": ({FILE: without(solved(), "metadata", "id")}, "without their nbgrader ids"),
    "test-deleted": ({FILE: deleted(solved(), TEST)}, "missing from the file"),
    "test-moved-up": ({FILE: moved(solved(), TEST, after="title")}, None),
    "test-moved-down": ({FILE: moved(solved(), TEST, after="summary")}, None),
    "test-retyped": ({FILE: edited(solved(), TEST, cell_type="markdown")}, "another cell type"),
    "test-rewritten": ({FILE: edited(solved(), TEST, source="assert False")}, "original test"),
    "setup-deleted": ({FILE: deleted(solved(), "setup", "names", "backward")}, "setup"),
    "setup-moved": ({FILE: moved(solved(), "setup", after="summary")}, None),
    "setup-retyped": ({FILE: edited(solved(), "setup", cell_type="raw")}, "another cell type"),
    "older-release": ({FILE: older_release()}, "from another release: dropped-exercise"),
    "helper-added": (
        {FILE: inserted(solved(sigmoid_activation=USES_HELPER), "sigmoid-question", HELPER)},
        None,
    ),
    "helper-in-a-demo": (
        {FILE: edited(solved(sigmoid_activation=USES_HELPER), "data-plot", source=HELPER)},
        None,
    ),
    "answer-added": ({FILE: inserted(solved(network_pull=None), PULL, RIGHT[PULL])}, None),
    "answer-added-below-test": (
        {FILE: inserted(solved(network_pull=None), "pull-try", RIGHT[PULL])},
        None,
    ),
    "experiment-afterwards": (
        {FILE: inserted(solved(), "summary", "def pull(*a): return 9")},
        None,
    ),
}
NEEDS_ATTENTION = {
    "empty": ({FILE: b""}, "is empty"),
    "cut-short": ({FILE: json.dumps(solved())[:9000]}, "is cut short"),
    "html": ({FILE: "<!DOCTYPE html><html></html>"}, "is a web page"),
    "other-json": ({FILE: "[1, 2]"}, "is not a notebook"),
    "deep-json": ({FILE: "[" * 100_000}, "is not a notebook"),
    "another-assignment": (
        {FILE: filled_in(COURSE, FIRST.notebooks[2], right_answers(FIRST.notebooks[2]))},
        "belongs to another assignment",
    ),
    "bad-zip": ({"work.zip": b"PK\x03\x04 and no more"}, "damaged or locked zip"),
    "nothing": ({}, "no file was handed in"),
}


@pytest.fixture(scope="module")
def graded(tmp_path_factory):
    course = scratch_copy(COURSE, tmp_path_factory.mktemp("files"))
    for student, (files, _) in (FULL_MARKS | NEEDS_ATTENTION).items():
        hand_in(course, student, NAME, files)
    hand_in(course, "untouched", NAME, {FILE: untouched()})
    above = inserted(solved(network_pull=None), "pull-question", RIGHT[PULL])
    hand_in(course, "stub-has-the-last-word", NAME, {FILE: above})
    text = {"cell_type": "markdown", "metadata": {}, "source": "It stays a line."}
    below = inserted(solved(why_activation=None), "why-activation", text)
    hand_in(course, "written-below", NAME, {FILE: below})
    in_question = solved(why_activation=None)
    cell(in_question, "why-activation-question")["source"] += "\n\nIt stays a line."
    hand_in(course, "written-in-question", NAME, {FILE: in_question})
    (hand_in(course, "link", NAME, {}) / FILE).symlink_to(NOTEBOOK.path)
    run(course, "course", "grade", NAME)
    return records_of(course, NAME)


@pytest.mark.parametrize("student", FULL_MARKS)
def test_gets_full_marks(graded, student):
    record, told = graded[student], FULL_MARKS[student][1]
    assert automatic(record) == POINTS
    assert record.status is Status.NOT_YET_MARKED
    assert told in " ".join(record.notes) if told else record.notes == []
    assert record.result.answers["three_neurons/why-activation"].strip() == RIGHT["why-activation"]


@pytest.mark.parametrize("student", NEEDS_ATTENTION)
def test_is_never_a_plain_zero(graded, student):
    record = graded[student]
    assert record.status is Status.NEEDS_ATTENTION
    assert NEEDS_ATTENTION[student][1] in record.reasons[0]
    assert record.total is None
    assert set(record.scores.values()) == {None}


def test_untouched_notebook_gets_zero(graded):
    assert graded["untouched"].total == 0


def test_a_name_that_is_still_the_stub_earns_nothing(graded):
    record = graded["stub-has-the-last-word"]
    assert automatic(record) == losing(PULL)
    assert "still raises NotImplementedError" in record.notes[0]


@pytest.mark.parametrize("student", ["written-below", "written-in-question"])
def test_a_written_answer_in_another_cell_waits_for_the_tutor(graded, student):
    record = graded[student]
    assert record.result.answers["three_neurons/why-activation"].endswith("It stays a line.")
    assert record.scores["three_neurons/why-activation"] is None


def test_a_link_to_the_solutions_is_not_followed(graded):
    assert graded["link"].status is Status.NEEDS_ATTENTION


def test_one_of_three_notebooks_missing_or_broken(course):
    books = {b.path.name: filled_in(COURSE, b, right_answers(b)) for b in FIRST.notebooks[:2]}
    hand_in(course, "missing", FIRST.name, books)
    hand_in(course, "broken", FIRST.name, books | {"3_perceptron.ipynb": b"{"})
    run(course, "course", "grade", FIRST.name)
    missing, broken = (records_of(course, FIRST.name)[s] for s in ("missing", "broken"))
    expected = sum(one.points for book in FIRST.notebooks[:2] for one in book.coded)
    assert missing.earned == broken.earned == expected
    assert (missing.status, missing.notes) == ("not yet marked", ["3_perceptron.ipynb is missing"])
    assert broken.status is Status.NEEDS_ATTENTION


def test_a_fault_in_grading_one_submission_stops_nobody_else(launcher, course, monkeypatch):
    monkeypatch.setattr("grader.grading.submission.judge_notebook", lambda *_: 1 / 0)
    result = grade_submission(launcher, "", hand_in(course, "a", NAME, {FILE: solved()})).result
    assert "ZeroDivisionError" in result.problems[0]
    assert {outcome.score(1) for outcome in result.cells.values()} == {None}


def ids(*roles):
    return st.sampled_from([one.id for one in NOTEBOOK.cells if one.role in roles])


ANYWHERE = ids(*Role)
SPARE = ids(Role.PROSE, Role.DEMO, Role.TEST, Role.SETUP, Role.INSTALL, Role.LESSON)
MOVABLE = ids(Role.PROSE, Role.DEMO, Role.TEST, Role.SETUP, Role.INSTALL)
NOISE = st.sampled_from(["print('hi')", "1 / 0", "def (", "%pip install x", "exit()", "S = X = 3"])
CELL_EDITS = st.one_of(
    st.tuples(st.just(deleted), SPARE),
    st.tuples(st.just(duplicated), ANYWHERE),
    st.tuples(st.just(moved), MOVABLE, ids(Role.ANSWER, Role.WRITTEN)),
    st.tuples(st.just(inserted), ANYWHERE, NOISE),
    st.tuples(st.just(lambda nb, i: edited(nb, i, cell_type="markdown")), MOVABLE),
    st.tuples(
        st.just(lambda nb, i: edited(nb, i, source=cell(nb, i)["source"] + "\n# x")), ANYWHERE
    ),
)


@pytest.fixture(scope="module")
def launcher():
    with launch(COURSE, [NOTEBOOK], sandboxed=True) as started:
        yield started


@settings(
    max_examples=40,
    derandomize=True,
    deadline=None,
    database=None,
    suppress_health_check=list(HealthCheck),
)
@given(
    edits=st.lists(CELL_EDITS, max_size=12),
    lost=st.sets(st.sampled_from(["id", "metadata"])),
    colab=st.booleans(),
    save=st.sampled_from([json.dumps, with_crlf, lambda nb: "\ufeff" + json.dumps(nb)]),
    name=st.sampled_from([FILE, f"Copy of {FILE}", "x.txt"]),
)
def test_harmless_edits_leave_the_marks_alone(
    launcher, tmp_path_factory, edits, lost, colab, save, name
):
    notebook = solved(sigmoid_activation=wrong(SIGMOID)["code"], network_pull=None)
    for edit, target, *rest in edits:
        if any(one["id"] == target for one in notebook["cells"]):
            edit(notebook, target, *rest)
    notebook = without(notebook, *lost)
    folder = tmp_path_factory.mktemp("edited") / NAME
    folder.mkdir()
    (folder / name).write_bytes(save(as_colab(notebook) if colab else notebook).encode())
    result = grade_submission(launcher, "", folder).result
    scores = {
        one.key: [result.cells[f"three_neurons/{t.key}"].score(t.points) for t in one.tests]
        for one in NOTEBOOK.coded
    }
    if result.unclaimed:  # stray text may be the missing answer
        assert scores[PULL] == [None]
        scores[PULL] = [0]
    assert losing(SIGMOID, PULL) == {key: sum(marks) for key, marks in scores.items()}
