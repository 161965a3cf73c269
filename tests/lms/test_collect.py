"""`course collect`: whose files are whose, where they go, and what is never lost."""

import json
import re
import shutil
import zipfile
from datetime import UTC, datetime

import nbformat
import pytest
from support import lms_samples as lms
from support.lms_samples import CLASS, FIRST, SECOND, as_csv, notebook, zipped
from support.tutor import ROOT, hand_in, records_of

from grader.course.scratch import scratch_copy
from grader.course.settings import Course
from grader.course.sources import load
from grader.errors import CourseError
from grader.gradebook.connection import open_gradebook
from grader.intake import arrange, download
from grader.intake.folder import receipt, submitted, timestamp, work_files
from grader.intake.safe_names import student_ids
from grader.intake.submission import read_submission
from grader.lms.collect import collect
from grader.lms.which_system import sort_by_student

NAME = "three_neurons.ipynb"
ALEX = CLASS[0]


@pytest.fixture(scope="module")
def ready(tmp_path_factory):
    """A course whose gradebook is made already, as that takes a second."""
    course = scratch_copy(Course.at(ROOT), tmp_path_factory.mktemp("ready"))
    for name in (FIRST, SECOND):
        with open_gradebook(course, load(course, name)):
            pass
    return course


@pytest.fixture
def course(course, ready):
    shutil.copy(ready.database, course.database)
    course.config.Course.timezone = "Europe/Berlin"
    return course


def take(course, files, assignment=SECOND, roster=None, day=1):
    path, sheet = course.root / "download.zip", course.root / "roster.csv"
    path.write_bytes(files if isinstance(files, bytes) else zipped(files, (2027, 3, day, 0, 0, 0)))
    sheet.write_bytes(as_csv(roster or []).encode())
    return collect(course, load(course, assignment), path, sheet if roster else None)


def held(course, student, assignment=SECOND):
    folder = submitted(course, assignment)[student]
    return {name: path.read_bytes() for name, path in work_files(folder).items()}


def on_disk(course):
    paths = [*course.root.glob("submitted/**/*"), *course.root.glob("replaced/**/*")]
    return {path: (path.stat().st_mtime_ns, path.stat().st_ino) for path in paths}


@pytest.mark.parametrize("wrapper", ["", "week 2/"])
@pytest.mark.parametrize(
    ("paths", "system", "students"),
    [
        (
            ["o_neil_LATE_7_90_1_2_x.ipynb", "müller_8_text.html", "LATE_anon_aB3x9_91_x.ipynb"],
            "Canvas",
            ["7", "8", "anon_aB3x9"],
        ),
        (
            [
                "A B_7_assignsubmission_file_/x_1_2_y",
                "A B_8_assignsubmission_file/d/x",
                "marks.csv",
            ],
            "Moodle",
            ["7", "8"],
        ),
        (["A B_7_assignsubmission_file_x", "C_8_assignsubmission_onlinetext_t"], "Moodle", "78"),
        (
            [f"Lab_2_{who}_attempt_2027-03-01-11-30-05_x_y" for who in ("a_smith", "b_smith")],
            "Blackboard",
            ["a_smith", "b_smith"],
        ),
        (["T_s_1_attempt_2027-03-01-11-30-05_x"], "Blackboard", ["s_1"]),
        (
            ["ann/x_1_2_y.ipynb", "j.doe.ipynb", "cy.zip", "README.md"],
            "one",
            ["ann", "j.doe", "cy"],
        ),
        ([f"ann_{NAME}", f"bob-{NAME}", NAME], "one", ["ann", "bob"]),
        (["ann_2027_01_x.ipynb", "bo_2027_01_x.ipynb"], "one", ["ann_2027_01_x", "bo_2027_01_x"]),
        ([f"ann/{NAME}", f"ann/Copy of {NAME}", "ann/plot.png"], "one", ["ann"]),
        ([f"ann/{NAME}", "ann/plot.png", "ann/data/x.npy"], "one", ["ann"]),
        ([f"ann/{SECOND}/{NAME}"], "one", ["ann"]),
    ],
)
def test_the_layout_is_known_from_the_names(ready, wrapper, paths, system, students):
    entries = [download.Entry(wrapper + path, 0, (), bytes) for path in paths]
    layout = sort_by_student(entries, load(ready, SECOND), known=["s_1"])
    assert layout.system.startswith(system)
    assert list(layout.handins) == list(students)


