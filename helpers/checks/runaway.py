"""Stop a loop that does not end, and keep what it prints within bounds."""

import _thread
import contextlib
import io
import signal
import sys
import threading
import time
import traceback
from collections.abc import Callable, Iterator
from types import FrameType

TICK = 0.05  # seconds between two looks at the running code
SLEEP_ALLOWANCE = 10  # code that only waits is stopped after this many times its limit


class TooSlow(Exception):
    """The code was still running when its time ran out."""


class _TimeUp(KeyboardInterrupt):
    """Like the stop button, it passes through the student's `except Exception`."""


@contextlib.contextmanager
def time_limit(seconds: float) -> Iterator[None]:
    """Stop the block after `seconds` of computing. Time spent on imports does not count."""
    used, clocks = 0.0, (time.thread_time(), time.monotonic())

    def look(_signal: int, frame: FrameType | None) -> None:
        nonlocal used, clocks
        before, clocks = clocks, (time.thread_time(), time.monotonic())
        files = [outer.f_code.co_filename for outer, _ in traceback.walk_stack(frame)]
        if not any(file.startswith("<frozen importlib") for file in files):
            used += max(clocks[0] - before[0], (clocks[1] - before[1]) / SLEEP_ALLOWANCE)
        if used >= seconds and files[0] not in (__file__, contextlib.__file__, threading.__file__):
            raise _TimeUp  # at every tick from now on, since a bare `except:` can swallow one

    try:
        with _ticking(look, min(TICK, seconds / 2)):
            yield
    except _TimeUp as stop:
        raise TooSlow().with_traceback(stop.__traceback__) from None


@contextlib.contextmanager
def _ticking(look: Callable[[int, FrameType | None], None], interval: float) -> Iterator[None]:
    """Interrupt the block to call `look`. Python can interrupt only its main thread."""
    if threading.current_thread() is not threading.main_thread():
        yield
        return
    has_timer = hasattr(signal, "setitimer")  # Windows has none
    number = signal.SIGALRM if has_timer else signal.SIGTERM
    previous = signal.signal(number, look)
    # A tick that comes while a generator is being closed cannot raise, and Python would print it.
    report = sys.unraisablehook
    sys.unraisablehook = lambda lost: None if lost.exc_type is _TimeUp else report(lost)
    stop = _start_timer(interval) if has_timer else _start_thread(interval, number)
    try:
        yield
    finally:
        stop()
        sys.unraisablehook = report
        signal.signal(number, previous or signal.SIG_DFL)


def _start_timer(interval: float) -> Callable[[], object]:
    previous = signal.setitimer(signal.ITIMER_REAL, interval, interval)
    return lambda: signal.setitimer(signal.ITIMER_REAL, *previous)


def _start_thread(interval: float, number: signal.Signals) -> Callable[[], object]:
    done = threading.Event()

    def tick() -> None:
        while not done.wait(interval):
            _thread.interrupt_main(number)

    def stop() -> None:
        done.set()
        thread.join()

    thread = threading.Thread(target=tick, daemon=True)
    thread.start()
    return stop


class CappedText(io.StringIO):
    """A text stream that keeps only the first `limit` characters."""

    def __init__(self, limit: int) -> None:
        super().__init__()
        self.limit = limit

    def write(self, text: str) -> int:
        room = self.limit - self.tell()
        if room > 0:
            super().write(text if len(text) < room else text[:room] + "\n[output cut short]\n")
        return len(text)
