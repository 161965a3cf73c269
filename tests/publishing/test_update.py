"""A student's `python update.py`, against real git repositories."""

import json
import random
import subprocess
import sys

import nbformat
import pytest
from nbformat.v4 import new_code_cell, new_markdown_cell, new_output
from support.environments import call
from support.folders import snapshot
from support.small_course import add_notebook, cells_of

from grader.publishing import update as script
from grader.publishing.choice import Choice
from grader.publishing.publish import publish

pytestmark = pytest.mark.usefixtures("without_sphinx")
BOOK = "week1/alpha.ipynb"
MINE = 'def alpha(number):\n    """Double it."""\n    return number + number  # é'


def git(folder, *arguments):
    me = ["-c", "user.name=Test", "-c", "user.email=test@example.invalid", "-c", "commit.gpgsign=0"]
    return subprocess.run(["git", "-C", folder, *me, *arguments], capture_output=True, text=True)


def push(folder):
    for arguments in (["init", "-b", "main"], ["add", "--all"], ["commit", "-m", "Publish"]):
        assert git(folder, *arguments).returncode == 0


@pytest.fixture
def clone(small, folder, tmp_path):
    """A student's clone of week 1, in which they have typed, run a cell and added one."""
    publish(small, folder, Choice("a/b", ["week1"]))
    push(folder)
    git(tmp_path, "clone", folder, "clone")
    notebook = nbformat.read(path := tmp_path / "clone" / BOOK, 4)
    notebook.cells[5].source, notebook.cells[-1].source = MINE, "My reason."
    notebook.cells[3].outputs = [new_output("stream", text="42")]
    notebook.cells.insert(6, new_code_cell("alpha(2)", id="own"))
    nbformat.write(notebook, path)
    return tmp_path / "clone"


def correct(course, folder, place, old, new, **choice):
    cells = nbformat.read(course.folder("source") / BOOK, 4).cells
    cells[place].source = cells[place].source.replace(old, new)
    add_notebook(course, "week1", "alpha", cells)
    publish(course, folder, Choice(**choice))
    push(folder)


def update(clone):
    return call(sys.executable, "-I", "-S", clone / "update.py")


def sources(clone):
    document = json.loads((clone / BOOK).read_bytes())
    assert nbformat.validator.isvalid(document)
    return ["".join(cell["source"]) for cell in document["cells"]]


def assert_corrected(clone):
    """The work is whole, and the correction to the answer's cell stands above it, once."""
    cells = sources(clone)
    place = cells.index(MINE)
    assert cells[place + 1] == "alpha(2)" and cells[-1] == "My reason."
    assert '+     """Double a whole number."""' in cells[place - 1]
    assert sum("has corrected" in cell for cell in cells) == 1


def test_two_corrections_and_a_new_assignment_lose_nothing(small, folder, clone):
    (clone / "notes.txt").write_text("mine")
    before = (clone / BOOK).read_bytes()
    assert update(clone) == "Up to date." and (clone / BOOK).read_bytes() == before
    correct(small, folder, 4, "It was even.", "It was 42.")
    assert "with your work kept" in update(clone)
    assert MINE in sources(clone) and sources(clone)[4].startswith("It was 42.")
    assert [path.read_bytes() for path in clone.glob(f".before-update/*/{BOOK}")] == [before]

    correct(small, folder, 5, "Double it.", "Double a whole number.", everything=True)
    said = update(clone)
    assert "week2/beta.ipynb: new" in said and "You had changed 1 of" in said
    assert_corrected(clone)
    assert nbformat.read(clone / BOOK, 4).cells[3].outputs[0].text == "42"
    assert git(clone, "status", "--short").stdout == f" M {BOOK}\n?? notes.txt\n"
    assert update(clone) == "Up to date."


@pytest.mark.parametrize(
    "habit",
    [
        [["commit", "-am", "Mine"]],
        [["add", "--all"], ["pull"]],
        [["commit", "-am", "Mine"], ["pull", "--no-rebase"]],
        [["stash"], ["pull"], ["stash", "pop"]],
    ],
    ids=["commits", "is refused a pull", "has a conflict", "has a conflict from the stash"],
)
def test_it_follows_whatever_git_advised(habit, small, folder, clone):
    correct(small, folder, 5, "Double it.", "Double a whole number.")
    for arguments in habit:
        git(clone, *arguments)
    assert (b"<<<<<<<" in (clone / BOOK).read_bytes()) == (len(habit[-1]) == 2)
    update(clone)
    assert_corrected(clone)
    assert update(clone) == "Up to date."


