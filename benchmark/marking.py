"""Time the marking page in Chromium, and then the feedback, on one class."""

import json
import random
import site
import statistics
from argparse import Namespace
from dataclasses import replace
from pathlib import Path
from time import perf_counter

from benchmark.classes import make_class
from benchmark.timing import timed
from grader.cli.demo_marking import written_answers
from grader.course.assignment import Assignment, cell_path
from grader.course.settings import Course
from grader.gradebook.connection import open_gradebook
from grader.gradebook.decisions import Decision, write_decision
from grader.gradebook.recording import record_result
from grader.gradebook.records import class_records
from grader.gradebook.rubrics import read_rubrics
from grader.gradebook.transaction import transaction
from grader.grading.version import version
from grader.intake.folder import FolderState
from grader.marking.questions import questions_of

GRADED = 10  # for real; the other students get these results with written answers of their own
ANSWERS = 200
# From Enter going down until the frame that shows the next answer has been drawn.
STOPWATCH = """
    window.times = [];
    let pressed;
    addEventListener("keydown", (event) => event.key === "Enter" && (pressed = event.timeStamp));
    const note = () => times.push(performance.now() - pressed);
    new MutationObserver(() => requestAnimationFrame(() => setTimeout(note)))
        .observe(document.querySelector("main"), {childList: true});"""


def time_marking(course: Course, assignment: Assignment, folder: Path, options: Namespace) -> None:
    copy = make_class(course, assignment, min(GRADED, options.students), folder, options.seed)
    timed(copy, "course", "grade", assignment.name)
    _enlarge(copy, assignment, options.students, random.Random(options.seed))
    print(f"  {options.students} students")
    _time_page(copy, assignment, min(ANSWERS, options.students // 2))
    _mark_the_rest(copy, assignment)
    for label in ("writing every page", "again"):
        seconds, _ = timed(copy, "course", "return", assignment.name, "-o", "feedback.zip")
        print(f"  course return, {label}: {seconds:.2f} s", flush=True)


def _enlarge(course: Course, assignment: Assignment, size: int, chance: random.Random) -> None:
    current = version(course, assignment)
    with open_gradebook(course, assignment) as db:
        results = [one.result for one in class_records(course, assignment, db) if one.result]
        for number in range(len(results), size):
            folder = course.folder("submitted") / f"s{number:04}" / assignment.name
            folder.mkdir(parents=True)
            result = chance.choice(results)
            answers = result.answers | {
                cell_path(book.name, key): f"{text} I get $x = {chance.random():.4f}$."
                for book in assignment.notebooks
                for key, text in written_answers(book, chance, whole=False).items()
                if cell_path(book.name, key) in result.answers
            }
            (folder / "answers.json").write_text(json.dumps(answers), encoding="utf-8")
            state = FolderState.of(folder)
            record_result(db, assignment, current, state, replace(result, answers=answers))


def _time_page(course: Course, assignment: Assignment, count: int) -> None:
    site.addsitedir(str(Path(__file__).parents[1] / "tests"))
    from selenium.webdriver import Keys
    from support.browser import chromium, until
    from support.marking import Marker, course_mark

    with chromium() as browser:
        start = perf_counter()
        with course_mark(course, assignment.name, "--port", 0, "--marker", "A") as (_, links):
            print(f"  course mark, until it prints the link: {perf_counter() - start:.2f} s")
            marker = Marker(browser, links["A"])
            browser.execute_script(STOPWATCH)
            marker.press(Keys.ENTER, *[f"12{Keys.ENTER}"] * count)
            until(lambda: browser.execute_script("return times.length") > count)
            opening, *times = browser.execute_script("return times")
    print(f"  opening a question: {opening:.0f} ms")
    median, slow = statistics.median(times), sorted(times)[int(0.95 * len(times))]
    print(f"  save and next answer: median {median:.0f} ms, 95% within {slow:.0f} ms, ", end="")
    print(f"slowest of {len(times)} {max(times):.0f} ms")


def _mark_the_rest(course: Course, assignment: Assignment) -> None:
    questions = questions_of(assignment)
    with open_gradebook(course, assignment) as db:
        records, rubrics = class_records(course, assignment, db), read_rubrics(db, assignment.name)
        with transaction(db):
            for record in records:
                for cell in (cell for cell, score in record.scores.items() if score is None):
                    items = rubrics.get(cell, [])[:2]
                    ticks = Decision(sum(i.points for i in items), items=[i.id for i in items])
                    assert record.submission
                    write_decision(db, record.submission.id, cell, questions[cell].answer, ticks)
