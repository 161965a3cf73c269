"""Nothing that students get holds an answer, and the search for answers can find one."""

import json
import textwrap

import pytest
from support.tutor import ROOT

from grader.course.known_answers import known_answers
from grader.course.settings import Course
from grader.course.sources import select
from grader.publishing.contents import contents
from grader.publishing.leaks import leaks

COURSE = Course.at(ROOT)
DISGUISES = {
    "as it is": str,
    "commented out": lambda text: textwrap.indent(text, "    # "),
    "with CRLF and tabs": lambda text: text.replace("\n", "\r\n").replace("    ", "\t"),
    "as a notebook's lines": lambda text: json.dumps(text.splitlines(True), indent=1),
    "in JSON within JSON": lambda text: json.dumps(json.dumps({"hint": text})),
}


def secrets():
    """Each text that students must not get, with how it should be reported."""
    for book in select(COURSE):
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
    assert len(paths) >= len(select(COURSE))
    assert leaks(COURSE, {str(path): path.read_bytes() for path in paths}) == []


def test_the_release_has_stubs_for_answers_and_no_outputs():
    for book in select(COURSE):
        path = COURSE.folder("release") / book.path.parent.name / book.path.name
        cells = json.loads(path.read_bytes())["cells"]
        assert ["".join(cell["source"]).strip() for cell in cells] == [
            cell.released.strip() for cell in book.cells
        ]
        assert not any(cell.get("outputs") for cell in cells)
        assert all("YOUR" in exercise.answer.released for exercise in book.exercises)


def test_what_students_install_holds_no_answer():
    published = contents(COURSE, "example-school/ml-students")
    assert "helpers/exercises/three_neurons.json" in published
    assert leaks(COURSE, published) == []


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


def test_a_marker_is_found_whatever_follows_it():
    assert leaks(COURSE, {"notes.txt": b"\xff### BEGIN SOLUTION\nsomething new"}) == [
        "notes.txt holds the marker BEGIN SOLUTION"
    ]
