"""`course publish`: what it writes, what it refuses, and corrections in mid-term."""

import ast
import json
import re
import shutil
import tomllib
from importlib import metadata

import pytest
import yaml
from nbgrader.api import Gradebook
from packaging.requirements import Requirement
from support.environments import publishable_copy
from support.folders import edit, snapshot
from support.neurons import LESSONS
from support.tutor import ROOT, hand_in, records_of, run

from grader.authoring.samples import filled_in, right_answers
from grader.course.settings import Course
from grader.course.sources import load, select
from grader.errors import CourseError
from grader.publishing import update as students_update
from grader.publishing.choice import Choice
from grader.publishing.folder import MANIFEST, Manifest, update
from grader.publishing.publish import publish

REPO = "example-school/ml-students"
NAME = "02-three-neurons"
pytestmark = pytest.mark.usefixtures("without_sphinx")


@pytest.fixture
def course(tmp_path):
    return publishable_copy(tmp_path / "course")


@pytest.fixture(scope="module")
def published(published_folder):
    return snapshot(published_folder)


def test_it_holds_the_notebooks_and_helpers_and_nothing_of_the_tutors(published):
    tops = {name.split("/")[0] for name in published} - set(Course.at(ROOT).assignments)
    expected = {"helpers", "README.md", "pyproject.toml", "environment.yml", ".gitignore", MANIFEST}
    assert tops == expected | {"docs", "update.py"}
    assert "helpers/checks/cards.html.jinja" in published
    assert not [name for name in published if name.endswith(".pyc")]


def test_every_badge_and_install_cell_has_the_address(published):
    for book in select(Course.at(ROOT), LESSONS):
        name = f"{book.path.parent.name}/{book.path.name}"
        badge = f"(https://colab.research.google.com/github/{REPO}/blob/main/{name})"
        title, install, *_ = (
            "".join(one["source"]) for one in json.loads(published[name])["cells"]
        )
        assert badge in title and badge in published["README.md"].decode()
        assert f'"https://github.com/{REPO}"' in install
    assert not [name for name, content in published.items() if b"YOUR_REPO" in content]


def test_students_get_the_packages_that_they_import_with_the_courses_bounds(published):
    ours = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]["dependencies"]
    theirs = tomllib.loads(published["pyproject.toml"].decode())["project"]["dependencies"]
    sources = [content.decode() for name, content in published.items() if name.endswith(".py")]
    cells = (cell for book in select(Course.at(ROOT), LESSONS) for cell in book.cells)
    sources += [cell.released for cell in cells if cell.kind == "code"]
    modules = {
        (node.module if isinstance(node, ast.ImportFrom) else node.names[0].name).split(".")[0]
        for source in sources
        for node in ast.walk(ast.parse(re.sub(r"(?m)^%.*", "", source)))
        if isinstance(node, ast.Import | ast.ImportFrom)
    }
    providers = metadata.packages_distributions()
    imported = {name.lower() for module in modules for name in providers.get(module, [])}
    # torchvision shows its download with tqdm, and students reach for what Colab has.
    needed = imported | {"jupyter", "tqdm", "pandas", "seaborn"}
    assert theirs == [one for one in ours if Requirement(one).name in needed]

    conda = yaml.safe_load(published["environment.yml"])["dependencies"]
    our_conda = yaml.safe_load((ROOT / "environment.yml").read_text())["dependencies"]
    assert not [one for one in conda if one not in our_conda]
    assert len(conda) == len(theirs) + len(["python", "pip", "helpers"])


def test_the_address_is_remembered_and_can_be_changed(small, folder):
    with pytest.raises(CourseError, match="--repo OWNER/REPO"):
        publish(small, folder, Choice())
    assert REPO in publish(small, folder, Choice(REPO))
    assert "up to date" in publish(small, folder, Choice())
    publish(small, folder, Choice("example-school/next.year"))
    assert not [name for name, content in snapshot(folder).items() if REPO.encode() in content]


@pytest.mark.parametrize(
    "repo",
    ["", "owner", "a/b/c", "a/..", "a/b.git", 'a/b"', "a/b\n", "-a/b", "YOUR_ORG/YOUR_REPO"]
    + ["a/YOUR_ORG", "https://github.com/a/b"],
)
def test_a_bad_address_is_refused(repo, folder):
    with pytest.raises(CourseError, match="OWNER/REPO"):
        publish(Course.at(ROOT), folder, Choice(repo))
    assert not folder.exists()


@pytest.mark.parametrize("where", ["course", "course/release", "course/new", ".", "link"])
def test_a_folder_that_overlaps_the_course_is_refused(where, course, tmp_path):
    (tmp_path / "link").symlink_to(course.root)
    with pytest.raises(CourseError, match="overlaps the course"):
        publish(course, tmp_path / where, Choice(REPO))


def test_a_stale_build_is_refused(course, folder):
    edit(course.folder("source") / NAME / "three_neurons.ipynb", "soft switch", "gentle switch")
    with pytest.raises(CourseError, match=r"(?s)course build.*three_neurons"):
        publish(course, folder, Choice(REPO))
    assert not folder.exists()


@pytest.mark.parametrize("name", ["helpers/data/notes.ipynb", "docs/students.md"])
def test_an_answer_in_any_file_is_refused(name, course, folder):
    shutil.copy(course.root / "solutions" / NAME / "three_neurons.ipynb", course.root / name)
    with pytest.raises(CourseError, match="holds the solution of sigmoid-activation"):
        publish(course, folder, Choice(REPO))
    assert not folder.exists()


