"""A tutor at work in nbgrader's formgrader, in a real browser."""

import csv

import pytest
from selenium.webdriver import Keys
from support.browser import chromium, find, find_all, jupyter, until
from support.hostile import LIVE, SCRIPT, TAGS, hostile
from support.tutor import ROOT, hand_in, records_of, run

from grader.authoring.samples import filled_in, right_answers
from grader.course.scratch import scratch_copy
from grader.course.settings import Course
from grader.course.sources import load

NAME = "02-three-neurons"


@pytest.fixture(scope="module")
def course(tmp_path_factory):
    course = scratch_copy(Course.at(ROOT), tmp_path_factory.mktemp("formgrader") / "course")
    (book,) = load(course, NAME).notebooks
    hand_in(course, "honest", NAME, {"work.ipynb": filled_in(course, book, right_answers(book))})
    name = f"'\"><img src=x onerror={SCRIPT}>"
    hand_in(course, "hostile", NAME, {f"{name}.ipynb": hostile(course, book)})
    hand_in(course, "unreadable", NAME, {f"{name}.ipynb": TAGS, f"{name}.html": TAGS})
    run(course, "course", "grade", NAME)
    return course


@pytest.fixture(scope="module")
def browser():
    with chromium() as browser:
        yield browser


@pytest.fixture(scope="module")
def formgrader(browser, course, tmp_path_factory):
    with jupyter(browser, course.root, tmp_path_factory.mktemp("home")) as address:
        yield f"{address}/formgrader"


def open_submission(browser, formgrader, student):
    browser.get(f"{formgrader}/manage_students/{student}/{NAME}")
    browser.get(find(browser, "#main-table a[href*='/submissions/']").get_attribute("href"))
    find(browser, "input.score")
    loaded = "return formgrader.grades?.loaded && formgrader.comments?.loaded"
    until(lambda: browser.execute_script(loaded))


def feedback(course, student):
    return (course.folder("feedback") / student / NAME / "feedback.html").as_uri()


def test_a_mark_and_a_comment_reach_the_feedback_and_the_export(browser, formgrader, course):
    assignment = load(course, NAME)
    first, *others = (one for _, one in assignment.exercises if one.written)
    comment = "Collect the terms in X & Y: is S < 0 a half-plane?"
    open_submission(browser, formgrader, "honest")

    find(browser, f"#{first.key}").send_keys("3.5", Keys.TAB)
    find(browser, f"#{first.key}-comment").send_keys(comment, Keys.TAB)
    for other in others:
        find(browser, f"#{other.key}").send_keys(f"{other.points:g}", Keys.TAB)
    until(lambda: browser.execute_script("return jQuery.active == 0"))
    run(course, "course", "export", NAME, "-o", "marks.csv")

    total = assignment.points - first.points + 3.5
    with (course.root / "marks.csv").open(encoding="utf-8-sig", newline="") as file:
        row = next(row for row in csv.DictReader(file) if row["student"] == "honest")
    assert (row["status"], float(row["total"])) == ("graded", total)
    assert "3.5" in row.values()
    browser.get(feedback(course, "honest"))
    assert find(browser, ".total").text == f"{total:g} of {assignment.points:g} points"
    section = find(browser, "section:has(.comment)")
    assert first.heading in section.text and "3.5 /" in section.text and comment in section.text


def test_the_probe_sees_script_that_runs(browser, tmp_path):
    (tmp_path / "page.html").write_text(TAGS)
    browser.get((tmp_path / "page.html").as_uri())
    assert browser.execute_script("return window.ran") and browser.execute_script(LIVE, SCRIPT)


def test_a_submission_full_of_script_runs_nothing(browser, formgrader, course):
    def shows_only_as_text():
        assert browser.execute_script("return window.ran") is None
        assert browser.execute_script(LIVE, SCRIPT) == []
        return f"<img src=x onerror={SCRIPT}>" in find(browser, "body").get_property("textContent")

    open_submission(browser, formgrader, "hostile")
    assert shows_only_as_text()
    # MathJax comes from the internet, so it is absent here. It must be told to keep out.
    answer = find(browser, ".nbgrader_cell .text_cell_render")
    assert find(answer, ".tex2jax_ignore").text == answer.text
    assert len(find_all(answer, "img")) == 2  # the PNG and the SVG
    open_submission(browser, formgrader, "unreadable")
    shows_only_as_text()

    run(course, "course", "report", NAME)
    report = course.root / "reports" / NAME / "report.html"
    for page in (feedback(course, "hostile"), feedback(course, "unreadable"), report.as_uri()):
        browser.get(page)
        assert shows_only_as_text(), page


def test_the_autograde_button_uses_our_grader(browser, formgrader, course):
    (book,) = load(course, NAME).notebooks
    # Stock nbgrader obeys the tag, and would give the wrong first answer its marks.
    answers = right_answers(book) | {"sigmoid-activation": "sigmoid = abs"}
    document = filled_in(course, book, answers)
    check = next(cell for cell in document["cells"] if cell["id"] == "sigmoid-activation-test")
    check["metadata"]["tags"] = ["skip-execution"]
    hand_in(course, "button", NAME, {book.path.name: document})
    browser.get(f"{formgrader}/manage_submissions/{NAME}")
    row = until(lambda: [one for one in find_all(browser, "tbody tr") if "button" in one.text])[0]

    find(row, ".autograde a").click()

    dialog = find(browser, "#success-modal, #error-modal")
    assert dialog.get_attribute("id") == "success-modal", dialog.get_property("textContent")
    record = records_of(course, NAME)["button"]
    first, second, *_ = book.coded
    assert (record.score(book, first), record.score(book, second)) == (0, second.points)