def test_an_unzipped_download_gives_the_same_files(course, tmp_path):
    take(course, lms.moodle_files(ALEX, NAME, notebook(course)))
    zipfile.ZipFile(course.root / "download.zip").extractall(tmp_path / "unzipped")
    said = collect(course, load(course, SECOND), tmp_path / "unzipped", None)
    assert "(Moodle): 1 unchanged" in said


def test_notebooks_get_their_names_and_all_else_is_kept(course):
    solved, blank = notebook(course), notebook(course, solved=False)
    inner = {"w/Copy of x.ipynb": b"\xef\xbb\xbf" + solved, "__MACOSX/._x": b"", "w/a:b?.png": b"1"}
    files = {NAME: blank, "w.zip": zipped(inner), "timestamp.txt": b"2001", ".collected.json": b"["}
    take(course, {f"smith_LATE_7_{n}_{name}": files[name] for n, name in enumerate(files)})

    folder, got = submitted(course, SECOND)["7"], held(course, "7")
    assert read_submission(got.items(), load(course, SECOND)).found["three_neurons"].file == NAME
    assert nbformat.read(folder / NAME, 4) == nbformat.reads(solved.decode(), 4)
    del got[NAME]
    assert got == {
        f"other/{NAME}": blank,
        "other/a_b_.png": b"1",
        "other/timestamp.txt": b"2001",
        "other/collected.json": b"[",
    }
    assert timestamp(folder, UTC) is None
    assert receipt(folder).flagged_late
    assert receipt(folder).notes == [f"w/w/Copy of x.ipynb was taken to be {NAME}"]


def test_a_notebook_without_metadata_is_known_and_nbgrader_can_read_it(course):
    cells = json.loads(notebook(course))["cells"]
    bare = [{"cell_type": cell["cell_type"], "source": cell["source"]} for cell in cells]
    take(course, {"ann.ipynb.json": json.dumps({"cells": bare}).encode("utf-16")})
    read = nbformat.read(submitted(course, SECOND)["ann"] / NAME, 4)
    assert [cell.source for cell in read.cells] == [cell["source"] for cell in cells]


def test_a_bad_file_stops_nobody_and_keeps_its_cause(course, monkeypatch):
    monkeypatch.setattr(arrange, "MAX_FILES", 3)
    good = notebook(course)
    files = {"crc/x.ipynb": b"INTACT", "cut/x.ipynb": good[:99], "bad.zip": b"PK", "ok.ipynb": good}
    files |= {"out.zip": zipped({"../x": b""}), "mixed.ipynb": notebook(course, FIRST)}
    files |= {f"many/{n}": b"" for n in range(4)}
    said = take(course, zipped(files, method=zipfile.ZIP_STORED).replace(b"INTACT", b"BROKEN"))
    assert held(course, "ok") == {NAME: good}
    causes = {"cut": "cut short", "bad": "damaged", "out": "leads outside", "mixed": "another"}
    for student, cause in (causes | {"crc": "could not be read", "many": "limit"}).items():
        assert re.search(f"{student}: .*{cause}", said)
        (problem,) = read_submission(
            held(course, student).items(), load(course, SECOND), load(course, FIRST).notebooks
        ).problems
        assert causes.get(student, "is empty") in problem


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (zipped({"ann/x": b"", "../x": b""}), "leads outside"),
        (zipped({"C:\\x": b""}), "leads outside"),
        (zipped({f"{n}/x": b"" for n in range(11)}), "limit of 10 files"),
        (zipped({"ann/x": bytes(2**20 + 1)}), "limit of 1 MB"),
        (zipped({"ann/x": b""})[:-9], "not a folder or a whole zip"),
        (zipped({NAME: b""}), "no student's work"),
    ],
    ids=range(6),
)
def test_an_unusable_download_writes_nothing(course, monkeypatch, content, cause):
    monkeypatch.setattr(download, "MAX_FILES", 10)
    monkeypatch.setattr(download, "MAX_MB", 1)
    with pytest.raises(CourseError, match=cause):
        take(course, content)
    assert not on_disk(course)


