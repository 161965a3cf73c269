from datetime import timedelta

from nbgrader.api import Gradebook
from support.neurons import FILE, FULL, NAME, TOTAL, configure, hand_mark, solved
from support.tutor import hand_in, records_of, run

from grader import cli

ONE_QUESTION = solved(pull_is_descent=None, step_sizes_and_restarts=None)


def test_late_penalties_follow_marks_extensions_and_the_clock_change(course):
    configure(course, 'c.Course.timezone = "Europe/Berlin"; c.Course.late_percent_per_day = 10')
    assert "17:00 CET" in run(course, "course", "due", NAME, "2027-03-26 17:00")
    # The clocks go forward on the 28th.
    assert "17:00 CEST" in run(course, "course", "extend", NAME, "early", "--days", 3)
    times = {
        "in-grace": "2027-03-26 16:15:00 UTC",
        "just-late": "2027-03-26 17:16:00 Europe/Berlin",
        "early": "2027-03-29 15:30:00 UTC",
        "afterwards": "2027-03-28 12:00:00 UTC",
        "very-late": "2027-06-01 12:00:00 UTC",
        "garbled": "last Tuesday-ish",
    }
    for student, time in times.items():
        hand_in(course, student, NAME, {FILE: ONE_QUESTION, "timestamp.txt": time})
    run(course, "course", "grade", NAME)
    graded = records_of(course, NAME)
    assert [graded[student].days_late for student in times] == [0, 1, 1, 2, 67, 0]
    assert graded["very-late"].penalty == FULL
    assert "no readable time" in graded["garbled"].reasons[0]

    hand_mark(course, "afterwards", "why-activation", 5)
    assert records_of(course, NAME)["afterwards"].total == (FULL + 5) * 0.8
    run(course, "course", "extend", NAME, "afterwards", "--days", 1)
    run(course, "course", "report", NAME)
    page = (course.folder("feedback") / "afterwards" / NAME / "feedback.html").read_text()
    assert f"{(FULL + 5) * 0.9:g} of {TOTAL:g} points" in page
    with Gradebook(f"sqlite:///{course.database}") as book:
        assert book.find_submission(NAME, "early").extension == timedelta(days=3, hours=-1)
        assert book.find_submission(NAME, "afterwards").late_submission_penalty == (FULL + 5) / 10


def test_doubtful_dates_are_refused(course, monkeypatch, capsys):
    configure(course, 'c.Course.timezone = "Europe/Berlin"')
    monkeypatch.chdir(course.root)
    for arguments, cause in [
        (["extend", NAME, "a", "--days", "1"], "no due date"),
        (["due", NAME, "01/02/2027"], "is not a date such as"),
        (["due", NAME, "2027-03-28 02:30"], "clocks change"),
        (["due", "03-nothing", "2027-03-01"], "There is no assignment"),
    ]:
        assert cli.main(arguments) == 1
        assert cause in capsys.readouterr().err
    assert cli.main(["due", NAME, "2027-03-01"]) == 0
    assert "01 March 2027 at 23:59" in capsys.readouterr().out
