"""The website, as files and in Chromium, under a sub-path as GitHub Pages serves it."""

import base64
import re
import threading
from html.parser import HTMLParser
from urllib.parse import unquote, urlsplit

import pytest
from nbformat.v4 import new_markdown_cell
from support.browser import chromium, find, find_all, until
from support.folders import snapshot
from support.neurons import LESSONS
from support.small_course import PNG, add_notebook, cells_of
from support.tutor import ROOT

from grader.course.settings import Course
from grader.course.sources import select
from grader.publishing.choice import Choice
from grader.publishing.lessons import Lesson
from grader.publishing.preview import server_for
from grader.publishing.publish import publish


class Page(HTMLParser):
    """A page's ids, links and pictures, and which of its text is folded away."""

    def __init__(self, path):
        super().__init__()
        self.ids, self.links, self.pictures, self.folded, self.depth = {""}, [], [], "", 0
        self.feed(path.read_text(encoding="utf-8"))

    def handle_starttag(self, tag, attrs):
        attributes = dict(attrs)
        self.ids.add(attributes.get("id"))
        self.links += [(tag, attributes[key]) for key in ("href", "src") if key in attributes]
        self.pictures += [attributes.get("alt")] * (tag == "img")
        self.depth += tag == "details"

    def handle_endtag(self, tag):
        self.depth -= tag == "details"

    def handle_data(self, data):
        self.folded += data * bool(self.depth)


def broken_links(site):
    """Links that lead nowhere or out of the folder, and anything loaded from another host."""
    pages = {path: Page(path) for path in site.rglob("*.html")}
    for path, page in pages.items():
        for tag, link in page.links:
            parts = urlsplit(link)
            target = (path.parent / unquote(parts.path)).resolve() if parts.path else path
            if parts.netloc or parts.scheme:
                works = tag == "a" or parts.scheme == "data"
            else:
                works = target.is_relative_to(site) and target.is_file()
                works &= target not in pages or unquote(parts.fragment) in pages[target].ids
            if not works:
                yield path.name, link


def test_no_link_is_broken_and_every_figure_is_there(published_folder):
    site, course = published_folder / "docs", Course.at(ROOT)
    assert list(broken_links(site)) == []
    assert (site / ".nojekyll").exists()
    for lesson in (Lesson.of(course, book, "a/b") for book in select(course, LESSONS)):
        page = Page(path := site / f"{lesson.page}.html")
        outputs = [one.get("data", {}) for cell in lesson.outputs.values() for one in cell]
        assert len(page.pictures) == sum("image/png" in data for data in outputs) > 0
        assert all(len(description) > 20 for description in page.pictures)
        assert not re.search(
            r'look</summary>\s*(<p class="withheld">[^<]*</p>\s*)*</details>',
            path.read_text(encoding="utf-8"),
        )
        assert page.depth == 0 and "<code>\\" not in path.read_text(encoding="utf-8")
        assert (site / lesson.path).read_bytes() == (published_folder / lesson.path).read_bytes()


def test_it_works_in_a_browser_with_no_internet(published_folder):
    site = published_folder / "docs"
    with server_for(published_folder.parent) as server, chromium() as browser:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        address = f"http://127.0.0.1:{server.server_port}/{published_folder.name}/docs"
        phone = {"width": 390, "height": 800, "deviceScaleFactor": 1, "mobile": True}
        browser.execute_cdp_cmd("Emulation.setDeviceMetricsOverride", phone)
        played = 0
        for path in sorted(site.rglob("*.html")):
            browser.get(f"{address}/{path.relative_to(site).as_posix()}")
            browser.execute_script("document.querySelectorAll('details').forEach(d => d.open = 1)")
            assert browser.execute_script("return document.documentElement.scrollWidth") == 390
            played += len([play(browser, one) for one in find_all(browser, ".animation")])
        browser.get(f"{address}/02-three-neurons/three_neurons.html")
        assert find(browser, ".cell_output a:has(img)").get_attribute("href").endswith(".png")
        for _ in range(2):  # the drawer closes on a tap, and can be opened again
            browser.execute_script("document.querySelector('.secondary-toggle').click()")
            browser.execute_script("arguments[0].click()", find(browser, "dialog[open] a"))
            until(lambda: not find_all(browser, "dialog[open], dialog .bd-toc-nav"))
        browser.get(f"{address}/search.html?q=backpropagation")
        until(lambda: "three neurons" in find(browser, "#search-results").text)
        assert browser.get_log("browser") == []
        server.shutdown()
    assert played == 2


def play(browser, animation):
    browser.execute_script("arguments[0].scrollIntoView({behavior: 'instant'})", animation)
    find(animation, ".main-svg")
    edge = "return arguments[0].firstChild.getBoundingClientRect().right"
    until(lambda: browser.execute_script(edge, animation) <= 390)
    button, before = find(animation, ".updatemenu-button"), find(animation, ".gtitle").text
    browser.execute_script("arguments[0].dispatchEvent(new MouseEvent('click'))", button)
    until(lambda: find(animation, ".gtitle").text != before)


def test_a_page_shows_pictures_folds_predictions_and_gives_nothing_away(small, folder, monkeypatch):
    text = '![A map](pics/a%20map.png) <img src="pics/a map.png" alt="Again"> [data](data.csv)'
    pasted = new_markdown_cell(f"{text} ![Pasted](attachment:p.png)", id="pictures")
    pasted["attachments"] = {"p.png": {"image/png": PNG}}
    add_notebook(small, "week1", "alpha", [*cells_of("alpha"), pasted])
    (release := small.folder("release") / "week1/pics").mkdir()
    (release / "a map.png").write_bytes(base64.b64decode(PNG))
    (release.parent / "data.csv").write_text("1,2\n")
    (release.parent / "notes.md").write_text("# Not a page\n")
    assert "On the website" not in publish(small, folder, Choice("a/b", ["week1"]))

    page, everything = Page(folder / "docs/week1/alpha.html"), snapshot(folder)
    assert list(broken_links(folder / "docs")) == []
    assert page.pictures == ["One dot.", "A map", "Again", "Pasted"]
    assert "fortytwo" in page.folded and "It was even." in page.folded
    assert "print" not in page.folded and "Exercise 1" not in page.folded
    assert {"week1/pics/a map.png", "week1/data.csv", "week1/notes.md"} < everything.keys()
    assert b"alphaterm" in everything["docs/searchindex.js"]
    # The search index holds stems, so these are the beginnings of the secret words.
    for secret in b"alphasolv alphahid alphamodel alphaguid alphacard alphaprint betaterm".split():
        assert not [name for name, content in everything.items() if secret in content]

    (folder / "docs/index.html").unlink()
    assert "Updated 1 file " in publish(small, folder, Choice())
    monkeypatch.setattr("grader.publishing.publish.render", lambda *_: pytest.fail("made again"))
    assert "up to date" in publish(small, folder, Choice())
    assert snapshot(folder) == everything
