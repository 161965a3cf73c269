"""Two markers take a class from grading to export, by keyboard alone."""

import csv
import re
import socket
from urllib.parse import urlsplit

import pytest
from selenium.webdriver import Keys
from support.browser import chromium, find, find_all, jupyter, until
from support.graded_class import QUESTIONS, WHY, WRITTEN, graded, new_course
from support.hostile import LIVE, SCRIPT, hostile
from support.marking import LAPTOP, PHONE, Marker, course_mark, emulate
from support.neurons import FILE, NAME, NOTEBOOK, TOTAL, solved
from support.tutor import hand_in, records_of, run

from grader.grading.results import Unclaimed

ENTER, ESCAPE = Keys.ENTER, Keys.ESCAPE
ANSWERS = {
    "ada": r"It is a line: $S = aX + bY + c$, with a = A3*A1 + B3*A2.",
    "bo": "A straight line.",
    "cy": "A straight line.",
    "di": "It is a circle.",
}
SCROLLS = """return [document.documentElement, ...document.querySelectorAll("main, main section")]
    .some(box => box.scrollHeight > box.clientHeight || box.scrollWidth > box.clientWidth)"""


@pytest.fixture(scope="module")
def browser():
    with chromium() as browser:
        yield browser


def hand_in_answer(course, student, answer):
    others = {cell.partition("/")[2]: None for cell in WRITTEN}
    hand_in(course, student, NAME, {FILE: solved(**others | {"why_activation": answer})})


def mark_what_is_shown(marker):
    text = marker.sees("#current")
    if "straight" in text:
        marker.press("3", "cShow the algebra.", ESCAPE, "t")
    elif "circle" in text:
        marker.press(f"m0,5{ENTER}")
    else:
        marker.press(f"123{ENTER}" if "A3*A1 + B3*A2" in text else f"0{ENTER}")


def runs_nothing(browser):
    shown = find(browser, "body").get_property("textContent")
    live = browser.execute_script("return window.ran") or browser.execute_script(LIVE, SCRIPT)
    return f"<img src=x onerror={SCRIPT}>" in shown and not live


def test_a_class_is_marked_and_everything_agrees(browser, tmp_path):
    course = new_course(tmp_path)
    for student, answer in ANSWERS.items():
        hand_in_answer(course, student, answer)
    hand_in(course, "eve", NAME, {FILE: hostile(course, NOTEBOOK)})
    run(course, "course", "grade", NAME)
    with socket.create_server(("127.0.0.1", 0)) as free:
        options = ("--marker", "Ana", "--marker", "Ben", "--port", free.getsockname()[1])
    with course_mark(course, NAME, *options) as (server, links):
        ana, ben = (Marker(browser, links[name]).press(ENTER) for name in ("Ana", "Ben"))
        assert ana.sees(".who h2") != ben.sees(".who h2")
        for marker in [ana, ben] * len(ANSWERS):
            if "Question 1" in marker.sees("h1"):
                mark_what_is_shown(marker)
        assert "no mark yet" in ana.press(ESCAPE, ENTER, ENTER).sees("#error")

        # Questions 2 and 3 have only the hostile answer.
        assert runs_nothing(browser) and ana.press("b") and runs_nothing(browser)
        ana.press("b", "r", "f", "cKept through a crash.")
        server.kill()
        server.wait()
        assert "Not saved" in ana.press(ENTER).sees("#error")
        assert ana.sees("#state") == "not saved yet"

    with course_mark(course, NAME, *options):
        assert "Saved" in ana.press(ENTER).sees("#said")
        ben.press(ESCAPE, ENTER, "a", f"2{ENTER}", f"You tried.{ENTER}", ENTER)

        hand_in_answer(course, "di", "On second thoughts it is straight.")
        run(course, "course", "grade", NAME)
        ben.press(ESCAPE, ENTER)
        for _ in ("di", "eve"):  # in either order
            if find_all(browser, "#earlier"):
                assert "circle" in ben.sees("#earlier") and "thoughts" in ben.sees("#current")
                assert "3 marks changed" in ben.press("e3", f"1.5{ENTER}").sees("#said")
                ben.press(f"34{ENTER}")
            else:
                assert "Left open" in ben.sees("#answer") and runs_nothing(browser)
                ben.press("z")
        assert "That was all" in ben.sees("#said")

    records = records_of(course, NAME)
    why = {"ada": 3.5, "bo": 1.5, "cy": 1.5, "di": 2.5, "eve": 0}
    assert {student: record.scores[WHY] for student, record in records.items()} == why
    assert [records["eve"].scores[cell] for cell in WRITTEN[1:]] == [7, 2]
    assert records["eve"].comments == {WRITTEN[1]: "Kept through a crash."}
    pages = {s: (course.folder("feedback") / s / NAME / "feedback.html").read_text() for s in why}
    run(course, "course", "export", NAME, "-o", "marks.csv")
    with (course.root / "marks.csv").open(encoding="utf-8-sig", newline="") as file:
        exported = {row["student"]: row for row in csv.DictReader(file)}
    with jupyter(browser, course.root, tmp_path / "home") as address:
        browser.get(f"{address}/formgrader/manage_submissions/{NAME}")
        until(lambda: len(find_all(browser, "tbody .score")) == len(why))
        formgrader = [cell.text for cell in find_all(browser, "tbody .score")]
    for (student, mark), shown in zip(why.items(), formgrader, strict=True):
        total = exported[student]["total"]
        assert float(exported[student]["why-activation"]) == mark
        assert f">{total} of {TOTAL:g} points" in pages[student] and shown == f"{total} / {TOTAL:g}"
    assert "Show the algebra." in pages["bo"] and "Show the algebra." in pages["cy"]


