"""The term as a whole: totals, who and what counts, backups, and the next term."""

import shutil
import sqlite3
from contextlib import closing

import pytest
from nbgrader.api import Gradebook
from support.term import ONE, TWO, Term, gradebook, moodle, tiny_notebook, worksheet

from grader.course.sources import load
from grader.gradebook import copies
from grader.gradebook.connection import open_gradebook
from grader.gradebook.marks import set_mark
from grader.gradebook.recording import record_result
from grader.gradebook.records import class_records
from grader.grading.results import CellResult, CellStatus, SubmissionResult
from grader.grading.version import version
from grader.intake.folder import FolderState, submitted
from grader.lms import put_away

OPEN = CellResult(CellStatus.OPEN)
CLASS = {"ann.ipynb": "60 10", "bob.ipynb": "40 20"}


def email(name):
    return {"Email address": f"{name}@example.org"}


def two_moodle_assignments(term, emails=True):
    """The same numbers go to other people in the second. Two students share a name."""
    people = [("Ann Lee", "ann", "10"), ("Al Roe", "al1", "20"), ("Al Roe", "al2", "30")]
    for assignment, order in ((ONE, people), (TWO, [*people[1:], people[0]])):
        rows = [(n, name, email(user) if emails else {}) for n, (name, user, _) in enumerate(order)]
        files = {moodle(name, n): mark for n, (name, _, mark) in enumerate(order)}
        term.collect(files, worksheet(*rows), assignment=assignment)
        term.grade(assignment)


def test_one_person_is_one_row_of_the_terms_totals(term):
    two_moodle_assignments(term)
    rows = [
        (r["student"], r["name"], r[ONE], r["total"], r["out of"]) for r in term.export().values()
    ]
    assert rows == [
        ("al1@example.org", "Al Roe", "20", "40", "200"),
        ("al2@example.org", "Al Roe", "30", "60", "200"),
        ("ann@example.org", "Ann Lee", "10", "20", "200"),
    ]
    assert [term.export(name)["0"]["name"] for name in (ONE, TWO)] == ["Ann Lee", "Al Roe"]


def test_without_emails_only_a_name_that_one_has_joins(term):
    two_moodle_assignments(term, emails=False)
    term("export", "-o", "term.csv")
    rows = [line.split(",") for line in (term.root / "term.csv").read_text().splitlines()[1:]]
    assert sorted((row[1], row[4]) for row in rows) == [("Al Roe", "")] * 4 + [("Ann Lee", "20")]


def test_missing_work_adds_nothing_but_an_open_mark_gives_no_term_total(term):
    term.collect(CLASS | {"cy.ipynb": "1"}, assignment=ONE)
    term.collect({"ann.ipynb": "5", "cy.ipynb": "?"})
    term.grade(ONE)
    term.grade()
    assert {s: row["total"] for s, row in term.export().items()} == {
        "ann": "75",
        "bob": "60",
        "cy": "",
    }


def test_a_withdrawn_student_stays_out_under_a_new_number(term):
    rows = worksheet((1, "Ann Lee", email("ann")), (2, "Bob Ray", email("bob")))
    term.collect({moodle("Ann Lee", 1): "10", moodle("Bob Ray", 2): "20"}, rows, assignment=ONE)
    term.grade(ONE)
    assert "Nobody has" in term("withdraw", "anne", succeeds=False)
    term("withdraw", "ann@example.org")
    rows = worksheet((2, "Ann Lee", email("ann")), (1, "Bob Ray", email("bob")))
    said = term.collect({moodle("Ann Lee", 2): "30", moodle("Bob Ray", 1): "40"}, rows)
    assert "not counted:\n  Ann Lee (2)" in said
    term.grade()
    assert term.fill(rows, "Grade")[0] == ["", "40"]
    assert list(term.export()) == ["bob@example.org"]
    term("withdraw", "Ann Lee", "--undo")
    assert term.export()["ann@example.org"]["total"] == "40"


