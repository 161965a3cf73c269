"""Stand-ins for what only suits the student's own computer: installing, timing, Colab, typing."""

import builtins
import re
import shutil
import sys
from importlib.machinery import ModuleSpec
from types import ModuleType
from typing import Any

from grader.runner.refusals import Refused
from grader.runner.shell import Shell
from helpers.checks.notebook import marker

# If a package really is missing, its import says so.
IDLE_MAGICS = ("pip", "conda", "mamba", "micromamba", "uv", "autoreload", "aimport")
REPEATS = re.compile(r"(?<!\S)-[nr] *\d+")


def add_stand_ins(shell: Shell) -> None:
    timeit = shell.find_line_magic("timeit")

    def time_once(line: str, cell: str | None = None) -> Any:
        return timeit(f"-n1 -r1 {REPEATS.sub('', line)}", cell)

    for name in IDLE_MAGICS:
        shell.register_magic_function(lambda *_args: None, "line_cell", name)
    shell.register_magic_function(time_once, "line_cell", "timeit")
    shell.extension_manager.load_extension = _but_for_autoreload(shell.extension_manager)
    shell.extension_manager.reload_extension = shell.extension_manager.load_extension
    sys.meta_path.append(_LastResort())
    builtins.input = _no_input  # type: ignore[assignment]
    sys.breakpointhook = lambda *_args, **_options: None
    # The sandbox lets no file's mode or times be changed, which would stop every `shutil.copy`.
    shutil.copymode = shutil.copystat = lambda *_args, **_options: None
    marker.set(lambda *_args: None)  # checks are the judge's business


def _but_for_autoreload(manager: Any) -> Any:
    """That one would read every loaded module before each cell."""
    load = manager.load_extension
    return lambda name: None if name == "autoreload" else load(name)


def _no_input(_prompt: str = "") -> str:
    raise EOFError("input() cannot be answered during marking")


class _Colab(ModuleType):
    """Stands for `google.colab` and everything in it."""

    __path__: list[str] = []

    def __getattr__(self, name: str) -> "_Colab":
        if name.startswith("__"):
            raise AttributeError(name)
        return self

    def __call__(self, *_args: Any, **_kwargs: Any) -> None:
        Shell.instance().refuse(Refused.COMMAND, "google.colab")


class _LastResort:
    """Asked for each module that is missing. It notes those that the notebook itself wanted."""

    def find_spec(self, name: str, *_where: Any) -> ModuleSpec | None:
        if name == "google" or name.split(".")[:2] == ["google", "colab"]:
            return ModuleSpec(name, self, is_package=True)  # type: ignore[arg-type]
        importer = sys._getframe(1)
        while importer.f_back and "importlib" in importer.f_code.co_filename:
            importer = importer.f_back
        if importer.f_globals is Shell.instance().user_ns:
            Shell.instance().refuse(Refused.PACKAGE, name)
        return None

    def create_module(self, spec: ModuleSpec) -> ModuleType:
        return _Colab(spec.name)

    def exec_module(self, module: ModuleType) -> None:
        pass
