"""A student at work in real JupyterLab."""

import json
import re

import pytest
from selenium.webdriver import ActionChains, Keys
from support.browser import PATIENCE, chromium, find, find_all, jupyter, until
from support.tutor import ROOT

from grader.authoring.samples import filled_in, right_answers
from grader.course.known_answers import known_answers
from grader.course.settings import Course
from grader.course.sources import select

COURSE = Course.at(ROOT)
ERROR = "[data-mime-type='application/vnd.jupyter.stderr']"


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

    def command(self, name):
        script = "window.jupyterapp.commands.execute(arguments[0]).then(() => arguments[1]())"
        self.browser.execute_async_script(script, name)

    def run_all(self):
        """Returns the last card, which comes only if no cell stops the run."""
        self.command("notebook:run-all-cells")
        return find(self.cell("progress"), ".jp-OutputArea-output > div")

    def answer(self, name, line):
        """Type over the last line of a cell."""
        return self.run(name, Keys.SHIFT, Keys.HOME, Keys.NULL, line)


@pytest.fixture(scope="module")
def opened(tmp_path_factory):
    """Opens a copy of a notebook, with the answers given, under a file name of its own."""
    home, notebooks = tmp_path_factory.mktemp("home"), tmp_path_factory.mktemp("notebooks")

    def open_copy(name, file, answers):
        if not (notebooks / file).exists():
            (book,) = select(COURSE, [name])
            (notebooks / file).write_text(json.dumps(filled_in(COURSE, book, answers)))
        return Lab(browser, f"{address}/lab/workspaces/{file[:-6]}/tree/{file}")

    with chromium() as browser, jupyter(browser, notebooks, home) as address:
        browser.set_script_timeout(PATIENCE)
        yield open_copy


@pytest.fixture
def lab(opened):
    return opened("three_neurons", "neurons.ipynb", {})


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


def test_an_animation_goes_on_from_where_it_was_paused(lab):
    output = lab.answer(
        "names",
        "import numpy as np; from helpers.plots.perceptron_training import animate_training; "
        "X = np.eye(2); lines = [(k * X[0], k) for k in range(50)]; "
        "animate_training(lambda X, w, b: np.sign(X @ w + b), X, np.array([1, -1]), lines)",
    )

    def update():
        return int(re.search(r"\d+", find(output, ".gtitle").text)[0])

    def press(place):
        until(lambda: find_all(output, ".updatemenu-button"))[place].click()

    press(0)
    until(lambda: update() >= 4)
    press(1)
    paused = update()
    press(0)
    assert until(lambda: [now for now in [update()] if now != paused])[0] > paused


def test_run_all_reaches_the_end_of_an_untouched_notebook(opened):
    lab = opened("2_model_complexity", "untouched.ipynb", {})
    card = lab.run_all().text
    assert card.count("not attempted") == 8 and card.count("not answered") == 4
    assert not find_all(lab.browser, ERROR)
    assert "This cell needs Exercise 1" in lab.cell("tree-predict").text


def test_run_all_reaches_the_end_of_a_half_finished_notebook_whose_stills_reopen(opened):
    (book,) = select(COURSE, ["1_naive_learning"])
    answers = right_answers(book) | {"grid-list": "def grid_list(N):\n    return [(0, 0)]"}
    del answers["hypothesis-label"], answers["interpret-the-vote"]
    lab = opened(book.name, "half.ipynb", answers)
    card = lab.run_all()
    assert "Exercise 2, The grid as a list: not yet right" in card.text
    assert "Exercise 9, Fit by elimination: waits for Exercise 8" in card.text
    assert "2 of 3 written questions" in card.text
    assert not find_all(lab.browser, ERROR)
    assert "✗ This cell needs Exercise 2" in lab.cell("show-grid").text
    assert not find_all(lab.cell("show-grid"), "img")

    def pictures():
        return [one for one in find_all(lab.cell("line-sliders"), "img") if one.is_displayed()]

    find(lab.cell("line-sliders"), ".noUi-handle")
    until(lambda: len(pictures()) == 1)
    assert "bring back its sliders" not in lab.cell("line-sliders").text
    lab.command("docmanager:save")
    lab.command("notebook:shutdown-kernel")
    lab = opened(book.name, "half.ipynb", answers)
    sliders = lab.cell("line-sliders")
    until(lambda: "model not found" in sliders.get_property("textContent"))
    assert "model not found" not in sliders.text and "bring back its sliders" in sliders.text
    (still,) = pictures()
    assert still.get_property("naturalWidth") > 0 and "angle 30" in still.accessible_name