def test_a_dropped_exercise_counts_for_nobody(term):
    term.collect({"lee_101_9001_w.ipynb": "60 ?"})
    term.grade()
    assert "Give one of" in term("drop", TWO, "third", succeeds=False)
    assert "out of 80" in term("drop", TWO, "Question 2")
    assert term.totals() == {"101": "60"}
    assert term.fill(gradebook(("Lee", "101")), "Products (71)")[0][1] == "75"
    assert "no points left" in term("drop", TWO, "first", succeeds=False)
    term("drop", TWO, "second", "--undo")
    assert term.totals() == {"101": ""}


def test_a_mark_outside_its_range_gives_no_total(term):
    term.collect({"ann.ipynb": "60 25", "bob.ipynb": "60 20", "cy.ipynb": "-1"})
    term.grade()
    assert term.totals() == {"ann": "", "bob": "80", "cy": ""}
    source = term.root / "source" / TWO / "products.ipynb"
    source.write_text(source.read_text().replace('"points": 20', '"points": 0'))
    term.grade()
    assert "has the mark 20, but is out of 0" in term.export(TWO)["bob"]["notes"]


def test_a_removed_folder_is_not_graded_until_it_comes_back(term):
    term.collect(CLASS)
    term.grade()
    shutil.move(term.root / "submitted" / "ann", term.root / "ann")
    row = term.export(TWO)["ann"]
    assert (row["status"], row["total"]) == ("not submitted", "")
    shutil.move(term.root / "ann", term.root / "submitted" / "ann")
    assert term.totals()["ann"] == "70"


def test_a_name_edited_in_formgrader_stays(term):
    rows = [["id", "name"], ["ann", "Ann Le"], ["bob", "Bob Ra"]]
    term.collect(CLASS, rows)
    with Gradebook(f"sqlite:///{term.course.database}") as book:
        book.update_or_create_student("ann", first_name="Annie", last_name="Lee")
    rows[2][1] = "Bob Ray"
    term.collect(CLASS, rows)
    assert [row["name"] for row in term.export(TWO).values()] == ["Annie Lee", "Bob Ray"]


def test_last_years_work_gives_no_mark_and_is_not_carried_over(term):
    last_year = {
        "ann/a.ipynb": "60",
        "ann/b.ipynb": tiny_notebook("sums_too"),
        "bob/a.ipynb": "40",
    }
    term.collect(last_year, assignment=ONE, date=(2026, 3, 1))
    term.grade(ONE)
    said = term.collect({"ann/a.ipynb": "70", "cy/a.ipynb": "50"}, assignment=ONE)
    assert "last term's, see `course archive`):\n  bob: 01 March 2026" in said
    term.grade(ONE)
    assert term.totals(ONE) == {"ann": "70", "bob": "", "cy": "50"}
    assert not (term.root / "submitted" / "ann" / ONE / "sums_too.ipynb").exists()


def test_a_download_of_late_work_alone_leaves_the_others_their_marks(term):
    term.collect(CLASS)
    assert "earlier download" in term.collect({"cy.ipynb": "50"}, date=(2027, 3, 20))
    term.grade()
    assert term.totals() == {"ann": "70", "bob": "60", "cy": "50"}


@pytest.mark.parametrize("interrupted", [None, "_copy", "_clear"])
def test_an_archived_term_is_whole_and_the_next_starts_empty(term, monkeypatch, interrupted):
    term("due", TWO, "2027-03-01")
    term.collect(CLASS)
    term.grade()
    assert "in use" in term("archive", "source/..", succeeds=False)
    if interrupted:
        step = getattr(put_away, interrupted)

        def stop_after(*arguments):
            step(*arguments)
            raise KeyboardInterrupt

        with monkeypatch.context() as patch:
            patch.setattr(put_away, interrupted, stop_after)
            term("archive", "../2027", succeeds=False)
    term("archive", "../2027")
    old = Term(term.root.with_name("2027"))
    assert "ann,,70,70,100" in (old.root / "marks" / "term.csv").read_text()
    assert old.totals() == {"ann": "70", "bob": "60"}
    assert not term.course.database.exists() and not (term.root / "submitted").exists()
    if not interrupted:
        term.collect({"cy.ipynb": "5"})
        assert list(term.totals()) == ["cy"]


