"""A student's path on Colab, in imitation: its package versions, an empty folder, no nbgrader."""

import json
import os

import nbformat
import pytest
from jupyter_client import AsyncKernelManager
from jupyter_client.kernelspec import KernelSpec
from nbclient import NotebookClient
from support.environments import (
    REQUIREMENTS,
    colab_python,
    commit_everything,
    layered,
    pip,
    publishable_copy,
    site_packages,
)
from support.full_marks import assert_full_marks
from support.neurons import LESSONS
from support.tutor import ROOT

from grader.authoring.samples import filled_in, right_answers
from grader.course.known_answers import known_answers
from grader.course.settings import Course
from grader.course.sources import load, select
from grader.publishing.choice import Choice
from grader.publishing.publish import publish

REPO = "example-school/ml-students"
WIDGET = "application/vnd.jupyter.widget-view+json"
COLABS_HANDLER = """
get_ipython().set_custom_exc((ImportError,), lambda *_, **__: print("Colab's advice"))
"""
ANOTHER_PACKAGE = """
import importlib, pathlib, sysconfig

package = pathlib.Path(sysconfig.get_path("purelib"), "helpers")
package.mkdir()
pathlib.Path("helpers.py").rename(package / "__init__.py")
importlib.invalidate_caches()
import helpers
"""
MOVE_SLIDERS = """
import ipywidgets

boxes = [one for one in ipywidgets.Widget.widgets.values() if isinstance(one, ipywidgets.VBox)]
for *sliders, picture in (box.children for box in boxes):
    before = picture.value
    sliders[0].value = sliders[0].min if sliders[0].value > sliders[0].min else sliders[0].max
    assert picture.value.startswith("<img") and picture.value != before, picture.value[:200]
print(len(boxes))
"""


@pytest.fixture(scope="module")
def published(tmp_path_factory):
    """The course with the published notebooks as its release, and git's way to their repository."""
    folder = tmp_path_factory.mktemp("published")
    course = publishable_copy(folder / "course")
    publish(course, folder / "students", Choice(REPO))
    git = {
        "GIT_ALLOW_PROTOCOL": "file",  # so a wrong address fails without reaching GitHub
        "GIT_CONFIG_COUNT": "1",
        "GIT_CONFIG_KEY_0": f"url.{commit_everything(folder / 'students')}.insteadOf",
        "GIT_CONFIG_VALUE_0": f"https://github.com/{REPO}",
    }
    as_published = Course.at(course.root)
    as_published.config.CourseDirectory.release_directory = str(folder / "students")
    return as_published, git


def on_colab(document, folder, git, allow_errors=False):
    """Run a notebook in a new runtime. Returns it, and what it added to the environment."""
    python = layered(colab_python(), folder / "runtime")
    (folder / "content").mkdir()
    manager = AsyncKernelManager()
    command = [str(python), "-m", "ipykernel_launcher", "-f", "{connection_file}"]
    manager._kernel_spec = KernelSpec(argv=command, language="python")
    notebook = nbformat.reads(json.dumps(document), as_version=4)
    client = NotebookClient(notebook, km=manager, timeout=300, allow_errors=allow_errors)
    settings = {"PYTHONPATH": "", "COURSE_OFFLINE": "1", "PLOTLY_RENDERER": "colab"}
    settings["IPYTHONDIR"] = str(folder / "ipython")
    client.execute(cwd=folder / "content", env=os.environ | git | settings, cleanup_kc=True)
    added = {path.name.split("-")[0] for path in site_packages(python).iterdir()}
    return notebook, added - {"below.pth"}


def saved_by_colab(notebook):
    badge = '<a href="https://colab.research.google.com/" target="_parent">Open In Colab</a>'
    cells = [{"cell_type": "markdown", "id": "view-in-github", "metadata": {}, "source": badge}]
    cells += json.loads(json.dumps(notebook.cells))
    for cell in cells:
        cell["metadata"]["id"] = cell.pop("id")
        cell["source"] = "\n".join(map(str.rstrip, cell["source"].splitlines())).splitlines(True)
    widgets = {kind: all["state"] for kind, all in notebook.metadata.get("widgets", {}).items()}
    metadata = notebook.metadata | {"colab": {"provenance": []}, "widgets": widgets}
    return {"nbformat": 4, "nbformat_minor": 0, "metadata": metadata, "cells": cells}


def code(source):
    return dict(nbformat.v4.new_code_cell(source))


def test_the_imitation_has_colabs_versions_and_none_of_the_course():
    installed = set(pip(colab_python(), "list", "--format=freeze").lower().splitlines())
    pins = {line for line in REQUIREMENTS.read_text().splitlines() if "==" in line}
    assert pins and pins <= installed
    assert not [line for line in installed if line.startswith(("nbgrader", "ml-course"))]


