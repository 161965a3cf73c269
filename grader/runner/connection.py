"""The judge's end of one runner: requests, each within an allowance of time."""

import json
import math
import os
import signal
import tempfile
import time
from collections.abc import Mapping
from contextlib import suppress
from typing import Any

import psutil

from grader.errors import CourseError
from grader.runner import limits, wire
from grader.runner.launcher import Launcher
from grader.runner.refusals import Refused
from grader.runner.side_files import furnish
from grader.runner.watch import POLL_SECONDS, Stopped, Watch

GRACE_SECONDS = 1.0  # between an interrupt and a kill
ENDED = "ended the Python process"
CRASH_REPORT = b"Fata"  # how faulthandler begins


class Connection:
    def __init__(self, launcher: Launcher, students_files: Mapping[str, bytes]) -> None:
        self.asked, self.next_look = 0, time.monotonic() + POLL_SECONDS
        self.watch: Watch | None = None
        self.folder = tempfile.TemporaryDirectory(dir=launcher.folder, ignore_cleanup_errors=True)
        self.scratch = self.folder.name
        modules = furnish(self.scratch, launcher.side_files, students_files)
        self.socket = launcher.connect()
        self.socket.settimeout(POLL_SECONDS)
        try:
            hello = self.ask([self.scratch, launcher.most_seconds, modules])
        except Stopped as error:
            raise CourseError("the process that runs notebooks did not start.") from error
        if "pid" not in hello:
            raise CourseError(f"the sandbox does not work here: {hello['refused']}")
        self.watch = Watch(hello["pid"], self.scratch)

    def allow(self, seconds: float, each: float = math.inf, gently: bool = False) -> None:
        """Set the time for the next requests, together and each. `gently`: interrupt it first."""
        self.seconds, self.each, self.gently, self.interrupted = seconds, each, gently, False
        self.until = self.used() + seconds

    def used(self) -> float:
        return self.watch.seconds() if self.watch else 0.0

    @property
    def too_slow(self) -> str:
        return f"ran for over {min(self.seconds, self.each):g} seconds and was stopped"

    def ask(self, request: list[Any]) -> dict[str, Any]:
        """The runner's reply. Raises Stopped if there is no fit one."""
        self.asked += 1
        self.call_began: float | None = None  # read at the first look, as most calls need none
        try:
            self._send(wire.frame([self.asked, *request]))
            if (header := self._read(wire.HEADER)) == CRASH_REPORT:
                raise Stopped("crashed Python", Refused.CRASH)
            if (length := int.from_bytes(header)) > wire.MAX_BYTES:
                raise Stopped(f"returned over {wire.MAX_BYTES // limits.MB} MB")
            reply = json.loads(self._read(length))
        except (OSError, ValueError, RecursionError, MemoryError) as error:
            raise Stopped(ENDED) from error
        if not isinstance(reply, dict) or reply.get("to") != self.asked:
            raise Stopped("interfered with the marking")
        return reply

    def check_disk(self) -> None:
        if self.watch:
            self.watch.check_disk()

    def has_run_long(self) -> bool:
        """Whether the last request took more than a moment."""
        return self.call_began is not None and self.used() - self.call_began > 0.5

    def close(self) -> None:
        with suppress(psutil.Error):
            if self.watch:
                self.watch.process.kill()
        try:
            os.rmdir(self.scratch)
        except OSError:
            with suppress(OSError):
                self.socket.settimeout(GRACE_SECONDS)
                self.socket.recv(1)  # returns once the runner is gone, and can write no more
        with suppress(RecursionError):
            self.folder.cleanup()
        self.socket.close()

    def _send(self, data: bytes) -> None:
        rest = memoryview(data)
        while rest:
            try:
                rest = rest[self.socket.send(rest) :]
            except TimeoutError:
                self._look(after_waiting=True)

    def _read(self, length: int) -> bytearray:
        data = bytearray()
        while len(data) < length:
            if time.monotonic() >= self.next_look:
                self._look(after_waiting=False)
            try:
                if not (more := self.socket.recv(min(length - len(data), limits.MB))):
                    raise Stopped(ENDED)
                data += more
            except TimeoutError:
                self._look(after_waiting=True)
        return data

    def _look(self, after_waiting: bool) -> None:
        self.next_look = time.monotonic() + POLL_SECONDS
        if not self.watch:
            return
        if not after_waiting and self.call_began is not None:
            self.watch.slept += POLL_SECONDS  # or a reply sent drop by drop would never end
        used = self.watch.seconds(after_waiting)
        self.call_began = used if self.call_began is None else self.call_began
        if used > min(self.until, self.call_began + self.each):
            if self.interrupted or not self.gently:
                raise Stopped(self.too_slow)
            os.kill(self.watch.process.pid, signal.SIGINT)
            self.interrupted, self.until = True, used + GRACE_SECONDS
        self.watch.check_memory_and_threads()
        self.check_disk()
