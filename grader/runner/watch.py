"""Watch what a runner uses. A busy or suspended machine uses up none of its time."""

import os
import sys
from contextlib import suppress

import psutil

from grader.runner import limits
from grader.runner.refusals import Refused

POLL_SECONDS = 0.1


class Stopped(BaseException):
    """The runner is lost. The message is ours, and completes the sentence "Your code ...".

    No test's `except` catches this.
    """

    def __init__(self, message: str, refused: Refused | None = None) -> None:
        super().__init__(message)
        self.refused = refused


class Watch:
    def __init__(self, pid: int, scratch: str) -> None:
        self.process, self.scratch = psutil.Process(pid), scratch
        self.computed = self.slept = 0.0

    def seconds(self, after_waiting: bool = False) -> float:
        """The time that the runner has used. `after_waiting`: it was silent for a whole poll."""
        with suppress(psutil.Error):  # if it has ended, the pipe says so
            before, self.computed = self.computed, sum(self.process.cpu_times()[:2])
            if after_waiting and self.computed == before and self._is_asleep():
                self.slept += POLL_SECONDS
        return self.computed + self.slept * limits.SLEEP_RATE

    def check_memory_and_threads(self) -> None:
        with suppress(psutil.Error):
            # The sandbox refuses memory before this point; without one, this is the only limit.
            if self.process.memory_info().rss > 1.5 * limits.MEMORY_MB * limits.MB:
                raise Stopped(f"used over {limits.MEMORY_MB} MB of memory", Refused.MEMORY)
            if self.process.num_threads() > limits.THREADS:
                raise Stopped(f"started over {limits.THREADS} threads", Refused.SPACE)

    def check_disk(self) -> None:
        count, size, folders = 0, 0, [self.scratch]
        while folders:
            with suppress(OSError), os.scandir(folders.pop()) as entries:
                for entry in entries:
                    count, size = count + 1, size + entry.stat(follow_symlinks=False).st_size
                    if count > limits.FILES or size > limits.DISK_MB * limits.MB:
                        what = f"wrote over {limits.DISK_MB} MB or {limits.FILES} files"
                        raise Stopped(what, Refused.SPACE)
                    if entry.is_dir(follow_symlinks=False):
                        if entry.stat().st_mode & 0o500 != 0o500:
                            raise Stopped("made a folder that cannot be looked into")
                        folders.append(entry.path)

    def _is_asleep(self) -> bool:
        """Only Linux tells sleeping from waiting for a core."""
        return sys.platform != "linux" or self.process.status() == psutil.STATUS_SLEEPING
