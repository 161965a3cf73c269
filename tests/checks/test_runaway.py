"""An endless loop is stopped, and a slow import is not."""

import importlib
import signal
import time

import pytest

from helpers.checks.runaway import TooSlow, time_limit


@pytest.fixture(params=["a timer", "a thread, as on Windows"], autouse=True)
def clock(request, monkeypatch):
    if request.param != "a timer":
        monkeypatch.delattr(signal, "setitimer")


def test_a_loop_that_catches_errors_is_stopped():
    with pytest.raises(TooSlow), time_limit(0.02):
        while True:
            try:
                sum(range(100))
            except Exception:
                continue


def test_code_that_only_waits_is_stopped():
    with pytest.raises(TooSlow), time_limit(0.01):
        while True:
            time.sleep(0.01)


def test_a_slow_import_is_let_finish(tmp_path, monkeypatch):
    name = f"slow_{tmp_path.name}"
    busy = "import time\nend = time.thread_time() + 0.4\nwhile time.thread_time() < end: pass"
    (tmp_path / f"{name}.py").write_text(busy)
    monkeypatch.syspath_prepend(tmp_path)
    with time_limit(0.1):
        module = importlib.import_module(name)
    assert module.end <= time.thread_time()


def test_the_stop_button_still_works():
    with pytest.raises(KeyboardInterrupt), time_limit(10):
        raise KeyboardInterrupt
