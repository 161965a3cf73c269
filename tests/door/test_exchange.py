"""nbgrader's own way there and back, through a real exchange folder."""

import csv
import getpass
import json

from support.graded_class import WRITTEN, new_course
from support.neurons import FILE, FULL, NAME, NOTEBOOK, TOTAL, configure, hand_mark, solved
from support.tutor import hand_in, run

from grader.course.settings import CONFIG, Course


def test_feedback_and_late_penalties_take_nbgraders_own_road(tmp_path):
    tutor, student = new_course(tmp_path), Course(tmp_path / "home", None)
    (tmp_path / "exchange").mkdir()
    student.root.mkdir()
    settings = f"""
c.CourseDirectory.course_id = "ml"
c.Exchange.root = "{tmp_path / "exchange"}"
c.Exchange.cache = "{tmp_path / "cache"}"
"""
    (student.root / CONFIG).write_text(settings)
    configure(tutor, f"{settings}c.Course.late_percent_per_day = 10")
    run(tutor, "course", "due", NAME, "2020-03-01T12:00+00:00")
    run(tutor, "course", "extend", NAME, getpass.getuser(), "--days", "3650")

    run(tutor, "nbgrader", "release_assignment", NAME)
    (student.root / NAME).mkdir()
    coded = solved(**{cell.partition("/")[2]: None for cell in WRITTEN})
    (student.root / NAME / FILE).write_text(json.dumps(coded))
    run(student, "nbgrader", "submit", NAME)
    run(tutor, "nbgrader", "collect", NAME)
    hand_in(tutor, "damaged", NAME, {FILE: json.dumps(coded)[:5000]})
    hand_in(tutor, "late", NAME, {FILE: coded, "timestamp.txt": "2020-03-02 09:00:00 UTC"})
    run(tutor, "nbgrader", "autograde", NAME)

    run(tutor, "nbgrader", "export")
    with (tutor.root / "grades.csv").open() as file:
        late = next(row for row in csv.DictReader(file) if row["student_id"] == "late")
    assert (float(late["raw_score"]), float(late["score"])) == (FULL, FULL - FULL / 10)

    hand_mark(tutor, getpass.getuser(), "why-activation", 2, "Said in class.")
    run(tutor, "nbgrader", "generate_feedback", NAME)
    damaged = tutor.folder("feedback") / "damaged" / NAME
    for page in ("feedback.html", f"{NOTEBOOK.name}.html"):
        assert "No mark yet" in (damaged / page).read_text()
    run(tutor, "nbgrader", "release_feedback", NAME)
    run(student, "nbgrader", "fetch_feedback", NAME)
    (fetched,) = (student.root / NAME).glob("feedback/*/*.html")
    assert f"{FULL + 2:g} of {TOTAL:g} points" in fetched.read_text()
    assert "Said in class." in fetched.read_text()