def test_the_latest_attempt_counts_and_keeps_the_notebooks_that_it_lacks(course):
    one, two = notebook(course, FIRST), notebook(course, FIRST, 1)
    worse = notebook(course, FIRST, solved=False)
    files = lms.blackboard_files(ALEX, "a.ipynb", worse, "2027-07-01-11-30-05")
    files |= lms.blackboard_files(ALEX, "all.zip", zipped({"a": one, "b": two}))
    said = take(course, files, FIRST)

    expected = {"1_naive_learning.ipynb": worse, "2_model_complexity.ipynb": two}
    assert held(course, "a_smith", FIRST) == expected
    assert "2_model_complexity.ipynb is kept from an earlier attempt" in said
    assert timestamp(submitted(course, FIRST)["a_smith"], UTC) == datetime(2027, 7, 1, 9, 30, 5)
    earlier = course.root / "replaced" / "a_smith" / FIRST / "1"
    assert (earlier / "1_naive_learning.ipynb").read_bytes() == one
    assert timestamp(earlier, UTC) == datetime(2027, 3, 1, 10, 30, 5)
    before = on_disk(course)
    assert "1 unchanged" in take(course, files, FIRST)
    assert on_disk(course) == before


def test_a_broken_resubmission_is_not_hidden_by_earlier_work(course):
    one, two = notebook(course, FIRST), notebook(course, FIRST, 1)
    take(course, {"s_7_1_a.ipynb": one, "s_7_2_b.ipynb": two}, FIRST)
    take(course, {"s_7_3_a.ipynb": one, "s_7_4_b.ipynb": two[:99]}, FIRST)
    assert list(held(course, "7", FIRST)) == ["1_naive_learning.ipynb", "other/b.ipynb"]


@pytest.mark.parametrize(
    ("old", "new", "days"),
    [
        ("s_7_99_x", "s_7_100_x", (2, 1)),
        ("T_7_attempt_2027-03-01-09-00-00_x", "T_7_attempt_2027-03-01-10-00-00_x", (2, 1)),
        ("S_7_assignsubmission_file_/x", "S_7_assignsubmission_file_/x", (1, 2)),
    ],
)
def test_an_older_download_does_not_displace_newer_work(course, old, new, days):
    first, second = notebook(course, remark="old"), notebook(course, remark="new")
    take(course, {new: second}, day=days[1])
    for _ in range(2):
        assert "already here is newer" in take(course, {old: first}, day=days[0])
    assert held(course, "7") == {NAME: second}
    assert [path.read_bytes() for path in course.root.glob(f"replaced/7/*/*/{NAME}")] == [first]


def test_without_dates_a_version_seen_before_is_the_older(course):
    hand_in(course, "Ann", SECOND, {NAME: "put here by hand"})
    first, second = notebook(course, remark="old"), notebook(course, remark="new")
    assert f"replaced/Ann/{SECOND}/1" in take(course, {"ann.ipynb": first})
    take(course, {"ann.ipynb": second})
    take(course, {"ann.ipynb": first})
    assert held(course, "Ann") == {NAME: second}
    assert (
        course.root / "replaced" / "Ann" / SECOND / "1" / NAME
    ).read_text() == "put here by hand"


def test_a_roster_gives_names_times_and_who_is_missing_or_unknown(course):
    files = lms.moodle_files(ALEX, NAME, notebook(course))
    files |= {'<b onclick="x">\x1b_999_assignsubmission_file_/x': b""}
    take(course, files)
    folder = submitted(course, SECOND)["101"]
    assert "line 2: 01/03/2027" in take(
        course, files, roster=lms.moodle_rows(time="01/03/2027 9:00")
    )
    assert timestamp(folder, UTC) is None
    said = take(course, files, roster=lms.moodle_rows())
    assert timestamp(folder, UTC) == datetime(2027, 3, 1, 16, 5)
    assert "Missing:\n  Alex Smith (102)\n  Zoë Müller-Peña (103)\n" in said
    assert "Not on the roster, but collected:\n  b onclick=x (999)" in said
    assert records_of(course, SECOND)["105"].status == "not submitted"


def test_another_classs_roster_enrols_nobody(course):
    with pytest.raises(CourseError, match="none of these students"):
        take(course, {"ann.ipynb": notebook(course)}, roster=lms.canvas_rows())
    assert not records_of(course, SECOND)


def test_ids_are_safe_and_stay_apart():
    given = [
        "a b",
        "a-b",
        "a+b",
        "a*b",
        "Ann",
        "ann",
        "é",
        "e",
        "李",
        "王",
        "..",
        "-x",
        "NUL",
        "x" * 300,
    ]
    ids = list(student_ids(given).values())
    assert len({one.lower() for one in ids}) == len(given)
    assert all(re.fullmatch(r"\w[\w-]{0,79}", one, re.ASCII) for one in ids)
    assert student_ids(["a b"])["a b"] == ids[0]
    assert "NUL" not in ids
