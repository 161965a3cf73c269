"""Nothing that students get holds an answer, and the search for answers can find one."""

import html
import json
import textwrap

import nbformat
import nh3
import pytest
from pygments import highlight
from pygments.formatters import HtmlFormatter
from pygments.lexers import PythonLexer
from support.folders import snapshot
from support.neurons import LESSONS
from support.tutor import ROOT

from grader.course.known_answers import known_answers
from grader.course.settings import Course
from grader.course.sources import select
from grader.publishing.leaks import _passages, leaks
from grader.publishing.lessons import Lesson
from grader.publishing.worked import with_solutions

COURSE = Course.at(ROOT)
DISGUISES = {
    "as it is": str,
    "commented out": lambda text: textwrap.indent(text, "    # "),
    "with CRLF and tabs": lambda text: text.replace("\n", "\r\n").replace("    ", "\t"),
    "as a notebook's lines": lambda text: json.dumps(text.splitlines(True), indent=1),
    "in JSON within JSON": lambda text: json.dumps(json.dumps({"hint": text})),
}


def as_read(page):
    """A page's text, which tags no longer cut into pieces."""
    return html.unescape(nh3.clean(page.decode(), tags=set())).encode()


def secrets():
    """Each text that students must not get, with how it should be reported."""
    for book in select(COURSE, LESSONS):
        for exercise in book.exercises:
            of, answer = f"of {exercise.key}", exercise.answer
            if exercise.written:
                for paragraph in answer.secrets[0].strip().split("\n\n"):
                    if paragraph not in ("**Model answer.**", "**Marking guide.**"):  # headings
                        yield f"the model answer or marking guide {of}", paragraph
            else:
                yield f"the solution {of}", answer.worked
            for hidden in (found for test in exercise.tests for found in test.secrets):
                yield f"a hidden test {of}", hidden
            known = known_answers(COURSE, book.path, exercise.key)
            for one in [*known.get("right", []), *known.get("wrong", [])]:
                yield of, one["code"]


def test_the_release_holds_no_answer():
    paths = [path for path in COURSE.folder("release").rglob("[!.]*") if path.is_file()]
    assert len(paths) >= len(select(COURSE, LESSONS))
    assert leaks(COURSE, {str(path): path.read_bytes() for path in paths}) == []


def test_the_release_has_stubs_for_answers_and_no_outputs():
    for book in select(COURSE, LESSONS):
        path = COURSE.folder("release") / book.path.parent.name / book.path.name
        cells = json.loads(path.read_bytes())["cells"]
        assert ["".join(cell["source"]).strip() for cell in cells] == [
            cell.released.strip() for cell in book.cells
        ]
        assert not any(cell.get("outputs") for cell in cells)
        assert all("YOUR" in exercise.answer.released for exercise in book.exercises)


def test_nothing_that_is_published_holds_an_answer(published_folder):
    published = snapshot(published_folder)
    del published["docs/_static/plotly.min.js"], published["docs/_static/scripts/fontawesome.js"]
    assert {"helpers/exercises/three_neurons.json", "docs/searchindex.js"} < published.keys()
    pages = {f"{name} as read": as_read(published[name]) for name in published if ".html" in name}
    assert leaks(COURSE, published | pages) == []


def test_an_answer_on_a_page_would_be_found():
    solution = select(COURSE, LESSONS)[0].coded[-1].answer.worked
    page = highlight(solution, PythonLexer(), HtmlFormatter()).encode()
    assert leaks(COURSE, {"page": as_read(page)})


def test_worked_notebooks_hold_every_answer_and_no_hidden_test_or_guide():
    for book in select(COURSE, LESSONS):
        worked = with_solutions(COURSE, Lesson.of(COURSE, book, "a/b"))
        nbformat.validate(document := nbformat.reads(worked.decode(), 4))
        text = "\n".join(cell.source for cell in document.cells)
        assert "YOUR CODE HERE" not in text and "YOUR ANSWER HERE" not in text
        assert "Marking guide" not in text and "def _hidden" not in text
        answers = [one.answer.worked.split("**Marking guide")[0] for one in book.exercises]
        assert all(answer.strip() in text for answer in answers)
        assert leaks(COURSE, {"worked": worked}, answers) == []


@pytest.mark.parametrize("disguise", DISGUISES)
def test_every_planted_answer_is_found(disguise):
    planted = dict(enumerate(secrets()))
    files = {f"<{n}>": DISGUISES[disguise](text).encode() for n, (_, text) in planted.items()}
    found = leaks(COURSE, files)
    assert len(planted) > 100
    assert not [
        (what, text)
        for n, (what, text) in planted.items()
        if not any(line.startswith(f"<{n}>") and line.endswith(what) for line in found)
    ]


def test_part_of_a_long_answer_is_found():
    long = [text.splitlines() for _, text in secrets() if len(text) > 1200 and "assert" in text]
    files = {str(n): "\n".join(lines[len(lines) // 2 :]).encode() for n, lines in enumerate(long)}
    assert files and {line.split()[0] for line in leaks(COURSE, files)} == set(files)


def test_numbers_that_an_answer_shares_with_the_examples_are_no_leak():
    numbers = [", ".join(map(str, range(start, start + 60))) for start in (0, 60)]
    assert _passages(["remembered = [", *numbers, "]"])[-1].startswith("remembered")


def test_a_marker_is_found_whatever_follows_it():
    assert leaks(COURSE, {"notes.txt": b"\xff### BEGIN SOLUTION\nsomething new"}) == [
        "notes.txt holds the marker BEGIN SOLUTION"
    ]
