"""The judge's end of one runner: requests with deadlines, and a watch on what it uses."""

import json
import os
import signal
import tempfile
import time
from contextlib import suppress
from typing import Any

import psutil

from grader.errors import CourseError
from grader.runner import limits, wire
from grader.runner.launcher import Launcher

POLL_SECONDS = 0.1
GRACE_SECONDS = 1.0  # between an interrupt and a kill
START_SECONDS = 300
ENDED = "ended the Python process"


class Stopped(BaseException):
    """The runner is lost; the message says what its code did. No test's `except` catches this."""


class Connection:
    def __init__(self, launcher: Launcher) -> None:
        self.seconds = launcher.limits.cell_seconds
        self.interrupted, self.asked = False, 0
        self.process: psutil.Process | None = None
        self.folder = tempfile.TemporaryDirectory(dir=launcher.folder, ignore_cleanup_errors=True)
        self.scratch = self.folder.name
        self.socket = launcher.connect()
        try:
            start = [self.scratch, launcher.limits.notebook_seconds]
            hello = self.ask(start, time.monotonic() + START_SECONDS)
        except Stopped as error:
            raise CourseError("the process that runs notebooks did not start.") from error
        if "pid" not in hello:
            raise CourseError(f"the sandbox could not be entered: {hello['refused']}")
        self.process = psutil.Process(hello["pid"])

    @property
    def too_slow(self) -> str:
        return f"ran for over {self.seconds:g} seconds and was stopped"

    def ask(self, request: list[Any], deadline: float, gently: bool = False) -> dict[str, Any]:
        """The runner's reply. With `gently`, it is interrupted at the deadline, then given up."""
        self.interrupted, self.deadline, self.gently = False, deadline, gently
        self.next_look = time.monotonic() + POLL_SECONDS
        try:
            self.socket.settimeout(self.seconds)
            self.asked += 1
            self.socket.sendall(wire.frame([self.asked, *request]))
            self.socket.settimeout(POLL_SECONDS)
            length = int.from_bytes(self._read(wire.HEADER))
            if length > wire.MAX_BYTES:
                raise Stopped(f"returned over {wire.MAX_BYTES // limits.MB} MB")
            reply = dict(json.loads(self._read(length)))
        except (OSError, ValueError, TypeError, RecursionError, psutil.Error) as error:
            raise Stopped(ENDED) from error
        if reply.get("to") != self.asked:
            raise Stopped("interfered with the marking")
        self._watch_disk()
        return reply

    def close(self) -> None:
        with suppress(psutil.Error):
            if self.process:
                self.process.kill()
        try:
            os.rmdir(self.scratch)
        except OSError:
            with suppress(OSError, RecursionError):
                self.socket.settimeout(GRACE_SECONDS)
                self.socket.recv(1)  # returns once the runner is gone, and can write no more
        with suppress(RecursionError):
            self.folder.cleanup()
        self.socket.close()

    def _read(self, length: int) -> bytearray:
        data = bytearray()
        while len(data) < length:
            with suppress(TimeoutError):
                if not (more := self.socket.recv(min(length - len(data), limits.MB))):
                    raise Stopped(ENDED)
                data += more
            if len(data) < length and time.monotonic() >= self.next_look:
                self._watch()
        return data

    def _watch(self) -> None:
        now = time.monotonic()
        self.next_look = now + POLL_SECONDS / 2
        if now > self.deadline:
            if self.interrupted or not self.gently or not self.process:
                raise Stopped(self.too_slow)
            os.kill(self.process.pid, signal.SIGINT)
            self.interrupted, self.deadline = True, now + GRACE_SECONDS
        if self.process:
            # The sandbox refuses memory before this point; without one, this is the only limit.
            if self.process.memory_info().rss > 1.5 * limits.MEMORY_MB * limits.MB:
                raise Stopped(f"used over {limits.MEMORY_MB} MB of memory")
            if self.process.num_threads() > limits.THREADS:
                raise Stopped(f"started over {limits.THREADS} threads")
            self._watch_disk()

    def _watch_disk(self) -> None:
        count, size, folders = 0, 0, [self.scratch]
        while folders:
            with suppress(OSError), os.scandir(folders.pop()) as entries:
                for entry in entries:
                    count, size = count + 1, size + entry.stat(follow_symlinks=False).st_size
                    if count > limits.FILES or size > limits.DISK_MB * limits.MB:
                        raise Stopped(f"wrote over {limits.DISK_MB} MB or {limits.FILES} files")
                    if entry.is_dir(follow_symlinks=False):
                        if entry.stat().st_mode & 0o500 != 0o500:
                            raise Stopped("made a folder that cannot be looked into")
                        folders.append(entry.path)
