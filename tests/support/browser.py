"""Headless Chromium and a Jupyter server, which reach nothing but this computer."""

import json
import os
import shutil
import subprocess
from contextlib import contextmanager

from selenium import webdriver
from selenium.common import NoSuchElementException, StaleElementReferenceException
from selenium.webdriver.common.by import By
from selenium.webdriver.support.wait import WebDriverWait

from support.tutor import BIN

PATIENCE = 90  # seconds; only a failing test waits this long
FLAGS = [
    "--headless",
    "--disable-gpu",
    "--disable-quic",
    "--disable-dev-shm-usage",
    "--no-first-run",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
    "--no-proxy-server",
    "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
    "--window-size=1300,1400",
]
SERVER_FLAGS = [
    "--no-browser",
    "--allow-root",
    "--expose-app-in-browser",
    "--ServerApp.ip=127.0.0.1",
    "--LabApp.news_url=None",
    "--LabApp.check_for_updates_class=jupyterlab.NeverCheckForUpdate",
    "--LabApp.extension_manager=readonly",
]
LAB_SETTINGS = {
    "apputils-extension/notification": {"fetchNews": "false", "checkForUpdates": False},
    # Every cell is in the page, not only those in view.
    "notebook-extension/tracker": {"windowingMode": "none"},
}


@contextmanager
def chromium():
    """Given both programs, Selenium downloads nothing. The driver makes a throwaway profile."""
    program, driver = shutil.which("chromium"), shutil.which("chromedriver")
    assert program and driver, (
        "The browser tests need chromium and chromedriver on PATH. "
        "On Debian: apt-get install chromium chromium-driver"
    )
    options = webdriver.ChromeOptions()
    options.binary_location = program
    as_root = hasattr(os, "geteuid") and os.geteuid() == 0
    for flag in FLAGS + ["--no-sandbox"] * as_root:
        options.add_argument(flag)
    with webdriver.Chrome(options, webdriver.ChromeService(driver)) as browser:
        yield browser


@contextmanager
def jupyter(browser, root, home):
    """Serve the folder `root`, log the browser in, and yield the address. `home` gets the rest."""
    for name, settings in LAB_SETTINGS.items():
        path = home / "config/lab/user-settings/@jupyterlab" / f"{name}.jupyterlab-settings"
        path.parent.mkdir(parents=True)
        path.write_text(json.dumps(settings))
    environment = os.environ | {
        "PATH": f"{BIN}{os.pathsep}{os.environ['PATH']}",
        "JUPYTER_CONFIG_DIR": str(home / "config"),
        "JUPYTER_DATA_DIR": str(home / "data"),
        "JUPYTER_RUNTIME_DIR": str(home / "runtime"),
        "IPYTHONDIR": str(home / "ipython"),
    }
    log, command = home / "server.log", [BIN / "jupyter-lab", *SERVER_FLAGS]
    with log.open("w") as output:
        server = subprocess.Popen(command, cwd=root, env=environment, stdout=output, stderr=output)
    try:
        until(lambda: "is running at" in log.read_text() or server.poll() is not None)
        assert server.poll() is None, log.read_text()
        (info,) = (json.loads(path.read_bytes()) for path in home.glob("runtime/jpserver-*.json"))
        address = f"http://127.0.0.1:{info['port']}"
        browser.get(f"{address}/api/status?token={info['token']}")
        yield address
    finally:
        server.terminate()
        server.wait()


def until(condition):
    """Wait for a true value, and return it."""
    redrawn = [NoSuchElementException, StaleElementReferenceException]
    return WebDriverWait(None, PATIENCE, 0.1, redrawn).until(lambda _: condition())


def find(parent, selector):
    """The first element that matches, once there is one."""
    return until(lambda: parent.find_element(By.CSS_SELECTOR, selector))


def find_all(parent, selector):
    return parent.find_elements(By.CSS_SELECTOR, selector)
