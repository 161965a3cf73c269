"""Moodle: deadlines and flags in the worksheet, groups, and worksheets that it will not take."""

from datetime import UTC, datetime

import pytest
from support.term import TWO, moodle, worksheet

from grader.course.sources import load
from grader.gradebook.last_deadline import last_deadline
from grader.lms.feedback_names import feedback_target

HANDED_IN, GRADED_AT = "Last modified (submission)", "Last modified (grade)"
THURSDAY = {HANDED_IN: "Thursday, 4 March 2027, 4:00 PM"}
EXTENDED = "Submitted for grading - Extension granted until: Friday, 5 March 2027, 5:00 PM"
FILES = {moodle("Ann Lee", 1): "80", moodle("Bob Ray", 2): "80", moodle("Cy Kim", 3): "80"}
TEAMS = worksheet(
    (1, "Ann Lee", {"Group": "Team B"}),
    (2, "Bob Ray", {"Group": "Team A"}),
    (3, "Cy Kim", {"Group": "Team A"}),
    (4, "Di Fox", {"Group": "Default group"}),
    (5, "Ed Orr", {"Group": "Team C"}),
    extra=["Group"],
)
TEAM_FILES = {moodle("Team A", 1): "60", moodle("Team B", 2): "70"}


@pytest.fixture
def term(term):
    term("due", TWO, "2027-03-01 17:00")
    return term


def test_extensions_and_a_students_own_due_date_count(term):
    usual = {"Due date": "Monday, 1 March 2027, 5:00 PM"}
    rows = worksheet(
        (1, "Ann Lee", THURSDAY | usual | {"Status": EXTENDED}),
        (2, "Bob Ray", THURSDAY | {"Due date": "Wednesday, 3 March 2027, 5:00 PM"}),
        (3, "Cy Kim", THURSDAY | usual),
        extra=["Allow submissions from", "Due date", "Cut-off date"],
    )
    assert "Ann Lee (1): Friday 05 March 2027 at 17:00" in term.collect(FILES, rows)
    term.grade()
    assert term.fill(rows, "Grade")[0] == ["80", "72", "56"]
    assert last_deadline(term.course, load(term.course, TWO)) == datetime(
        2027, 3, 5, 16, tzinfo=UTC
    )
    term("extend", TWO, "Ann Lee", "--days", 0)
    assert term.totals()["1"] == "56"
    term("due", TWO, "2027-03-08")
    assert set(term.totals().values()) == {"80"}
    assert "of their own" not in term.collect(FILES, rows)


@pytest.mark.parametrize(
    ("header", "time", "status"),
    [
        (
            "ID;Vollständiger Name;Status;Bewertung;Bestwertung;Bewertung kann geändert werden;"
            "Zuletzt geändert (Abgabe);Zuletzt geändert (Bewertung)",
            "Donnerstag, 4. März 2027, 16:00",
            "Zur Bewertung abgegeben - Verlängerung bis: Mittwoch, 3. März 2027, 17:00",
        ),
        (
            "Identifiant;Nom complet;Statut;Note;Note maximale;La note peut être modifiée;"
            "Dernière modification (travail remis);Dernière modification (note)",
            "jeudi 4 mars 2027, 16:00",
            "Remis pour évaluation - Prolongation accordée jusqu'au : mercredi 3 mars 2027, 17:00",
        ),
        (
            "Identifiant;Nom complet;Statut;Note;Note maximale;La note peut être modifiée;"
            "Dernière modification (travail remis);Dernière modification (note)",
            "jeudi 4 mars 2027, 16:00",
            "Remis – en retard de 2 jours – Prolongation jusqu'au mercredi 3 mars 2027, 17:00",
        ),
    ],
    ids=["German", "French", "no colon"],
)
def test_other_languages_keep_their_penalties_and_extensions(term, header, time, status):
    rows = [header.split(";")]
    rows += [["Teilnehmer/in1", "Ann Lee", status, "", "100,000", "Ja", time, "-"]]
    rows += [["Teilnehmer/in2", "Bob Ray", "", "", "100,000", "Ja", time, time]]
    term.collect(FILES, rows)
    term.grade()
    marks, said = term.fill(rows, rows[0][3])
    assert marks == ["72", "56"]
    assert "Moodle will skip 1 row" in said


def test_an_unclear_time_or_deadline_gives_no_total(term):
    rows = worksheet(
        (1, "Ann Lee", {HANDED_IN: "04/03/2027 16:00"}),
        (2, "Bob Ray", THURSDAY | {"Status": "Submitted - Extension until: 05/03/2027 17:00"}),
        (3, "Cy Kim"),
    )
    term.collect(FILES, rows)
    term.grade()
    assert term.totals() == {"1": "", "2": "", "3": "80"}
    term("extend", TWO, "2", "--days", 4)
    assert term.totals()["2"] == "80"