@pytest.mark.parametrize("name", LESSONS)
def test_each_notebook_installs_runs_and_gets_full_marks(name, published, course, tmp_path):
    source, git = published
    assignment, saved = load(source, name), {}
    for number, book in enumerate(assignment.notebooks):
        document = filled_in(source, book, right_answers(book))
        document["cells"].append(code(MOVE_SLIDERS))
        notebook, added = on_colab(document, tmp_path / book.name, git)
        moved = int(notebook.cells.pop().outputs[0].text)
        outputs = [output for cell in notebook.cells for output in cell.get("outputs", [])]
        shown = [output.data for output in outputs if "data" in output]
        assert added == {"helpers", "ml_course_helpers"}
        assert moved == sum(WIDGET in data for data in shown) > 0
        assert not [output.text for output in outputs if output.get("name") == "stderr"]
        cards = [data["text/plain"] for data in shown if data.get("text/plain", " ")[0] in "○✗✓"]
        assert cards and all(card.startswith("✓") for card in cards)
        assert f"{len(book.coded)} of {len(book.coded)} coded" in shown[-1]["text/html"]
        animations = sum("animate_training(" in cell.source for cell in book.cells)
        assert sum("Plotly.addFrames" in data.get("text/html", "") for data in shown) == animations
        saved[f"Copy of my work ({number}).ipynb"] = saved_by_colab(notebook)

    assert_full_marks(course, name, saved)


def test_cards_hints_and_short_messages_work_in_the_old_ipython(published, tmp_path):
    source, git = published
    (book,) = select(source, ["three_neurons"])
    known = known_answers(source, book.path, "sigmoid-activation")
    wrong = known["wrong"][0]
    cells = {cell["id"]: cell for cell in filled_in(source, book, {})["cells"]}
    check = cells["sigmoid-activation-test"]["source"]
    start = [cells[name] for name in ("install", "setup", "sigmoid-activation")]
    start.insert(0, code(COLABS_HANDLER))
    steps = [check, "curve = plot_activation(sigmoid)", "curve", "misspelt", "import absent"]
    steps += [wrong["code"], check, 'helpers.hint("sigmoid-activation")']
    document = nbformat.v4.new_notebook() | {"cells": [*start, *map(code, steps)]}

    notebook, _ = on_colab(document, tmp_path, git, allow_errors=True)

    outputs = (cell.outputs for cell in notebook.cells[4:])
    blank, needs, later, typo, missing, _, card, hint = outputs
    assert blank[0].data["text/plain"].startswith("○ Exercise 1")
    line = "○ This cell needs Exercise 1, The sigmoid. Finish that first."
    assert [one.data["text/plain"] for one in needs + later] == [line, line]
    assert missing[0].text == "Colab's advice\n"
    assert typo[0].ename == "NameError" and len(typo[0].traceback) > 1
    assert wrong["message"] in card[0].data["text/html"]
    assert "<summary" in card[0].data["text/html"]
    assert hint[0].text == f"Hint 1 of 2: {known['hints'][0]}\n"


def test_an_unpublished_notebook_says_that_the_address_is_missing(published, tmp_path):
    course = Course.at(ROOT)
    cells = [
        cell for book in select(course, LESSONS) for cell in filled_in(course, book, {})["cells"]
    ]
    installs = [code(cell["source"]) for cell in cells if cell["id"] == "install"]
    document = nbformat.v4.new_notebook() | {"cells": installs}

    notebook, added = on_colab(document, tmp_path, published[1], allow_errors=True)

    assert len(installs) == len(select(course, LESSONS)) and not added
    assert all("address is not set" in cell.outputs[0].evalue for cell in notebook.cells)


def test_another_module_called_helpers_is_not_taken_for_the_courses(published, tmp_path):
    source, git = published
    (book,) = select(source, ["three_neurons"])
    cells = {cell["id"]: cell for cell in filled_in(source, book, {})["cells"]}
    steps = ["open('helpers.py', 'w').close(); import helpers", cells["install"]["source"]]
    steps += [ANOTHER_PACKAGE, cells["install"]["source"], cells["setup"]["source"]]
    document = nbformat.v4.new_notebook() | {"cells": list(map(code, steps))}

    notebook, added = on_colab(document, tmp_path, git, allow_errors=True)

    planted, (refused,), *after_moving = (cell.outputs for cell in notebook.cells)
    assert "helpers.py hides the course's helpers. Rename it" in refused.evalue
    assert not planted and after_moving == [[], [], []]
    assert "ml_course_helpers" in added