def test_a_clone_from_before_the_script_can_fetch_it(small, folder, clone):
    git(folder, "rm", "update.py")
    push(folder)
    git(clone, "pull")
    assert not (clone / "update.py").exists()
    correct(small, folder, 5, "Double it.", "Double a whole number.")
    git(clone, "fetch")
    git(clone, "checkout", "origin/main", "--", "update.py")
    update(clone)
    assert_corrected(clone)


def test_an_editor_that_saves_the_old_notebook_again_is_put_right(small, folder, clone):
    still_open = (clone / BOOK).read_bytes()
    correct(small, folder, 5, "Double it.", "Double a whole number.")
    update(clone)
    (clone / BOOK).write_bytes(still_open)
    update(clone)
    assert_corrected(clone)


def test_a_notebook_that_lost_its_ids_and_line_ends_is_merged(small, folder, clone):
    document = json.loads((clone / BOOK).read_bytes()) | {"nbformat_minor": 0}
    for cell in document["cells"]:
        del cell["id"]
    (clone / BOOK).write_text(json.dumps(document, indent=2), "utf-8-sig", newline="\r\n")
    correct(small, folder, 5, "Double it.", "Double a whole number.")
    update(clone)
    assert_corrected(clone)
    assert len(sources(clone)) == len(cells_of("alpha")) + 2


def test_files_that_cannot_be_merged_are_left_with_the_courses_beside_them(small, folder, clone):
    (clone / "week2").mkdir()
    theirs = {
        "week2/beta.ipynb": b'{"cells": [], "metadata": {}}',
        BOOK: b"{ cut",
        "README.md": b"!",
    }
    for name, content in theirs.items():
        (clone / name).write_bytes(content)
    correct(small, folder, 4, "even", "42", everything=True)
    assert update(clone).count("left as you have it") == 3
    assert theirs.items() < snapshot(clone).items()
    assert next(clone.glob("week1/alpha-course-*")).read_bytes() == (folder / BOOK).read_bytes()


def test_work_on_a_withdrawn_assignment_stays(small, folder, clone):
    publish(small, folder, Choice(only=["week2"]))
    push(folder)
    update(clone)
    assert MINE in sources(clone) and not (clone / "helpers/exercises/alpha.json").exists()


def test_with_no_connection_nothing_changes(folder, clone):
    folder.rename(folder.with_name("gone"))
    before = (clone / BOOK).read_bytes()
    with pytest.raises(AssertionError, match="your work is safe"):
        update(clone)
    assert (clone / BOOK).read_bytes() == before


def shuffled_about(cells, chance, who):
    """The cells after some edits, insertions, removals and moves."""
    cells = [nbformat.from_dict(cell) for cell in json.loads(json.dumps(cells))]
    for step in range(chance.randint(1, 5)):
        place, text = chance.randrange(len(cells)), f"{who} {step}"
        action = chance.choice(["edit", "edit", "add", "remove", "move"])
        if action == "edit":
            cells[place].source += f"\n{text}"
        elif action == "add":
            cells.insert(place, new_markdown_cell(text, id=f"{who}-{step}"))
        elif action == "move":
            cells.insert(chance.randrange(len(cells)), cells.pop(place))
        else:
            del cells[place]
    return cells


def test_any_two_sets_of_changes_merge_to_a_valid_notebook_with_both(monkeypatch):
    chance, old = random.Random(0), nbformat.v4.new_notebook(cells=cells_of("alpha"))
    for _ in range(300):
        mine, new = (
            old | {"cells": shuffled_about(old.cells, chance, who)} for who in ("ME", "US")
        )
        monkeypatch.setattr(script, "read", {"old": json.dumps(old), "new": json.dumps(new)}.get)
        merged, _ = script.merge_notebook(mine, ["old", "new"], "new")
        assert nbformat.validator.isvalid(merged)
        texts = [cell["source"] for cell in merged["cells"]]
        assert all(cell.source in texts for cell in mine["cells"] if "ME" in cell.source)
        lines = [line for cell in new["cells"] for line in cell.source.split("\n") if "US " in line]
        assert all(line in "\n".join(texts) for line in lines)
