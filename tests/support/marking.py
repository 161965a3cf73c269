"""Run `course mark`, and work in its page as a marker does."""

import re
import subprocess
import sys
from contextlib import contextmanager

from selenium.webdriver import ActionChains
from selenium.webdriver.support.wait import WebDriverWait

from support.browser import PATIENCE, find

LAPTOP = (1366, 680)  # what a browser leaves of a small laptop's screen
PHONE = (360, 740)


@contextmanager
def course_mark(course, assignment, *options):
    """Yields the server's process, and its links by marker."""
    command = [sys.executable, "-m", "grader", "mark", assignment, *map(str, options)]
    with subprocess.Popen(command, cwd=course.root, stdout=subprocess.PIPE, text=True) as server:
        try:
            printed = ""
            while "Ctrl+C" not in printed:
                printed += (line := server.stdout.readline())
                assert line, printed
            yield server, dict(re.findall(r"^  (.+): (http\S+)$", printed, re.MULTILINE))
        finally:
            server.terminate()


def emulate(browser, size, scheme="light"):
    metrics = {"width": size[0], "height": size[1], "deviceScaleFactor": 1, "mobile": False}
    browser.execute_cdp_cmd("Emulation.setDeviceMetricsOverride", metrics)
    media = {"features": [{"name": "prefers-color-scheme", "value": scheme}]}
    browser.execute_cdp_cmd("Emulation.setEmulatedMedia", media)


class Marker:
    """One person, in a tab of their own, who uses only the keyboard."""

    def __init__(self, browser, link):
        browser.switch_to.new_window("tab")
        self.browser, self.tab = browser, browser.current_window_handle
        emulate(browser, LAPTOP)
        browser.get(link)
        self.wait()

    def wait(self):
        idle = "return document.body.ariaBusy === 'false'"
        WebDriverWait(self.browser, PATIENCE, 0.01).until(lambda b: b.execute_script(idle))

    def press(self, *keys):
        """Each argument is typed at once, and the page then gets time to answer."""
        self.browser.switch_to.window(self.tab)
        for some in keys:
            ActionChains(self.browser, duration=0).send_keys(some).perform()
            self.wait()
        return self

    def sees(self, selector):
        self.browser.switch_to.window(self.tab)
        return find(self.browser, selector).text
