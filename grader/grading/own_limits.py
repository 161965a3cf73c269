"""Limits on the judge itself, since what a runner sends it is hostile input."""

import signal
import sys
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import psutil

from grader.runner.limits import MB
from grader.runner.remote import TOO_ODD
from grader.runner.watch import Stopped

MEMORY_MB = 1024  # above what it held before the submission
SUBMISSION_SECONDS = 120  # of its own CPU time; then the kernel ends it


def limit_next_job() -> None:
    """In a worker only. The limit on time is for work that no signal handler can interrupt."""
    if sys.platform == "linux":
        _lower("RLIMIT_DATA", psutil.Process().memory_info().data + MEMORY_MB * MB)
        _lower("RLIMIT_CPU", int(time.process_time()) + SUBMISSION_SECONDS)
        _lower("RLIMIT_CORE", 0)


@contextmanager
def own_time_limit(seconds: float) -> Iterator[None]:
    """Raises Stopped once this process has computed for so long. Waiting does not count."""

    def expire(*_signal: Any) -> None:
        raise Stopped(TOO_ODD)

    if sys.platform == "win32" or threading.current_thread() is not threading.main_thread():
        yield
        return
    signal.signal(signal.SIGPROF, expire)
    signal.setitimer(signal.ITIMER_PROF, seconds)
    try:
        yield
    finally:
        signal.setitimer(signal.ITIMER_PROF, 0)


def _lower(name: str, most: int) -> None:
    import resource

    _, hard = resource.getrlimit(getattr(resource, name))
    soft = most if hard == resource.RLIM_INFINITY else min(most, hard)
    resource.setrlimit(getattr(resource, name), (soft, hard))
