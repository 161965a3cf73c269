"""A student at work in real JupyterLab."""

import shutil

import pytest
from selenium.webdriver import ActionChains, Keys
from support.browser import chromium, find, find_all, jupyter, until
from support.tutor import ROOT

from grader.course.known_answers import known_answers
from grader.course.settings import Course
from grader.course.sources import select

COURSE = Course.at(ROOT)


class Lab:
    """An open notebook, whose cells are known by their ids."""

    def __init__(self, browser, url):
        self.browser = browser
        browser.get(url)
        panel = "window.jupyterapp?.shell.currentWidget"
        self.cells = f"{panel}.content.widgets"
        idle = f"return {panel}?.sessionContext?.kernelDisplayStatus == 'idle'"
        until(lambda: browser.execute_script(idle) and not find_all(browser, "#jupyterlab-splash"))

    def cell(self, name):
        script = f"""const node = {self.cells}.find(cell => cell.model.id == arguments[0]).node;
            node.scrollIntoView({{block: "center"}});
            return node"""
        return self.browser.execute_script(script, name)

    def run(self, name, *keys):
        """Click into a cell, type at its end, and run it. Returns its output area."""
        cell = self.cell(name)
        prompt = find(cell, ".jp-InputPrompt")
        before, editor = prompt.text, find(cell, ".cm-content")
        editor.click()
        editor.send_keys(Keys.CONTROL, Keys.END, Keys.NULL, *keys, Keys.CONTROL, Keys.ENTER)
        until(lambda: prompt.text not in (before, "[*]:", "[ ]:"))
        return find(cell, ".jp-OutputArea")

    def answer(self, name, line):
        """Type over the last line of a cell."""
        return self.run(name, Keys.SHIFT, Keys.HOME, Keys.NULL, line)


@pytest.fixture(scope="module")
def lab(tmp_path_factory):
    home = tmp_path_factory.mktemp("home")
    notebooks = shutil.copytree(COURSE.folder("release"), home / "notebooks")
    with chromium() as browser, jupyter(browser, notebooks, home) as address:
        yield Lab(browser, f"{address}/lab/tree/02-three-neurons/three_neurons.ipynb")


def test_from_a_wrong_answer_through_a_hint_to_a_moving_plot(lab):
    (book,) = select(COURSE, ["three_neurons"])
    known = known_answers(COURSE, book.path, "sigmoid-activation")
    mistake = next(one for one in known["wrong"] if one["name"] == "no minus sign")
    for name in ("install", "setup", "data", "sigmoid-activation"):
        assert lab.run(name).text == ""
    assert "○ Exercise 1" in lab.run("sigmoid-activation-test").text
    needs = "○ This cell needs Exercise 1, The sigmoid. Finish that first."
    assert lab.run("sigmoid-plot").text == needs

    lab.answer("sigmoid-activation", "return 1 / (1 + np.exp(x))")
    card = lab.run("sigmoid-activation-test")
    assert "✗ Exercise 1" in card.text and mistake["message"] in card.text
    assert known["hints"][0] not in card.text
    find(card, "summary").click()
    assert known["hints"][0] in card.text and known["hints"][1] not in card.text

    lab.answer("sigmoid-activation", "return 1 / (1 + np.exp(-x))")
    assert "✓ Exercise 1" in lab.run("sigmoid-activation-test").text

    sliders = lab.run("line-sliders")
    before = {name: find(sliders, "img").get_attribute(name) for name in ("src", "alt")}
    handle = find(sliders, ".noUi-handle")
    ActionChains(lab.browser).drag_and_drop_by_offset(handle, -80, 0).perform()
    until(lambda: all(find(sliders, "img").get_attribute(k) != v for k, v in before.items()))

    figures = [lab.run(name) for name in ("data-plot", "layers-plot", "graph-plot", "sigmoid-plot")]
    for picture in (find(output, "img") for output in [sliders, *figures]):
        assert picture.get_property("naturalWidth") > 0
        assert len(picture.accessible_name.split()) > 5


def test_an_animation_shows_at_once_and_plays(lab):
    output = lab.answer(
        "names",
        "import numpy as np; from helpers.plots.perceptron_training import animate_training; "
        "X = np.eye(2); lines = [(-X[0], 0), (X[0] - X[1], 0)]; "
        "animate_training(lambda X, w, b: np.sign(X @ w + b), X, np.array([1, -1]), lines)",
    )
    until(lambda: find(output, ".gtitle").text == "Update 0: 2 wrong")
    find(output, ".updatemenu-button").click()
    until(lambda: find(output, ".gtitle").text == "Update 1: 0 wrong")
    assert "Update 1" in find(output, "img[alt]").accessible_name