def test_a_worksheet_that_knows_more_than_the_download_leaves_rows_blank(term):
    term.collect(FILES, worksheet((1, "Ann Lee"), (2, "Bob Ray", THURSDAY)))
    term.grade()
    fresh = worksheet(
        (1, "Ann Lee", THURSDAY),
        (2, "Bob Ray", THURSDAY | {"Status": EXTENDED}),
        (3, "Cy Kim", THURSDAY),
    )
    marks, said = term.fill(fresh, "Grade")
    assert marks == ["", "", ""]
    assert "(1): handed in again" in said and "(2): the sheet's times change" in said
    term.collect(FILES, fresh)
    term.grade()
    assert term.fill(fresh, "Grade")[0] == ["56", "80", "56"]


def test_drafts_locked_rows_and_an_old_worksheet_are_pointed_out(term):
    rows = worksheet(
        (1, "Ann Lee", {"Status": "Draft (not submitted)"}),
        (2, "Bob Ray", {"Grade can be changed": "No", "Grade": "5.000"}),
        (3, "Cy Kim"),
        maximum="100.000",
    )
    assert "graded like the rest:\n  Ann Lee (1)" in term.collect(FILES, rows)
    term.grade()
    marks, said = term.fill(rows, "Grade")
    assert marks == ["80", "5.000", "80"]
    assert "(2): locked" in said and "never submitted:\n  Ann Lee (1)" in said
    assert "will skip" not in said and "UTF-8" not in said and "upload form" not in said

    term.collect({moodle("Cy Kim", 3): "70"}, rows, date=(2027, 3, 2))
    term.grade()
    assert "they have changed:\n  Cy Kim (3): now 70" in term.fill(rows, "Grade")[1]
    for row in rows[1:]:
        row[rows[0].index(GRADED_AT)] = "Monday, 8 March 2027, 9:00 AM"
    assert "will skip" not in term.fill(rows, "Grade")[1]


def test_a_group_is_marked_once_and_every_member_gets_the_mark(term):
    files = TEAM_FILES | {"Default group_assignsubmission_file/w.ipynb": "50"}
    said = term.collect(files, TEAMS)
    assert "Found 3 groups" in said and "Missing:\n  Ed Orr (5)\n" in said
    term.grade()
    assert term.fill(TEAMS, "Grade")[0] == ["70", "60", "60", "50", ""]
    folder = next(term.root.glob(f"submitted/group-team-a-*/{TWO}"))
    assert feedback_target(folder).paths == tuple(
        f"Team A_{member}_assignsubmission_file_/feedback.html" for member in (2, 3)
    )
    assert "3 unchanged" in term.collect(files)
    term.collect(files, [["Team D" if c == "Team C" else c for c in row] for row in TEAMS])
    term("withdraw", "Cy Kim")
    assert term.totals() == {"1": "70", "2": "60", "4": "50", "5": ""}


def test_groups_collected_without_the_worksheet_are_refused_and_then_keep_their_marks(term):
    term.collect(TEAM_FILES)
    term.grade()
    said = term("export", TWO, "-o", "out.csv", "--into", term.sheet(TEAMS), succeeds=False)
    assert "has groups" in said
    untimed = [["-" if "4:00 PM" in cell else cell for cell in row] for row in TEAMS]
    term.collect(TEAM_FILES, untimed)
    marks, said = term.fill(untimed, "Grade")
    assert marks == ["70", "60", "60", "", ""]
    assert "has no submission:\n  Ann Lee (1)" in said
    assert term.export(TWO)["1"]["name"] == "Ann Lee"


def test_older_moodles_copy_for_each_member_is_filed_once(term):
    files = {moodle("Team A-Bob Ray", 2): "60", moodle("Team A-Cy Kim", 3): "60"}
    rows = [[THURSDAY[HANDED_IN] if "4:00 PM" in c else c for c in row] for row in TEAMS]
    assert "Found 1 group " in term.collect(files, rows)
    term.grade()
    assert term.fill(rows, "Grade")[0] == ["", "42", "42", "", ""]
    term("extend", TWO, "3", "--days", 3)
    assert term.totals()["2"] == "60"


def test_a_worksheet_whose_numbers_are_other_peoples_is_refused(term):
    other = worksheet((1, "Bob Ray"), (2, "Ann Lee"))
    assert "own worksheet" in term.collect(FILES, other, succeeds=False)
    term.collect(FILES)
    term.grade()
    said = term("export", TWO, "-o", "out.csv", "--into", term.sheet(other), succeeds=False)
    assert "1 is Bob Ray there, but Ann Lee here" in said
