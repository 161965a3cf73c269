"""Canvas: columns, anonymous marking, odd names, groups, and late work without times."""

import openpyxl
import pytest
from support.term import SETTINGS, TWO, gradebook

from grader.intake.download import Entry
from grader.lms.canvas import FILE_NAME, sort_files
from grader.lms.feedback_names import feedback_target

ANN, BOB = ("Lee, Ann", "101"), ("Ray, Bob", "102")
FILES = {"leeann_101_9001_w.ipynb": "60 10", "raybob_LATE_102_9002_w.ipynb": "80 0"}


def target(term, student):
    return feedback_target(term.root / "submitted" / student / TWO)


def test_an_unsure_column_is_refused_and_the_choice_is_remembered(term):
    term.collect(FILES)
    term.grade()
    titles = ["Products quiz (70)", "Homework 2 (71)"]
    rows = gradebook((*ANN, "1", "B+"), (*BOB, "2", "N/A"), titles=titles)
    said = term("export", TWO, "-o", "out.csv", "--into", term.sheet(rows), succeeds=False)
    assert "--column" in said
    assert not (term.root / "out.csv").exists()

    marks, said = term.fill(rows, titles[1], "--column", "Homework 2")
    assert marks == ["100.00", "70", "N/A"]
    assert "(101): B+ is now 70" in said
    rows[0][-1] = "Renamed since (71)"
    assert term.fill(rows, rows[0][-1])[0][1] == "70"


def test_workbooks_are_read_and_written(term):
    book = openpyxl.Workbook()
    book.active.append(["Notes"])
    tab = book.create_sheet("Marks")
    for row in gradebook(("Lee, Ann", 101), ("=Ray", 102), maximum=50):
        tab.append(row)
    tab["A4"].data_type = "s"
    book.save(term.root / "class.xlsx")
    assert "Everyone on the roster" in term.collect(FILES, None, "--roster", "class.xlsx")
    term.grade()

    term("export", TWO, "-o", "own.xlsx")
    own = openpyxl.load_workbook(term.root / "own.xlsx").active
    assert [cell.value for cell in own["D"]] == ["total", 70, 80]
    assert (own["B3"].value, own["B3"].data_type) == ("=Ray", "s")
    term("export", TWO, "-o", "up.xlsx", "--into", "class.xlsx")
    filled = openpyxl.load_workbook(term.root / "up.xlsx")["Marks"]
    assert [cell.value for cell in filled["D"]][1:] == [50, 35, 40]
    term("export", TWO, "-o", "up.csv", "--into", "class.xlsx")
    assert '"Lee, Ann",101,u101,35' in (term.root / "up.csv").read_text()
    term("export", TWO, "-o", "again.xlsx", "--into", "up.csv")
    assert openpyxl.load_workbook(term.root / "again.xlsx").active["D4"].value == 40
    assert "cannot be written" in term("export", TWO, "-o", "marks.ods", succeeds=False)


def test_a_cyrillic_roster_is_read_and_the_guess_is_pointed_out(term):
    rows = gradebook(("Иванова, Анна", "101"), ("Петров, Борис", "102"))
    said = term.collect(FILES, None, "--roster", term.sheet(rows, encoding="cp1251"))
    assert "read as windows-1251" in said
    assert term.export(TWO)["101"]["name"] == "Анна Иванова"


def test_marks_given_anonymously_stay_when_names_are_revealed(term):
    anonymous = {"anon_aB3x9_9001_w.ipynb": "60 10"}
    term.collect(anonymous)
    term.grade()
    assert target(term, "anon_aB3x9").paths == ("anon_aB3x9_9001_feedback.ipynb",)
    assert "1 unchanged" in term.collect({"leeann_101_9001_w.ipynb": "60 10"})
    assert term.totals() == {"101": "70"}
    assert (term.root / "feedback" / "101" / TWO).is_dir()
    term.collect(anonymous)
    assert term.totals() == {"101": "70"}


def test_the_test_student_is_nobody(term):
    files = FILES | {"studenttest_999_9003_w.ipynb": "1 1"}
    said = term.collect(files, gradebook(ANN, BOB, ("Student, Test", "999")))
    assert "Found 2 students" in said and "Test Student" in said and "Missing" not in said
    assert list(term.totals()) == ["101", "102"]


@pytest.mark.parametrize(
    ("names", "known", "students"),
    [
        (["lee_2_101_9001_x.ipynb"], [], ["101"]),
        (["lee_2_101_9001_1_naive.ipynb", "ray_102_9002_1_naive.ipynb"], [], ["101", "102"]),
        (["lee_2_LATE_101_9001_x.ipynb", "kim_2_103_text.html"], [], ["101", "103"]),
        (["lee_101_9001_2027_x.ipynb", "ray_102_9002_x.ipynb"], [], ["101", "102"]),
        (["lee_7_9001_2027_x.ipynb", "ray_8_9002_x.ipynb"], [], ["7", "8"]),
        (["team_200_101_9001_x.ipynb"], ["101"], ["101"]),
    ],
)
def test_numbers_in_a_name_or_a_file_name_are_not_the_id(names, known, students):
    matches = [(Entry(name, 0, (), bytes), FILE_NAME.fullmatch(name)) for name in names]
    assert list(sort_files(matches, known).handins) == students


