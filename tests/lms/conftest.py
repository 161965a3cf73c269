import shutil

import pytest
from support.term import Term, make_course


@pytest.fixture(scope="session")
def tiny_course(tmp_path_factory):
    """Made once, as its gradebook takes a second."""
    root = tmp_path_factory.mktemp("tiny")
    make_course(root)
    return root


@pytest.fixture
def term(tiny_course, tmp_path):
    return Term(shutil.copytree(tiny_course, tmp_path / "tiny"))
