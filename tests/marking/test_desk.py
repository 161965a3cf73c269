"""Marking, as the page asks for it."""

import json
import sqlite3
from contextlib import closing

import pytest
from nbgrader.api import Gradebook
from support.graded_class import CODED, WHY, WRITTEN, give, graded, look, new_course, request_from
from support.neurons import FILE, NAME, NOTEBOOK, configure, hand_mark
from support.tutor import records_of, run

from grader.course.settings import Course
from grader.errors import CourseError
from grader.gradebook.rubrics import Item
from grader.grading.results import CellResult, CellStatus, Unclaimed
from grader.marking import turns
from grader.marking.desk import Desk, Request
from grader.marking.saving import Overtaken

QUEUE = f"question:{WHY}"
ANSWERS = {"ada": "A line.", "bo": "A line.", "cy": "It is a curve.", "di": "A line. \n"}


@pytest.fixture
def course(tmp_path):
    course = new_course(tmp_path)
    for student, answer in ANSWERS.items():
        graded(course, student, answer)
    return course


@pytest.fixture
def desk(course):
    with closing(Desk(course, NAME)) as desk:
        yield desk


def marks(course, cell=WHY):
    """In the order of the students' ids."""
    return [record.scores[cell] for record in records_of(course, NAME).values()]


def edit(desk, screen, number, points, sentence=None, marker="Ana"):
    was = Item(**screen["rubric"][number - 1])
    sentence = was.sentence if sentence is None else sentence
    return desk.change_item(request_from(screen, marker), was, points, sentence)


@pytest.mark.parametrize(("typed", "saved"), [("2,5", 2.5), (" 2.5 ", 2.5), (".5", 0.5), ("0", 0)])
def test_a_typed_mark_reaches_nbgraders_fields(course, desk, typed, saved):
    give(desk, look(desk, "cy"), mark=typed, extra="1", comment="Why?")
    with Gradebook(f"sqlite:///{course.database}") as book:
        where = ("why-activation", NOTEBOOK.name, NAME, "cy")
        grade, comment = book.find_grade(*where), book.find_comment(*where)
        assert (grade.score, grade.needs_manual_grade, comment.comment) == (
            saved + 1,
            False,
            "Why?",
        )


def test_anything_but_a_mark_in_range_is_refused(course, desk):
    screen = look(desk, "cy")
    for typed in ["5.01", "-1", "nan", "inf", "1e0", "2 5", "1,000", "four", "1_0", "2/5"]:
        with pytest.raises(CourseError, match="from 0 to 5"):
            give(desk, screen, mark=typed)
    assert marks(course) == [None] * 4


def test_markers_are_handed_different_answers_until_one_goes_away(desk, monkeypatch):
    places = [desk.go(Request(name, QUEUE))["place"] for name in "ABCD"]
    assert len(set(places)) == 4
    assert "Other markers have the rest" in desk.go(Request("E", QUEUE))["said"]
    later = turns.time.monotonic() + turns.SECONDS + 1
    monkeypatch.setattr(turns.time, "monotonic", lambda: later)
    assert desk.go(Request("E", QUEUE))["place"] == places[0]


def test_nobody_overwrites_a_mark_unseen(course, desk):
    mine = look(desk, "cy")
    give(desk, look(desk, "cy", marker="Ben"), 1, 2, marker="Ben")
    with pytest.raises(Overtaken, match="Ben gave this 2"):
        give(desk, mine, 1)
    mine = look(desk, "cy")
    hand_mark(course, "cy", "why-activation", 4)
    with pytest.raises(Overtaken, match="formgrader gave this 4"):
        give(desk, mine, 1)
    assert look(desk, "cy")["saved"] == {"items": [], "mark": "4", "extra": "", "comment": ""}


def test_a_save_whose_reply_was_lost_can_be_repeated(course, desk):
    screen = look(desk, "cy")
    assert [give(desk, screen, 1)["said"] for _ in range(2)] == ["Saved."] * 2
    desk.undo(Request("Ana"))
    assert marks(course) == [None] * 4


def test_a_mark_is_not_given_to_an_answer_that_came_in_unseen(course, desk):
    screen = look(desk, "cy")
    graded(course, "cy", "A line after all.")
    with pytest.raises(Overtaken, match="graded anew"):
        give(desk, screen, mark="0")


def test_identical_answers_are_marked_and_undone_together(course, desk):
    screen = look(desk, "ada")
    assert give(desk, screen, 3, along=screen["along"])["said"] == "Saved 3 marks."
    assert marks(course) == [1, 1, None, 1]
    give(desk, look(desk, "bo", marker="Ben"), 1, 3, marker="Ben")
    assert "but for 1" in desk.undo(Request("Ana"))["said"]
    assert marks(course) == [None, 2, None, None]


def test_marking_together_spares_what_has_changed_meanwhile(course, desk):
    screen = look(desk, "ada")
    hand_mark(course, "bo", "why-activation", 4)
    graded(course, "di", "Something else.")
    give(desk, screen, 3, along=screen["along"])
    assert marks(course) == [1, 4, None, None]


def test_changing_an_item_changes_the_marks_that_used_it(course, desk):
    give(desk, look(desk, "ada"), 1, 2)
    give(desk, look(desk, "bo"), 1, mark="1.5")
    give(desk, look(desk, "cy"), 2)
    give(desk, look(desk, "di"), 1)
    hand_mark(course, "di", "why-activation", 4)
    screen = look(desk, "cy")
    assert "2 marks changed" in edit(desk, screen, 1, "2")["said"]
    assert marks(course) == [3, 2.5, 1, 4]
    with pytest.raises(Overtaken):
        edit(desk, screen, 1, "3", marker="Ben")
    edit(desk, look(desk, "cy"), 2, "1", sentence="")
    assert marks(course) == [2, 2.5, 0, 4]
    desk.undo(Request("Ana"))
    desk.undo(Request("Ana"))
    assert marks(course) == [2, 1.5, 1, 4]


