"""From each system's download to its filled sheet, and the course's own sheet of marks."""

import csv

import nbformat
import pytest
from support import lms_samples as lms
from support.lms_samples import CLASS, SECOND, as_csv, give_marks
from support.tutor import hand_in, run

from grader.course.sources import load
from grader.errors import CourseError
from grader.lms.export import export

SYSTEMS = {
    "Canvas": (lms.canvas_files, lms.canvas_rows, csv.QUOTE_MINIMAL),
    "Moodle": (lms.moodle_files, lms.moodle_rows, csv.QUOTE_MINIMAL),
    "Blackboard": (lms.blackboard_files, lms.blackboard_rows, csv.QUOTE_ALL),
}


@pytest.fixture
def course(course):
    """The sample sheets are out of 100, so the assignment is too, whatever its author chose."""
    (notebook,) = load(course, SECOND).notebooks
    document = nbformat.read(notebook.path, as_version=4)
    grading = (cell.metadata.get("nbgrader", {}) for cell in document.cells)
    first, *rest = sorted(
        (one for one in grading if one.get("grade")), key=lambda one: not one.solution
    )
    for one in rest:
        one.points = 1
    first.points = 100 - len(rest)
    nbformat.write(document, notebook.path)
    return course


def fill(course, rows, column=None):
    sheet, output = course.root / "sheet.csv", course.root / "out.csv"
    sheet.write_bytes(as_csv(rows).encode())
    said = export(course, load(course, SECOND), output, sheet, column)
    return output.read_bytes().decode(), said


@pytest.mark.parametrize("system", SYSTEMS)
def test_from_the_zip_to_the_filled_sheet(course, system):
    named, rows, quoting = SYSTEMS[system]
    solved, blank = lms.notebook(course), lms.notebook(course, solved=False)
    files = named(CLASS[0], "three_neurons.ipynb", solved)
    files |= named(CLASS[1], "three_neurons.ipynb", blank)
    files |= named(CLASS[2], "1_2_work.zip", lms.zipped({"Copy of x.ipynb": solved}))
    files |= named(CLASS[3], "three_neurons.ipynb", solved[:900])
    (course.root / "download.zip").write_bytes(lms.zipped(files))
    (course.root / "sheet.csv").write_bytes(as_csv(rows(), quoting=quoting).encode("utf-8-sig"))

    said = run(course, "course", "collect", SECOND, "download.zip", "--roster", "sheet.csv")
    assert f"4 students ({system})" in said
    assert "René" in said.partition("Missing:")[2]
    run(course, "course", "grade", SECOND)
    said = run(course, "course", "export", SECOND, "-o", "out.csv", "--into", "sheet.csv")

    coded = f"{sum(one.points for one in load(course, SECOND).notebooks[0].coded):g}"
    expected = as_csv(rows([coded, "0", coded, "", ""]), quoting=quoting)
    assert (course.root / "out.csv").read_bytes() == expected.encode("utf-8-sig")
    assert "needs attention" in said and "not submitted" in said


def test_only_a_finished_mark_is_a_number_and_names_stay_text(course):
    names = {"ann": "=1+1", "bob": "Bob;@SUM(A1)", "cy": "Zoë Peña", "di": "", "ed": ""}
    give_marks(course, {"ann": 7.5, "bob": 0, "cy": None, "di": 9}, names)
    hand_in(course, "di", SECOND, {"three_neurons.ipynb": "changed since"})
    assignment = load(course, SECOND)
    said = export(course, assignment, course.root / "marks.csv", None, None)

    with (course.root / "marks.csv").open(encoding="utf-8-sig", newline="") as file:
        rows = list(csv.DictReader(file))
    question = next(one.key for _, one in assignment.exercises if one.written)
    assert [(r["student"], r["name"], r["status"], r["total"], r[question]) for r in rows] == [
        ("ann", "'=1+1", "graded", "7.5", "7.5"),
        ("bob", "Bob;'@SUM(A1)", "graded", "0", "0"),
        ("cy", "Zoë Peña", "not yet marked", "", ""),
        ("di", "", "needs attention", "", ""),
        ("ed", "", "not submitted", "", ""),
    ]
    assert {one.key for _, one in assignment.exercises} < rows[0].keys()
    assert "ed: not submitted" in said
    assert (course.folder("feedback") / "ann" / SECOND / "feedback.html").exists()


def test_marks_already_in_the_sheet(course):
    give_marks(course, {"101": 50, "102": None, "103": 60, "104": 70, "999": 1})
    text, said = fill(course, lms.canvas_rows(["40.00", "33", "EX", "70.00", ""]))
    assert text == as_csv(lms.canvas_rows(["50", "33", "EX", "70", ""]))
    assert "(102): not yet marked, but the sheet has 33" in said
    assert "Changed:\n  Smith, Alex (101): 40.00 is now 50\nNot in the sheet:\n  999" in said


def test_marks_are_scaled_to_the_sheets_maximum(course):
    give_marks(course, {"101": 72.5, "a_smith": 72.5})
    for rows in (lms.canvas_rows, lms.moodle_rows, lms.blackboard_rows):
        text, said = fill(course, rows(maximum="20,00"))
        assert text == as_csv(rows(["14,5", "", "", "", ""], maximum="20,00"))
        assert "maximum is 20" in said
    give_marks(course, {"102": 105})
    assert "Moodle will skip these:\n  Alex Smith (102): 105" in fill(course, lms.moodle_rows())[1]
    for maximum in ("0", "Fail\nPass", "1,000"):
        with pytest.raises(CourseError, match="not clearly a number"):
            fill(course, lms.moodle_rows(maximum=maximum))


def test_writing_over_the_sheet_keeps_a_copy(course):
    give_marks(course, {"101": 50})
    sheet, before = course.root / "sheet.csv", as_csv(lms.canvas_rows()).encode()
    sheet.write_bytes(before)
    for _ in range(2):
        export(course, load(course, SECOND), sheet, sheet, None)
    assert sheet.read_bytes() == as_csv(lms.canvas_rows(["50", "", "", "", ""])).encode()
    assert [path.read_bytes() for path in course.root.glob("sheet.before*")] == [before]


def test_another_classs_sheet_is_refused(course):
    give_marks(course, {"7": 50})
    with pytest.raises(CourseError, match="none of this assignment's students"):
        fill(course, lms.moodle_rows())
    assert not (course.root / "out.csv").exists()
