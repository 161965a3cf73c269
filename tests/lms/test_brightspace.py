"""Brightspace, whose sheet lacks the download's ids, and Blackboard's columns."""

from support.term import TWO

from grader.lms.feedback_names import feedback_target

TITLE = "Products Points Grade <Numeric MaxPoints:50 Weight:10>"


def sheet(*people):
    header = ["OrgDefinedId", "Username", "Last Name", "First Name", TITLE, "End-of-Line Indicator"]
    return [
        header,
        *([f"#{n}", f"#{user}", last, first, "", "#"] for n, user, first, last in people),
    ]


ANN, BOB = ("77", "alee", "Ann", "Lee-Peña"), ("11", "bray", "Bob", "Ray")


def test_attempts_are_one_student_who_is_found_in_the_sheet_by_name(term):
    term("due", TWO, "2027-03-01 17:00")
    latest = "11-500 - Ann Lee-Pena - Mar 1, 2027 1155 PM"
    files = {f"{latest}/w.ipynb": "80", "11-500 - Ann Lee-Pena - Mar 1, 2027 455 PM/w.ipynb": "20"}
    said = term.collect(files | {"index.html": b"<html>"}, sheet(ANN, BOB))
    assert "Found 1 student (Brightspace)" in said and "Missing:\n  Bob Ray" in said
    term.grade()
    assert term.fill(sheet(ANN, BOB), TITLE)[0] == ["36", ""]  # Bob's number is Ann's in the zip
    assert feedback_target(term.root / "submitted" / "11" / TWO).paths == (
        f"{latest}/feedback.html",
    )

    term("extend", TWO, "bray", "--days", 2)
    term.collect({"12-500 - Bob Ray - Mar 2, 2027 900 AM - w.ipynb": "60"}, sheet(ANN, BOB))
    term.grade()
    assert term.totals() == {"11": "72", "12": "60"}


def test_namesakes_get_no_mark_until_a_number_tells_them_apart(term):
    twins = sheet(("501", "a1", "Al", "Roe"), ("502", "a2", "Al", "Roe"), BOB)
    files = {f"{n}-500 - Al Roe - Mar 1, 2027 455 PM/w.ipynb": f"{n}0" for n in (3, 4)}
    term.collect(files | {"5-500 - Bob Ray - Mar 1, 2027 455 PM/w.ipynb": "50"}, twins)
    term.grade()
    marks, said = term.fill(twins, TITLE)
    assert marks == ["", "", "25"]
    assert "nothing tells whose" in said and "(3); the mark here is 15" in said

    term.collect({"3-500 - 502 Al Roe - Mar 1, 2027 455 PM/w.ipynb": "30"}, twins)
    assert term.fill(twins, TITLE)[0][1] == "15"


def test_blackboard_takes_no_points_in_a_percentage_column_and_no_feedback_zip(term):
    term.collect({"Products_alee_attempt_2027-03-01-11-30-05_w.ipynb": "80"})
    term.grade()
    rows = [["Last Name", "First Name", "Username", "Products [Total Pts: 50 Percentage] |8"]]
    name = term.sheet([*rows, ["Lee", "Ann", "alee", ""]])
    assert "not shown as points" in term(
        "export", TWO, "-o", "o.csv", "--into", name, succeeds=False
    )
    assert feedback_target(term.root / "submitted" / "alee" / TWO) is None
