"""Start the runners' parent, and hand out connections to fresh runners."""

import json
import multiprocessing
import os
import re
import shutil
import socket
import subprocess
import sys
import tempfile
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

import platformdirs

from grader.course.assignment import Notebook, Role
from grader.course.names import modules_in
from grader.course.settings import Course
from grader.course.sources import side_files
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
    ordinary_limits: Limits
    side_files: str  # a folder with the assignment's, if it has any
    address: str = ""  # of the warm parent, if there is one

    @property
    def most_seconds(self) -> float:
        """More than any runner is allowed. The kernel ends one that the judge has lost."""
        return 4 * max(self.limits.notebook_seconds, self.ordinary_limits.notebook_seconds) + 100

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
def launch(course: Course, notebooks: Sequence[Notebook], sandboxed: bool) -> Iterator[Launcher]:
    """Returns at once. The parent warms up meanwhile, and connections wait for it."""
    if sandboxed:
        require_sandbox()
    limits = Limits.of(course), Limits.of(course, ordinary=True)
    if sys.platform != "linux":
        with tempfile.TemporaryDirectory(prefix="course-", ignore_cleanup_errors=True) as folder:
            yield Launcher(course.root, folder, *limits, _gather(course, notebooks, folder))
        return
    folder = tempfile.mkdtemp(prefix="course-")  # the parent removes it
    address, gathered = os.path.join(folder, "parent"), _gather(course, notebooks, folder)
    with socket.create_server(address, family=socket.AF_UNIX, backlog=512) as listener:
        settings = {
            "listening": listener.fileno(),
            "course": str(course.root),
            "folder": folder,
            "modules": _imported_by(notebooks),
            "sandbox": sandboxed,
            "side_files": gathered,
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
        yield Launcher(course.root, folder, *limits, gathered, address)


def _gather(course: Course, notebooks: Iterable[Notebook], folder: str) -> str:
    """Copy the side files to where a runner may read them without reaching the solutions."""
    target = Path(folder, "side-files")
    for source in {notebook.path.parent for notebook in notebooks}:
        for name in side_files(course, source.name):
            (target / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copyfile(source / name, target / name)
    return str(target) if target.exists() else ""


def _environment() -> dict[str, str]:
    inherited = {name: value for name, value in os.environ.items() if name.startswith(INHERITED)}
    return {
        **inherited,
        **ONE_THREAD,
        "PATH": os.pathsep.join([os.path.dirname(sys.executable), os.defpath]),
        "PYTHONPATH": str(Path(__file__).parents[2]),
        "PYTHONHASHSEED": "0",
        "PYTHONUTF8": "1",
        "MPLBACKEND": "module://matplotlib_inline.backend_inline",
        "PLOTLY_RENDERER": "json",
        "JOBLIB_MULTIPROCESSING": "0",  # or it would warn that it can start no process
        "NBGRADER_EXECUTION": "autograde",
        "MPLCONFIGDIR": str(platformdirs.user_cache_path("ml-course") / "matplotlib"),
        "COURSE_OFFLINE": "1",
    }


def _imported_by(notebooks: Iterable[Notebook]) -> list[str]:
    """The modules that the cells which grading runs import. Their names are no secret."""
    skipped = (Role.INSTALL, Role.DEMO)
    sources = [
        cell.source if book.ordinary or cell.role is not Role.TEST else ""
        for book in notebooks
        for cell in book.cells
        if cell.kind == "code" and cell.role not in skipped
    ]
    # The first of torch's optimisers imports this, which takes seconds.
    sources += ["import torch._dynamo" for text in sources if re.search(r"\boptim\b", text)]
    return list(dict.fromkeys(module for source in sources for module in modules_in(source)))