def test_it_replaces_and_removes_its_own_files_only(folder):
    update(folder, Manifest(REPO), {"kept": b"1\n", "changed": b"1\n", "sub/dropped": b"1\n"})
    (folder / "sub" / "slides.pdf").write_bytes(b"the tutor's")
    (folder / "changed").write_bytes(b"1\r\n")  # as git checks it out on Windows
    assert update(folder, Manifest(REPO), {"kept": b"1\n", "changed": b"2\n"}) == [
        "changed",
        "sub/dropped",
    ]
    left = snapshot(folder)
    del left[MANIFEST]
    assert left == {"kept": b"1\n", "changed": b"2\n", "sub/slides.pdf": b"the tutor's"}


@pytest.mark.parametrize(
    ("name", "link", "message"),
    [
        ("new", None, "new was not written by"),
        ("changed", None, "changed was edited since"),
        ("dropped", None, "dropped was edited since"),
        ("sub", None, "sub is in the way"),
        ("new/inside", None, "new is in the way"),
        (MANIFEST, None, "is damaged"),
        ("new", "outside/missing", "new is a link"),
        ("sub", "outside", "sub is a link"),
        (".new.partial", "outside/file", "partial is a link"),
    ],
)
def test_nothing_is_written_if_one_file_is_in_the_way(name, link, message, folder, tmp_path):
    update(folder, Manifest(REPO), {"first": b"1", "changed": b"1", "dropped": b"1"})
    (tmp_path / "outside").mkdir()
    (tmp_path / "outside" / "file").write_text("the tutor's")
    path = folder / name
    path.parent.mkdir(exist_ok=True)
    path.symlink_to(tmp_path / link) if link else path.write_text("the tutor's")
    before = snapshot(tmp_path)
    with pytest.raises(CourseError, match=message):
        update(folder, Manifest(REPO), dict.fromkeys(["first", "changed", "new", "sub/file"], b"2"))
    assert snapshot(tmp_path) == before


@pytest.mark.parametrize("name", ["../other/file", "{other}/file", ".git/file"])
def test_a_forged_manifest_deletes_nothing(name, folder, tmp_path):
    other = tmp_path / "other"
    for place in (other, folder / ".git"):
        update(place, Manifest(REPO), {"file": b"precious"})
    forged = (other / MANIFEST).read_text().replace('"file"', json.dumps(name.format(other=other)))
    (folder / MANIFEST).write_text(forged)
    before = snapshot(tmp_path)
    with pytest.raises(CourseError, match="cannot have written"):
        update(folder, Manifest(REPO), {})
    assert snapshot(tmp_path) == before


def test_an_interrupted_run_can_be_repeated(folder):
    update(folder, Manifest(REPO), {"a": b"1", "b": b"1"})
    (folder / "a").write_bytes(b"2")
    assert update(folder, Manifest(REPO), {"a": b"2", "b": b"2"}) == ["b"]


def test_a_correction_in_mid_term_keeps_every_mark(course, folder, monkeypatch):
    (book,) = load(course, NAME).notebooks
    written = next(one for one in book.exercises if one.written)
    publish(course, folder, Choice(REPO))
    before = (folder / NAME / book.path.name).read_bytes()
    earlier = {"work.ipynb": filled_in(course, book, right_answers(book))}
    hand_in(course, "early", NAME, earlier)
    run(course, "course", "grade", NAME)
    with Gradebook(f"sqlite:///{course.database}") as gradebook:
        gradebook.find_grade(written.key, book.name, NAME, "early").manual_score = 3.5
        gradebook.find_comment(written.key, book.name, NAME, "early").manual_comment = "Nearly."
        gradebook.db.commit()

    edit(book.path, "a soft switch", "a gentle switch")
    edit(book.path, "helpers.start()", "helpers.start()  # shortens some errors")
    edit(book.path, "x is a number or a NumPy array.", "x is a number or an array.")
    edit(book.path, "A value is wrong on other inputs.", "A value is wrong on further inputs.")
    run(course, "course", "build")
    publish(course, folder, Choice())
    assert "a gentle switch" in (folder / NAME / book.path.name).read_text(encoding="utf-8")
    hand_in(course, "slow", NAME, earlier)
    versions = {"old": before, "new": (folder / NAME / book.path.name).read_bytes()}
    monkeypatch.setattr(students_update, "read", versions.get)
    merged, notes = students_update.merge_notebook(earlier["work.ipynb"], list(versions), "new")
    assert notes == 1
    hand_in(course, "updated", NAME, {"work.ipynb": merged})
    hand_in(course, "fresh", NAME, {"work.ipynb": filled_in(course, book, right_answers(book))})
    assert "Graded 4" in run(course, "course", "grade", NAME)

    full, everyone = sum(one.points for one in book.coded), records_of(course, NAME)
    earned = {student: record.earned for student, record in everyone.items()}
    assert earned == {"early": full + 3.5, "slow": full, "updated": full, "fresh": full}
    assert list(everyone["early"].comments.values()) == ["Nearly."]
    assert not any(record.reasons for record in everyone.values())


def test_graded_cells_cannot_change_once_there_are_submissions(course, folder):
    (book,) = load(course, NAME).notebooks
    hand_in(course, "early", NAME, {"work.ipynb": filled_in(course, book, {})})
    edit(book.path, '"grade_id": "why-activation"', '"grade_id": "why-sigmoid"')
    with pytest.raises(CourseError, match="has submissions.*why-sigmoid was added"):
        publish(course, folder, Choice(REPO))
    assert not folder.exists()
