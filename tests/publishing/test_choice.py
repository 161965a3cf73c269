"""Week by week: --only, --solutions, side files, and a folder that 1.0.0 published."""

import json
import re

import pytest
from nbformat.v4 import new_markdown_cell
from support.environments import publishable_copy
from support.folders import snapshot
from support.neurons import LESSONS
from support.small_course import PNG, add_notebook, cells_of

from grader.cli import parser
from grader.course.sources import load
from grader.errors import CourseError
from grader.gradebook.connection import open_gradebook
from grader.hashes import hash_files
from grader.publishing.choice import Choice
from grader.publishing.folder import MANIFEST
from grader.publishing.publish import publish

pytestmark = pytest.mark.usefixtures("without_sphinx")


def published(course, folder, options=""):
    """Publish as the command line would. Returns every file's name and content as one text."""
    arguments = vars(parser().parse_args(["publish", str(folder), "--repo=a/b", *options.split()]))
    arguments.pop("command")(course, **arguments)
    everything = snapshot(folder)
    del everything["update.py"]
    return "\n".join(f"{name}\n{content.decode()}" for name, content in everything.items())


def secrets_in(text):
    return set(re.findall(r"(?:alpha|beta)(?:solved|hidden|modelled|guided|card)", text))


def test_only_is_remembered_until_it_is_changed(small, folder, capsys):
    first = published(small, folder, "--only source/week1/")
    assert "alphaterm" in first and "helpers/alpha_plots.py" in first and "shared.py" in first
    assert "beta" not in first and "week2" not in first
    assert published(small, folder) == first
    assert "helpers/beta_parts.py" in published(small, folder, "--only week1 week2")
    assert "alpha" not in published(small, folder, "--only week2")
    assert "Withdrawn, though git's history keeps them: week1" in capsys.readouterr().out
    assert not (folder / "week1").exists()
    assert "week1/alpha.ipynb" in published(small, folder, "--all")


def test_side_files_in_helpers_go_out_with_their_assignment_only(small, folder):
    for week in ("week1", "week2"):
        (side := small.root / "helpers/exercises" / week).mkdir()
        (side / "data.csv").write_text("1,2")
    text = published(small, folder, "--only week1")
    assert "helpers/exercises/week1/data.csv" in text and "week2" not in text


def test_a_figure_is_withheld_if_it_is_made_from_a_variable_that_is_an_answer(small, folder):
    assert PNG in published(small, folder, "--only week1")
    cells = cells_of("alpha")
    cells[5].source = "### BEGIN SOLUTION\nalpha = 'the second of the choices'\n### END SOLUTION"
    add_notebook(small, "week1", "alpha", cells)
    assert PNG not in published(small, folder)


def test_solutions_add_up_and_never_bring_a_hidden_test_or_guide(small, folder):
    assert secrets_in(published(small, folder)) == set()
    one = published(small, folder, "--solutions week1")
    assert secrets_in(one) == {"alphasolved", "alphamodelled"}
    assert published(small, folder) == one
    both = secrets_in(published(small, folder, "--solutions week2"))
    assert both == {"alphasolved", "alphamodelled", "betasolved", "betamodelled"}
    assert secrets_in(published(small, folder, "--only week2")) == {"betasolved", "betamodelled"}
    assert secrets_in(published(small, folder, "--no-solutions")) == set()


@pytest.mark.parametrize(
    "written",
    [
        "The reason. Give a mark for alphaguided.",
        "**Model answer.** It is so.\n\n- **2 points:** You said alphaguided.",
        "**Model answer.** It is so.\n\n#### Rubric\nAccept alphaguided.",
        "Marking guide: alphaguided.\n\n**Model answer.** It is so.",
        "Model answer: so.\n=== BEGIN MARK SCHEME ===\nalphaguided\n=== END MARK SCHEME ===",
    ],
)
def test_a_guide_stays_in_however_it_is_written(written, small, folder):
    cells = cells_of("alpha")
    cells[-1].source = f"### BEGIN SOLUTION\n{written}\n### END SOLUTION"
    add_notebook(small, "week1", "alpha", cells)
    assert secrets_in(published(small, folder, "--solutions week1")) == {"alphasolved"}


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ("--only week9", "no assignment 'week9'"),
        ("--solutions week9", "no assignment 'week9'"),
        ("--only week1 --solutions week2", "week2 is not published"),
    ],
)
def test_a_wrong_name_is_refused(options, message, small, folder):
    with pytest.raises(CourseError, match=message):
        published(small, folder, options)
    assert not folder.exists()


def test_solutions_wait_for_the_last_deadline(small, folder):
    changes = {
        "2999": "UPDATE assignment SET duedate = '2999-03-01 12:00:00'",
        "2120": "UPDATE assignment SET duedate = '2020-03-01 12:00:00';"
        "INSERT INTO course_extension VALUES ('week1', 'ill', '2070-01-01')",
        "2500": "DELETE FROM course_extension; INSERT INTO course_enrolment"
        " (assignment, student, deadline) VALUES ('week1', 'ill', '2500-03-01 12:00:00')",
    }
    for year, change in changes.items():
        with open_gradebook(small, load(small, "week1")) as db:
            db.executescript(change)
        with pytest.raises(CourseError, match=f"handed in until {year}"):
            published(small, folder, "--solutions week1")
    assert not folder.exists()
    with open_gradebook(small, load(small, "week1")) as db:
        db.executescript("DELETE FROM course_enrolment")
    assert "alphasolved" in published(small, folder, "--solutions week1")


def test_an_unpublished_answer_is_refused_too(small, folder):
    quoted = new_markdown_cell("betasolved = number * 2\nreturn betasolved", id="quoted")
    add_notebook(small, "week1", "alpha", [*cells_of("alpha"), quoted])
    with pytest.raises(CourseError, match="holds the solution of beta"):
        published(small, folder, "--only week1 --solutions week1")


def test_drafts_hold_nothing_up(tmp_path, folder):
    course = publishable_copy(tmp_path / "course")
    name = LESSONS[-1]
    (book,) = load(course, name).notebooks
    for draft, content in {"03-broken": b'{"cells": [', "04-copy": book.path.read_bytes()}.items():
        (course.folder("source") / draft).mkdir()
        (course.folder("source") / draft / "draft.ipynb").write_bytes(content)
    said = publish(course, folder, Choice("a/b", [name], solutions=[name]))
    assert LESSONS[0] in said.partition("Not published:")[2]
    assert [path.stem for path in folder.glob("helpers/exercises/*")] == [book.name]
    assert not list(folder.glob("helpers/plots/perceptron*"))


def test_a_folder_from_the_first_release_is_brought_up_to_date(small, folder):
    names = ["README.md", "week1/alpha.ipynb", "week2/beta.ipynb", "helpers/exercises/beta.json"]
    for name in names:
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text("as 1.0.0 wrote it")
    hashes = {name: hash_files([folder / name]) for name in names}
    (folder / MANIFEST).write_text(json.dumps({"repo": "old/address", "hashes": hashes}))
    assert "old/address" in publish(small, folder, Choice())
    assert not [name for name in names if b"1.0.0 wrote" in (folder / name).read_bytes()]
    assert "docs/index.md" in snapshot(folder)
