import shutil

import pytest
from support.small_course import small_course
from support.tutor import ROOT

from grader.course.settings import Course
from grader.publishing.choice import Choice
from grader.publishing.publish import publish


@pytest.fixture
def folder(tmp_path):
    return tmp_path / "students"


@pytest.fixture(scope="session")
def published_folder(tmp_path_factory):
    """This course, published whole."""
    folder = tmp_path_factory.mktemp("pages") / "ml-students"
    assert "On the website" not in publish(
        Course.at(ROOT), folder, Choice("example-school/ml-students")
    )
    return folder


@pytest.fixture(scope="session")
def small_original(tmp_path_factory):
    return small_course(tmp_path_factory.mktemp("small"))


@pytest.fixture
def small(small_original, tmp_path, monkeypatch):
    """The small course. Its worked run is written out, so it counts as built."""
    monkeypatch.setattr("grader.publishing.publish.stale", lambda course, names: [])
    return Course.at(shutil.copytree(small_original.root, tmp_path / "small"))


@pytest.fixture
def without_sphinx(monkeypatch):
    """The website's sources stand in for it."""
    monkeypatch.setattr("grader.publishing.publish.render", lambda pages, attached: (pages, ""))