def test_items_never_add_up_to_a_mark_out_of_range(course, desk):
    for points in ("4", "-3"):
        desk.change_item(request_from(look(desk, "ada")), None, points, "Something more.")
    give(desk, look(desk, "ada"), 1, 2, 6)
    give(desk, look(desk, "bo"), 1, 7)
    assert marks(course)[:2] == [5, 0]


def test_the_rubric_follows_the_guide_and_keeps_what_markers_did(course, desk):
    give(desk, look(desk, "ada"), 1, 3)
    edit(desk, look(desk, "ada"), 2, "1", "Reworded by a marker.")
    path = course.folder("source") / NAME / FILE
    first, _, third, fourth, _ = (item["sentence"] for item in look(desk, "ada")["rubric"])
    text = json.dumps(json.loads(path.read_bytes()))
    for old, new in [
        (f"1 point:** {first}", f"2 points:** {first} Good."),
        (third, "Wholly other words."),
        (fourth, "Nor is this like the old one."),
    ]:
        text = text.replace(json.dumps(old)[1:-1], json.dumps(new)[1:-1])
    path.write_text(text)
    sentences = [item["sentence"] for item in look(desk, "ada")["rubric"]]
    assert sentences[:3] == [f"{first} Good.", "Reworded by a marker.", "Wholly other words."]
    assert third in sentences and fourth not in sentences
    assert marks(course)[0] == 3


def test_an_override_can_be_withdrawn(course, desk):
    automatic = marks(course, CODED[0])
    give(desk, look(desk, "ada", CODED[0]), mark="1")
    assert marks(course, CODED[0]) == [1, *automatic[1:]]
    give(desk, look(desk, "ada", CODED[0]))
    assert marks(course, CODED[0]) == automatic


def test_a_changed_answer_waits_beside_the_one_that_was_marked(course, desk):
    give(desk, look(desk, "cy"), 1)
    graded(course, "cy", "Second thoughts.")
    graded(course, "cy", "Third thoughts.")
    edit(desk, look(desk, "ada"), 1, "2")
    assert records_of(course, NAME)["cy"].total is None
    screen = desk.go(Request("Ana", "attention"))
    assert "It is a curve." in screen["html"] and "Third thoughts." in screen["html"]
    assert "That was all" in give(desk, screen, 1, move="next")["said"]
    assert records_of(course, NAME)["cy"].total is not None
    with Gradebook(f"sqlite:///{course.database}") as book:
        assert not book.find_submission_notebook(NOTEBOOK.name, NAME, "cy").flagged
    desk.undo(Request("Ana"))
    assert records_of(course, NAME)["cy"].total is None


def test_open_marks_show_their_evidence_and_can_all_be_settled(course, desk):
    left_open = dict.fromkeys(WRITTEN, CellResult(CellStatus.OPEN, cause="see edith_notes.pdf"))
    pieces = [Unclaimed("cell 12", "A stray answer."), Unclaimed("a file", file="edith_notes.pdf")]
    graded(course, "edith", cells=left_open, unclaimed=pieces, files={"edith_notes.pdf": "%PDF"})
    screen = desk.go(Request("Ana", "attention"))
    assert "A stray answer." in screen["html"] and "see …_notes.pdf" in screen["html"]
    assert "edith" not in screen["html"]
    screen = give(desk, screen, mark="3", move="next")
    assert (
        "That was all" in give(desk, screen, mark="0", along=screen["along"], move="next")["said"]
    )
    assert sorted(marks(course, cell)[-1] for cell in WRITTEN) == [0, 0, 3]


def test_unclaimed_work_is_queued_even_when_no_mark_is_open(course, desk):
    graded(course, "cy", "It is a curve.", unclaimed=[Unclaimed("cell 12", "More on that.")])
    screen = desk.go(Request("Ana", "attention"))
    assert "More on that." in screen["html"] and "More on that." in look(desk, "cy")["html"]
    assert "That was all" in give(desk, screen, move="next")["said"]


def test_the_gradebook_records_who_gave_what(course, desk):
    give(desk, look(desk, "cy"), 1)
    give(desk, look(desk, "cy"), 1, 2, marker="Ben")
    give(desk, look(desk, "cy"), 1, 2, comment="Well put.")
    with closing(sqlite3.connect(course.database)) as db:
        steps = db.execute("SELECT marker, changes ->> '$[0][2].score' FROM course_history")
        assert steps.fetchall() == [("Ana", 1), ("Ben", 2), ("Ana", 2)]
    assert "2 from Ben" in look(desk, "cy")["html"]


def test_nbgraders_late_penalty_follows_a_new_mark(course):
    configure(course, "c.Course.late_percent_per_day = 10")
    run(course, "course", "due", NAME, "2027-03-01T12:00+00:00")
    graded(course, "cy", "Late.", files={"timestamp.txt": "2027-03-02 09:00:00 UTC"})
    with closing(Desk(Course.at(course.root), NAME)) as desk:
        give(desk, look(desk, "cy"), mark="5")
        with Gradebook(f"sqlite:///{course.database}") as book:
            work = book.find_submission(NAME, "cy")
            assert work.late_submission_penalty == pytest.approx(work.score / 10)