@pytest.fixture(scope="module")
def served(tmp_path_factory):
    course = new_course(tmp_path_factory.mktemp("served"))
    for number in range(6):
        graded(course, f"student{number}", f"Answer {number}, with $x^2$.")
    note = {"unclaimed": [Unclaimed("a file", file="n.html")], "files": {"n.html": "<b>Hi</b>"}}
    graded(course, "zoe", **note)
    with course_mark(course, NAME, "--port", 0, "--marker", "A", "--marker", "B") as (_, links):
        yield course, links


def test_keys_typed_ahead_reach_the_answers_in_turn(browser, served):
    course, links = served
    marker = Marker(browser, links["A"]).press(ENTER)
    browser.execute_script("window.samePage = true")
    assert not re.search(r"student\d", marker.sees("body"))
    assert re.search(r"student\d", marker.press("n").sees(".who"))
    assert "$x^2$" not in marker.sees("#current") and "$x^2$" in marker.press("r").sees("#current")
    marker.press(f"1cSay more.{ENTER}12{ENTER}")
    marker.press("123c", Keys.DOWN, ENTER)
    given = [(r.scores[WHY], r.comments.get(WHY)) for r in records_of(course, NAME).values()]
    assert sorted(one for one in given if one[0]) == [(1, "Say more."), (2, None), (3, "Say more.")]
    assert marker.press("u").sees("#state") == "unmarked"
    assert marker.press(Keys.LEFT).sees("#state") == "saved"
    assert "from 0 to 5" in marker.press(f"m6{ENTER}").sees("#error")
    assert marker.press(ESCAPE, "d").sees("#state") == "saved"
    assert browser.execute_script("return window.samePage")


def test_a_clash_is_shown_and_keeps_what_was_typed(browser, served):
    course, links = served
    find_student = ("n", "/student5", ENTER, ENTER, *[Keys.RIGHT] * list(QUESTIONS).index(WHY))
    first, second = (Marker(browser, link).press(*find_student) for link in links.values())
    assert "student5" in second.sees(".who") and "Question 1" in second.sees(".reference h2")
    assert second.sees(".notice") == "A has this open too."
    first.press(f"m4{ENTER}")
    assert "A gave this 4" in second.press(f"m1{ENTER}").sees("#error")
    assert records_of(course, NAME)["student5"].scores[WHY] == 4
    second.press(ENTER)
    assert records_of(course, NAME)["student5"].scores[WHY] == 1


def test_a_file_opens_as_text_at_an_address_without_the_secret(browser, served):
    before = set(Marker(browser, served[1]["A"]).browser.window_handles)
    marker = Marker(browser, served[1]["A"]).press(Keys.DOWN * 3, ENTER, "o")
    (tab,) = until(lambda: set(browser.window_handles) - before - {marker.tab})
    browser.switch_to.window(tab)
    assert find(browser, "pre").text == "<b>Hi</b>"
    assert urlsplit(served[1]["A"]).path not in browser.current_url


def test_each_question_fits_a_laptop_and_both_pages_a_phone(browser, served):
    course, links = served
    marker = Marker(browser, links["A"]).press("n", "/student0", ENTER, ENTER)
    for question in QUESTIONS.values():
        assert (exercise := question.exercise).heading in marker.sees(".reference h2")
        if exercise.written:
            assert not browser.execute_script(SCROLLS), (exercise.heading, LAPTOP)
        marker.press(Keys.RIGHT)
    run(course, "course", "report", NAME)
    emulate(browser, PHONE)
    for page in (f"reports/{NAME}/report.html", f"feedback/student0/{NAME}/feedback.html"):
        browser.get((course.root / page).as_uri())
        browser.execute_script("document.querySelectorAll('details').forEach(d => d.open = true)")
        assert browser.execute_script("return document.documentElement.scrollWidth") <= PHONE[0]