def test_feedback_is_a_notebook_named_for_the_notebooks_upload(term):
    files = {"lee_2_101_9001_w.ipynb": "1 1", "lee_2_101_9002_plot.png": b"x"}
    term.collect(files | {"ray_102_text.html": b"<p>"})
    found = target(term, "101")
    assert (found.system, found.is_notebook) == ("Canvas", True)
    assert found.paths == ("lee_101_9001_feedback.ipynb",)
    assert target(term, "102") is None
    origin = term.root / "submitted" / "101" / TWO / ".origin.json"
    origin.write_text('{"content": "x", "system": "Canvas", "rank": [9002], "time": ""}')  # 1.0.0
    assert target(term, "101").paths == ("student_101_9002_feedback.ipynb",)


def test_the_late_flag_costs_a_day_only_if_the_tutor_says_so(term):
    term("due", TWO, "2027-03-01 17:00")
    term.collect(FILES)
    term.grade()
    assert term.totals() == {"101": "70", "102": "80"}
    term.configure(f"{SETTINGS}c.Course.late_flag_days = 1")
    assert term.totals() == {"101": "70", "102": "72"}
    term("extend", TWO, "102", "--days", 2)
    assert term.totals()["102"] == "80"


def test_times_and_extensions_come_from_a_sheet(term):
    term("due", TWO, "2027-03-01 17:00")
    term.collect(FILES | {"cy_103_9003_w.ipynb": "50"}, gradebook(ANN, BOB, ("Cy", "103")))
    rows = [
        ["Login", "Submitted at", "Extension"],
        ["u101", "4 March 2027 9am", "2 days"],
        ["u102", "2027-03-03 9:00", "2 March 2027"],
        ["u103", "03/04/2027 9:00", ""],
    ]
    assert "line 4: 03/04/2027" in term("times", TWO, term.sheet(rows))
    term.grade()
    assert term.totals() == {"101": "63", "102": "72", "103": ""}
    term("times", TWO, term.sheet([["id", "Submitted at"], ["103", "2027-03-04 9:00"]]))
    term.grade()
    assert term.totals() == {"101": "63", "102": "72", "103": "35"}


def test_groups_come_only_from_a_sheet_that_is_given_as_groups(term):
    rows = [["id", "name", "Group"], ["101", "Ann", "A"], ["102", "Bob", "A"], ["103", "Cy", "B"]]
    term.collect({"teama_101_9001_w.ipynb": "60 10"}, rows)
    term.grade()
    assert term.totals() == {"101": "70", "102": "", "103": ""}
    term.collect({"teama_101_9001_w.ipynb": "60 10"}, None, "--groups", term.sheet(rows))
    assert term.totals() == {"101": "70", "102": "70", "103": ""}
    assert "1 replaced" in term.collect({"teama_102_9005_w.ipynb": "70 10"})
    term.grade()
    assert term.totals() == {"101": "80", "102": "80", "103": ""}
    (group,) = (term.root / "submitted").iterdir()
    assert target(term, group.name).paths == ("teama_102_9005_feedback.ipynb",)


def test_late_work_that_is_handed_in_again_waits_for_its_new_time(term):
    def give(time):
        rows = [["id", "Submitted at"], ["101", time], ["checked on 5/3", ""]]
        term("times", TWO, term.sheet(rows))
        term.grade()

    term("due", TWO, "2027-03-01 17:00")
    term.collect({"lee_101_9001_w.ipynb": "60 10"})
    give("2027-03-03 9:00")
    for upload in (9002, 9003):
        term.collect({f"lee_LATE_101_{upload}_w.ipynb": f"80 20 {upload}"})
        term.grade()
        assert "handed in again, at an unknown time" in term.export(TWO)["101"]["notes"]
    give("2027-03-04 9:00")
    assert term.totals() == {"101": "70"}


def test_the_hour_that_the_clocks_go_back_costs_no_day(term):
    term("due", TWO, "2027-10-29 17:00")
    term.collect({"lee_101_9001_w.ipynb": "80 20"})
    term("times", TWO, term.sheet([["id", "Submitted at"], ["101", "2027-10-31 16:30"]]))
    term.grade()
    assert term.totals() == {"101": "80"}


def test_a_group_keeps_the_extension_of_a_member_who_withdraws(term):
    rows = [["id", "name", "Group"], ["101", "Ann Lee", "A"], ["102", "Bob Ray", "A"]]
    term("due", TWO, "2027-03-01 17:00")
    term.collect({"teama_101_9001_w.ipynb": "60 10"}, rows, "--groups", term.sheet(rows))
    times = [["id", "Submitted at", "Extension"], ["101", "2027-03-03 9:00", "5 March 2027"]]
    term("times", TWO, term.sheet(times))
    term.grade()
    assert "Ann Lee (101)" in term("extend", TWO, "Ann", "--days", 1, succeeds=False)
    assert "which is longer" in term("extend", TWO, "101", "--days", 1, succeeds=False)
    term("withdraw", "Ann Lee")
    assert term.totals() == {"102": "70"}
