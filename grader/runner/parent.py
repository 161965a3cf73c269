"""The warm process from which runners are forked. It never holds a test, a solution or a secret."""

import gc
import importlib
import json
import os
import select
import signal
import socket
import subprocess
import sys
from contextlib import suppress
from pathlib import Path
from typing import Any

from grader.course.settings import import_helpers


def warm_up(course: str, folder: str, modules: list[str]) -> Any:
    """Import what the notebooks will, and return a shell that has run nothing of theirs."""
    import_helpers(Path(course))
    from grader.runner.shell import make_shell
    from grader.runner.stand_ins import add_stand_ins

    shell = make_shell(os.path.join(folder, "ipython"))  # first, for matplotlib to find
    for module in ["numpy.random", "matplotlib.pyplot", *modules]:
        with suppress(Exception):  # `from a import b` need not name a module
            importlib.import_module(module)
    sys.modules["matplotlib.pyplot"].switch_backend(os.environ["MPLBACKEND"])
    add_stand_ins(shell)
    # NumPy loads its linear algebra on first use, which no runner should have to wait for.
    shell.run_cell("import numpy; numpy.ones((9, 9)) @ numpy.ones((9, 9)); del numpy")
    return shell


def serve_alone(
    judge: socket.socket, environment: dict[str, str], course: str, folder: str
) -> None:
    """One runner in a fresh interpreter, for systems that cannot fork safely."""
    os.environ.clear()
    os.environ.update(environment)
    shell = warm_up(course, folder, [])
    from grader.runner.server import serve

    serve(judge, shell)


def fork_runners(
    listening: int, course: str, folder: str, modules: list[str], sandbox: bool, side_files: str
) -> None:
    """Fork a runner for each connection, until the grader closes our standard input."""
    shell = warm_up(course, folder, modules)
    import helpers
    from grader.runner.sandbox import Sandbox
    from grader.runner.server import serve
    from helpers.checks.exercise import exercises

    exercises()  # read once, for every runner
    readable = [Path(helpers.__file__).parent, *[Path(side_files)] * bool(side_files)]
    confine = Sandbox(Path(course), readable).enter if sandbox else None
    listener = socket.socket(fileno=listening)
    signal.signal(signal.SIGCHLD, signal.SIG_IGN)  # the kernel clears up after each runner
    gc.freeze()  # or a collection in a runner would copy every page
    while sys.stdin not in select.select([listener, sys.stdin], [], [])[0]:
        judge, _ = listener.accept()
        if os.fork() == 0:
            try:
                listener.close()
                signal.signal(signal.SIGCHLD, signal.SIG_DFL)
                serve(judge, shell, confine)
            finally:
                os._exit(0)
        judge.close()
    # The grader has ended, perhaps by force. End every runner, and us, and clear up.
    subprocess.Popen(["rm", "-rf", folder], start_new_session=True)
    os.killpg(0, signal.SIGKILL)


if __name__ == "__main__":
    fork_runners(**json.loads(sys.argv[1]))