def test_a_few_copies_of_the_gradebook_are_kept(term):
    term.collect(CLASS)
    term.grade()
    backups = term.root / "backups"
    for day in range(1, 9):
        (backups / f"2020-01-0{day}-000000-before-grade.db").touch()
    with closing(sqlite3.connect(term.course.database)) as db:
        copies.keep_copy(term.course, db, "grade")
        db.executescript(
            "DROP TABLE course_name; UPDATE course_fact SET value = 1 WHERE name = 'format'"
        )
    kept = sorted(backups.glob("*-before-grade.db"))
    assert len(kept) == copies.KEPT and list(backups.glob("*-daily.db"))
    term.totals()
    assert list(backups.glob("*-before-format-2.db"))
    shutil.copy(kept[-1], term.course.database)
    assert term.totals() == {"ann": "70", "bob": "60"}


LATE_PLUGIN = """
from nbgrader.plugins import BasePlugin

class Hourly(BasePlugin):
    def late_submission_penalty(self, student_id, score, total_seconds_late):
        return total_seconds_late / 3600
"""


@pytest.mark.parametrize(
    ("settings", "outcome"),
    [
        ("", "70"),
        ('c.LateSubmissionPlugin.penalty_method = "zero"', "0"),
        ('c.AssignLatePenalties.plugin_class = "hourly_penalty.Hourly"', "68"),
        ('c.AssignLatePenalties.plugin_class = "nowhere.Hourly"', "cannot be used"),
        ('c.LateSubmissionPlugin.penalty_method = "half"', "cannot be used"),
        (
            'c.LateSubmissionPlugin.penalty_method = "zero"; c.Course.late_percent_per_day = 5',
            "two",
        ),
    ],
)
def test_nbgraders_late_settings_are_honoured_or_refused(term, settings, outcome):
    term("due", TWO, "2027-03-01 17:00 UTC")
    term.collect(CLASS)
    for student, time in (("ann", "19:00:00.000000"), ("bob", "16:59:59.999999")):
        (term.root / "submitted" / student / TWO / "timestamp.txt").write_text(
            f"2027-03-01 {time} UTC"
        )
    (term.root / "hourly_penalty.py").write_text(LATE_PLUGIN)
    term.configure(settings)
    term.grade()
    if outcome.isdecimal():
        assert term.totals() == {"ann": outcome, "bob": "60"}
    else:
        assert outcome in term("export", TWO, "-o", "marks.csv", succeeds=False)


def test_a_bare_timestamp_is_in_the_courses_zone(term):
    assert "01 March 2027 at 09:00 CET" in term("due", TWO, "2027-03-01 9:00")
    assert "01 March 2027 at 17:00 CET" in term("due", TWO, "17:00 CET")
    term.collect(CLASS)
    for student, time in (("ann", "2027-03-01 16:30"), ("bob", "2027-03-01 08:30:00 PST")):
        (term.root / "submitted" / student / TWO / "timestamp.txt").write_text(time)
    term.grade()
    assert term.totals() == {"ann": "70", "bob": "54"}


def test_an_open_mark_gives_its_cause_and_no_total(term):
    term.collect({"ann.ipynb": "60", "bob.ipynb": "60"})
    course = term.course
    assignment = load(course, TWO)
    first, second = "products/first", "products/second"
    results = {
        "ann": SubmissionResult(
            {first: CellResult(CellStatus.OPEN, cause="needs a package"), second: OPEN},
            {second: "An answer."},
            problems=["not the cause"],
        ),
        "bob": SubmissionResult({first: OPEN, second: OPEN}, problems=["cut short"]),
    }
    with open_gradebook(course, assignment) as db:
        for student, folder in submitted(course, TWO).items():
            state = FolderState.of(folder)
            record_result(db, assignment, version(course, assignment), state, results[student])
        records = class_records(course, assignment, db)
        assert [(one.reasons, one.total) for one in records] == [
            (["needs a package"], None),
            (["cut short"], None),
        ]
        set_mark(db, records[0].submission.id, first, 5)
        (ann,) = class_records(course, assignment, db, only=["ann"])
        assert (ann.status, ann.total) == ("not yet marked", None)
