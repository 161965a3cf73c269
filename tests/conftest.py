import os
from functools import cache
from pathlib import Path

import pytest

from grader.assignment import select
from grader.authoring.examples import lesson_names
from grader.course import Course

os.environ["COURSE_OFFLINE"] = "1"
ROOT = Path(__file__).parent.parent


@pytest.fixture(scope="session")
def lesson():
    """The names that a worked notebook defines, given the notebook's name."""
    return cache(lambda name: lesson_names(select(Course.at(ROOT), [name])[0]))
