"""Stop a loop that does not end, and keep what it prints within bounds."""

import _thread
import io
import threading
from collections.abc import Iterator
from contextlib import contextmanager


class TooSlow(Exception):
    """The code was still running when its time ran out."""


@contextmanager
def time_limit(seconds: float) -> Iterator[None]:
    """Interrupt the block after `seconds`, as the stop button would. Signals are Unix only."""
    done, expired = threading.Event(), threading.Event()

    def watch() -> None:
        wait = seconds
        while not done.wait(wait):
            expired.set()
            _thread.interrupt_main()
            wait = 0.05  # again and again, since a bare `except:` can swallow one

    threading.Thread(target=watch, daemon=True).start()
    try:
        yield
    except KeyboardInterrupt as interrupt:
        if not expired.is_set():
            raise
        raise TooSlow from interrupt
    finally:
        done.set()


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
