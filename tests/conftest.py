from functools import cache

import pytest
from support.tutor import ROOT

from grader.authoring.examples import lesson_names
from grader.course.scratch import scratch_copy
from grader.course.settings import Course
from grader.course.sources import select


@pytest.fixture(scope="session")
def lesson():
    """The names that a worked notebook defines, given the notebook's name."""
    return cache(lambda name: lesson_names(select(Course.at(ROOT), [name])[0]))


@pytest.fixture
def course(tmp_path):
    """A copy of this course that has no submissions and no gradebook."""
    return scratch_copy(Course.at(ROOT), tmp_path / "course")
