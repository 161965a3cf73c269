"""What students get back, and what the tutor reads about the class."""

import html
import io
import json
import re
import zipfile
from contextlib import closing

import nbformat
import pytest
from support.graded_class import ASSIGNMENT, CODED, QUESTIONS, WHY, give, graded, look, new_course
from support.lms_samples import CLASS, blackboard_files, canvas_files, moodle_files, zipped
from support.neurons import FILE, NAME, TOTAL, hand_mark, solved
from support.tutor import records_of

from grader.cli.marking import report
from grader.errors import CourseError
from grader.grading.results import CellResult, CellStatus
from grader.lms.collect import collect
from grader.marking.desk import Desk
from grader.pages.hand_back import hand_back

PICTURE = {f"attachment:{'a' * 20}": "data:image/gif;base64,R0lGODlhAQABAAAAACw="}
ANSWER = f"If $a < b$ it costs 5$, <script>x</script> ![](attachment:{'a' * 20})"
WRONG = CellResult(CellStatus.WRONG, "Not right: the sign is flipped.", "flipped sign")
GUIDE = QUESTIONS[WHY].guide


def words(page):
    return " ".join(
        html.unescape(re.sub(r"<style>.*</style>|<[^>]*>", " ", page, flags=re.S)).split()
    )


def page_of(course, student):
    return (course.folder("feedback") / student / NAME / "feedback.html").read_text()


@pytest.fixture(scope="module")
def course(tmp_path_factory):
    course = new_course(tmp_path_factory.mktemp("feedback"))
    graded(course, "ada", ANSWER, {CODED[0]: WRONG, CODED[1]: WRONG}, pictures=PICTURE)
    graded(course, "bo", "A line.", {CODED[0]: WRONG})
    graded(course, "cy", "A curve.")
    graded(course, "waiting", "Not marked.", {CODED[0]: WRONG})
    left_open = CellResult(CellStatus.OPEN, cause="For the tutor's eyes.")
    graded(course, "open", None, {CODED[0]: left_open, CODED[1]: WRONG}, problems=["Tutor only"])
    with closing(Desk(course, NAME)) as desk:
        give(desk, look(desk, "ada"), 1, 2, 3, extra="1.5", comment="Nice *drawing*.")
        give(desk, look(desk, "ada", CODED[0]), mark="2")
        give(desk, look(desk, "bo"), 1, 2, 3, 4)
        give(desk, look(desk, "cy"), 1)
    hand_mark(course, "cy", "why-activation", 4)
    report(course, NAME)
    return course


def test_it_opens_with_where_the_marks_went_and_they_add_up(course):
    opening = words(page_of(course, "ada").partition("<section")[0])
    figures = re.findall(r"[−+][\d.]+", opening.partition("Where the marks went")[2])
    total = TOTAL + sum(float(figure.replace("−", "-")) for figure in figures)
    assert total == records_of(course, NAME)["ada"].total
    assert (
        f"{total:g} of {TOTAL:g} points" in opening
        and "+1.5 Extra credit for Question 1" in opening
    )


def test_it_shows_the_rubric_the_pictures_and_an_overridden_diagnosis(course):
    page = page_of(course, "ada")
    met, missed = words(page).split("What was looked for")
    assert GUIDE.items[2][1] in met and GUIDE.items[3][1] in missed
    assert all(url in page for url in PICTURE.values()) and "img-src data:" in page
    assert f"{WRONG.diagnosis} Your tutor set this mark. The tests alone gave 0." in met


def test_ticks_that_formgrader_has_overruled_are_not_shown(course):
    assert "How it was marked" not in page_of(course, "cy")


def test_nothing_that_is_for_tutors_reaches_a_student(course):
    pages = words(" ".join(page_of(course, student) for student in records_of(course, NAME)))
    for secret in (GUIDE.notes, GUIDE.model[-60:-10], "tutor's eyes", "Tutor only", "HIDDEN"):
        assert secret and secret not in pages


def test_the_report_ranks_all_mistakes_of_the_same_students(course):
    text = words((course.root / "reports" / NAME / "report.html").read_text())
    assert "counts the same 3 submissions" in text
    ranked = text.partition("Commonest mistakes")[2].partition("Needs attention")[0]
    question, first = (QUESTIONS[cell].exercise.heading for cell in (WHY, CODED[0]))
    rows = [
        f"3 {question} · short of full marks",
        f"2 {first} · flipped sign",
        f"2 {question} · rubric item not met {GUIDE.items[4][1]}",
        f"1 {question} · rubric item not met {GUIDE.items[3][1]}",
    ]
    assert sorted(rows, key=ranked.index) == rows
    assert f"{first} 33%" in text


def test_return_holds_back_and_lists_those_without_a_total(course, tmp_path):
    said = hand_back(course, ASSIGNMENT, tmp_path / "out.zip")
    assert "waiting: not yet marked" in said and "open: For the tutor's eyes." in said
    hand_back(course, ASSIGNMENT, tmp_path / "out.zip")
    with zipfile.ZipFile(tmp_path / "out.zip") as archive:
        assert archive.namelist() == ["ada.html", "bo.html", "cy.html"]
        assert archive.read("bo.html").decode() == page_of(course, "bo")


def test_return_never_writes_over_a_download(course, tmp_path):
    (tmp_path / "download.zip").write_bytes(download := zipped({"a.ipynb": "{}"}))
    with pytest.raises(CourseError, match="did not write it"):
        hand_back(course, ASSIGNMENT, tmp_path / "download.zip")
    assert (tmp_path / "download.zip").read_bytes() == download


@pytest.mark.parametrize(
    ("download", "student", "name"),
    [
        (canvas_files, "101", "smithalex_101_9101_feedback.ipynb"),
        (moodle_files, "101", "Alex Smith_101_assignsubmission_file_/feedback.html"),
        (blackboard_files, "a_smith", "Alex Smith (a_smith).html"),
    ],
)
def test_return_writes_what_the_lms_takes(tmp_path, download, student, name):
    course = new_course(tmp_path)
    (tmp_path / "in.zip").write_bytes(zipped(download(CLASS[0], FILE, json.dumps(solved()))))
    collect(course, ASSIGNMENT, tmp_path / "in.zip", None)
    graded(course, student, ANSWER, pictures=PICTURE)
    hand_mark(course, student, "why-activation", 4)
    hand_back(course, ASSIGNMENT, tmp_path / "out.zip")
    with zipfile.ZipFile(tmp_path / "out.zip") as archive:
        assert archive.namelist() == [name]
        text = archive.read(name).decode()
    if name.endswith(".ipynb"):
        nbformat.validate(notebook := nbformat.read(io.StringIO(text), 4))
        assert {cell.cell_type for cell in notebook.cells} == {"markdown"}
        text = "".join(cell.source for cell in notebook.cells)
        assert r"$a \lt b$" in text and "5<span>&#36;</span>" in text and "<math" not in text
    assert f"{records_of(course, NAME)[student].total:g} of {TOTAL:g} points" in text
    assert "<script" not in text and all(url in text for url in PICTURE.values())
