"""Rosters and grade sheets as Excel and people save them."""

import csv
from datetime import UTC, datetime

import pytest
from support import lms_samples as lms
from support.lms_samples import CLASS, SECOND, as_csv

from grader.errors import CourseError
from grader.lms.column import find_column
from grader.lms.roster import read_roster
from grader.lms.sheet_times import handed_in

MARKS = ["1", "2", "3", "4", "5"]
SAVED = {
    "clean": lambda rows: as_csv(rows).encode(),
    "semicolons": lambda rows: as_csv(rows, delimiter=";").encode(),
    "quoted": lambda rows: as_csv(rows, quoting=csv.QUOTE_ALL).encode(),
    "byte-order mark": lambda rows: as_csv(rows).encode("utf-8-sig"),
    "Windows": lambda rows: as_csv(rows).encode("cp1252"),
    "Unicode text": lambda rows: as_csv(rows, delimiter="\t").encode("utf-16"),
    "big-endian": lambda rows: ("\ufeff" + as_csv(rows)).encode("utf-16-be"),
    "old Mac": lambda rows: as_csv(rows, lineterminator="\r").encode(),
    "no last line end": lambda rows: as_csv(rows, lineterminator="\n")[:-1].encode(),
    "title": lambda rows: as_csv([["Marks; spring, 2027"], ["Student"], [], *rows]).encode(),
    "empty rows": lambda rows: as_csv([*rows[:4], [], [""] * 6, *rows[4:], []]).encode(),
    "capitals": lambda rows: as_csv([[cell.upper() for cell in rows[0]], *rows[1:]]).encode(),
}


@pytest.fixture
def roster(tmp_path):
    def read(content, known=()):
        path = tmp_path / "sheet.csv"
        path.write_bytes(content if isinstance(content, bytes) else as_csv(content).encode())
        return read_roster(path, known)

    return read


@pytest.mark.parametrize("form", SAVED)
@pytest.mark.parametrize("rows", [lms.canvas_rows, lms.moodle_rows, lms.blackboard_rows])
def test_every_form_reads_alike_and_changes_only_in_the_marks(roster, rows, form):
    found = roster(SAVED[form](rows()))
    ids = [one.username if rows is lms.blackboard_rows else one.number for one in CLASS]
    assert [person.student for person in found.people] == ids
    assert found.people[2].name in ("Müller-Peña, Zoë", "Zoë Müller-Peña")
    column = find_column(found, SECOND, None)
    assert column.maximum == 100
    values = {person.row.line: mark for person, mark in zip(found.people, MARKS, strict=True)}
    assert found.sheet.filled(column.index, values) == SAVED[form](rows(MARKS))


def test_odd_quoting_and_short_rows_are_kept(roster):
    found = roster(b'id,note,Grade\n"1","a,\r\n""b""","1,5"\n2\n')
    assert (
        found.sheet.filled(2, {2: "7", 4: "8,5"})
        == b'id,note,Grade\n"1","a,\r\n""b""","7"\n2,,"8,5"\n'
    )


def test_a_translated_worksheet(roster):
    header = ["ID", "Vollständiger Name", "Bewertung", "Bestwertung"]
    header += ["Zuletzt geändert (Abgabe)", "Zuletzt geändert (Bewertung)"]
    found = roster(
        [
            header,
            ["Teilnehmer/in7", "Jörg Weiß", "", "20,00", "Montag, 1. März 2027, 17:05", "-"],
            ["Teilnehmer/in8", "Eva Alt", "", "20,00", "2027-03-01 17:05", "-"],
        ]
    )
    assert [(one.student, one.name) for one in found.people] == [
        ("7", "Jörg Weiß"),
        ("8", "Eva Alt"),
    ]
    column = find_column(found, SECOND, None)
    assert (column.title, column.maximum, column.point) == ("Bewertung", 20, ",")
    times = [handed_in(person, UTC) for person in found.people]
    assert times == [datetime(2027, 3, 1, 17, 5, tzinfo=UTC)] * 2


def test_ids_shown_as_numbers_and_a_row_of_totals(roster):
    found = roster(b"id;mark\n101,00;1\n007;2\nTotal;3\n")
    assert [person.student for person in found.people] == ["101", "007"]


def test_the_id_column_is_the_one_that_names_the_students(roster):
    found = roster(lms.canvas_rows(), known=["A_Smith"])
    assert [person.student for person in found.people][:2] == ["A_Smith", "b_smith"]


@pytest.mark.parametrize(
    ("titles", "asked", "chosen"),
    [
        (["Quiz 1 (70)"], None, None),
        (["Three neurons quiz (1)", "Homework 2 (2)"], None, None),
        (["Three neurons quiz (1)", "Homework 2 (2)"], "homework 2", 1),
        (["Quiz 2: Three neurons (1)", "Lab 3: Three neurons (2)"], None, None),
        (["Quiz (1)", "Homework 2 - Three Neurons (2)"], None, 1),
        (["Quiz (1)", "Current Score"], "Current Score", None),
        (["Mark", "Total"], None, None),
        (["Three neurons, resit (1)", "three neurons (2)"], None, 1),
        (["Lab 1 (1)", "Lab 12 (2)"], "lab 1", 0),
        (["Lab (1)", "Lab (2)"], "Lab (2)", 1),
        (["Comment", "Mark"], None, 1),
        (["Lab (1)", "Quiz (2)"], None, None),
        (["Learning from data (1)"], None, None),
        (["Lab (1)"], "ID", None),
    ],
)
def test_the_column_is_found_or_asked_for(roster, titles, asked, chosen):
    found = roster([["Student", "ID", *titles], ["Ann", "7"]])
    if chosen is None:
        with pytest.raises(CourseError, match="--column"):
            find_column(found, SECOND, asked)
    else:
        assert find_column(found, SECOND, asked).title == titles[chosen]


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"", "no header"),
        (b"name,mark\nAnn,\n", "no header"),
        (b"id,name\n", "no student's id"),
        (b'id,name\n1,"Ann\n2,Bob\n', "line 2: check the quotes"),
        (b"id,name\n1,Ann\n1,Bob\n", "lines 2 and 3"),
        (lms.zipped({"xl/workbook.xml": b""}), "workbook"),
    ],
    ids=range(6),
)
def test_what_cannot_be_read_names_the_cause(roster, content, cause):
    with pytest.raises(CourseError, match=cause):
        roster(content)
