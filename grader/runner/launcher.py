"""Start the runners' parent, and hand out connections to fresh runners."""

import ast
import json
import multiprocessing
import os
import socket
import subprocess
import sys
import tempfile
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path

import platformdirs

from grader.course.assignment import Notebook, Role
from grader.course.settings import Course
from grader.errors import CourseError
from grader.runner import parent, sandbox
from grader.runner.limits import Limits

# What an interpreter may need in order to start. Nothing else of the tutor's is passed on.
INHERITED = ("LD_LIBRARY_PATH", "DYLD_", "OPENBLAS_", "SYSTEMROOT", "PYTHONUSERBASE")
ONE_THREAD = dict.fromkeys(["OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS"], "1")


@dataclass(frozen=True)
class Launcher:
    course: Path
    folder: str  # holds the scratch folders
    limits: Limits
    address: str = ""  # of the warm parent, if there is one

    def connect(self) -> socket.socket:
        if self.address:
            judge = socket.socket(socket.AF_UNIX)
            judge.connect(self.address)
            return judge
        judge, runner = socket.socketpair()
        with runner:
            arguments = (runner, _environment(), str(self.course), self.folder)
            context = multiprocessing.get_context("spawn")
            context.Process(target=parent.serve_alone, args=arguments, daemon=True).start()
        return judge


def require_sandbox() -> None:
    if reason := sandbox.missing():
        raise CourseError(
            f"students' code cannot be confined here: {reason}.\n"
            "Grade on Linux, for instance in a virtual machine. Or, if you trust every submission "
            "with your files, use `course grade --no-sandbox`; for nbgrader's own commands, set "
            "c.Course.sandbox = False in nbgrader_config.py."
        )


@contextmanager
def launch(course: Course, notebooks: Iterable[Notebook], sandboxed: bool) -> Iterator[Launcher]:
    """Returns at once. The parent warms up meanwhile, and connections wait for it."""
    if sandboxed:
        require_sandbox()
    limits = Limits.of(course)
    if sys.platform != "linux":
        with tempfile.TemporaryDirectory(prefix="course-", ignore_cleanup_errors=True) as folder:
            yield Launcher(course.root, folder, limits)
        return
    folder = tempfile.mkdtemp(prefix="course-")  # the parent removes it
    address = os.path.join(folder, "parent")
    with socket.create_server(address, family=socket.AF_UNIX, backlog=512) as listener:
        settings = {
            "listening": listener.fileno(),
            "course": str(course.root),
            "folder": folder,
            "modules": _imported_by(notebooks),
            "sandbox": sandboxed,
        }
        process = subprocess.Popen(
            [sys.executable, "-m", parent.__name__, json.dumps(settings)],
            stdin=subprocess.PIPE,
            stdout=subprocess.DEVNULL,
            cwd=folder,
            env=_environment(),
            pass_fds=[listener.fileno()],
            start_new_session=True,  # the tutor's Ctrl-C must not look like a student's error
        )
    with process:
        yield Launcher(course.root, folder, limits, address)


def _environment() -> dict[str, str]:
    inherited = {name: value for name, value in os.environ.items() if name.startswith(INHERITED)}
    return {
        **inherited,
        **ONE_THREAD,
        "PATH": os.pathsep.join([os.path.dirname(sys.executable), os.defpath]),
        "PYTHONPATH": str(Path(__file__).parents[2]),
        "PYTHONHASHSEED": "0",
        "PYTHONUTF8": "1",
        "MPLBACKEND": "agg",
        "MPLCONFIGDIR": str(platformdirs.user_cache_path("ml-course") / "matplotlib"),
        "COURSE_OFFLINE": "1",
    }


def _imported_by(notebooks: Iterable[Notebook]) -> list[str]:
    """The modules that the cells which grading runs import."""
    modules: list[str] = []
    for cell in (cell for notebook in notebooks for cell in notebook.cells):
        if cell.role in (Role.SETUP, Role.LESSON, Role.ANSWER):
            with suppress(SyntaxError):
                for node in ast.walk(ast.parse(cell.released)):
                    if isinstance(node, ast.Import):
                        modules += [alias.name for alias in node.names]
                    elif isinstance(node, ast.ImportFrom):
                        modules += [f"{node.module}.{alias.name}" for alias in node.names]
    return list(dict.fromkeys(modules))
