"""Time one command."""

import os
import subprocess
import sys
import tempfile
import time
from contextlib import suppress
from pathlib import Path

import psutil

from grader.course.settings import Course

PATH = os.pathsep.join([str(Path(sys.executable).parent), os.environ["PATH"]])


def timed(course: Course, *command: str, **environment: str) -> tuple[float, float]:
    """Seconds, and the most megabytes that any one of the command's processes held."""
    start, peak = time.perf_counter(), 0
    with tempfile.TemporaryFile("w+") as log:
        variables = {**os.environ, "PATH": PATH, **environment}
        process = subprocess.Popen(command, cwd=course.root, env=variables, stdout=log, stderr=log)
        while process.poll() is None:
            with suppress(psutil.Error, subprocess.TimeoutExpired):
                top = psutil.Process(process.pid)
                peak = max(peak, *(one.memory_info().rss for one in [top, *top.children()]))
                process.wait(0.5)
        if process.returncode:
            log.seek(0)
            sys.exit(f"{' '.join(command)} failed:\n{log.read()[-2000:]}")
    return time.perf_counter() - start, peak / 2**20
