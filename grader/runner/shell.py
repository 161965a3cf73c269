"""The IPython in which a student's cells run. What only suits their own machine does nothing."""

import builtins
import sys
from importlib.machinery import ModuleSpec
from types import ModuleType
from typing import Any

from IPython.core.interactiveshell import InteractiveShell
from traitlets.config import Config

IDLE_MAGICS = (
    "pip",
    "conda",
    "mamba",
    "micromamba",
    "uv",
    "matplotlib",
    "timeit",
    "load_ext",
    "cd",
)


class Shell(InteractiveShell):
    statements_done = 0  # in the current cell
    statements_allowed = sys.maxsize

    async def run_code(self, code_obj: Any, result: Any = None, *, async_: bool = False) -> bool:
        """Run one top-level statement. True ends the cell."""
        if self.statements_done >= self.statements_allowed:
            return True
        failed = await super().run_code(code_obj, result, async_=async_)
        # A file, package or program of the student's is missing here, but was not for them.
        if failed and not isinstance(result.error_in_exec, OSError | ImportError):
            return True
        self.statements_done += 1
        return False

    def showtraceback(self, exc_tuple: Any = None, *_args: Any, **_kwargs: Any) -> None:
        error = exc_tuple[1] if exc_tuple else sys.exception()
        print(f"{type(error).__name__}: {error}")

    def showsyntaxerror(self, *_args: Any, **_kwargs: Any) -> None:
        self.showtraceback()

    def system(self, command: str) -> None:
        print("(Shell commands are skipped during marking.)")

    def ask_exit(self) -> None:
        pass

    def init_virtualenv(self) -> None:
        pass


class _Colab(ModuleType):
    """Stands for `google.colab` and everything in it."""

    __path__: list[str] = []

    def __getattr__(self, name: str) -> "_Colab":
        if name.startswith("__"):
            raise AttributeError(name)
        return self

    def __call__(self, *_args: Any, **_kwargs: Any) -> None:
        pass


class _ColabImporter:
    def find_spec(self, name: str, *_where: Any) -> ModuleSpec | None:
        ours = name == "google" or name.split(".")[:2] == ["google", "colab"]
        return ModuleSpec(name, self, is_package=True) if ours else None  # type: ignore[arg-type]

    def create_module(self, spec: ModuleSpec) -> ModuleType:
        return _Colab(spec.name)

    def exec_module(self, module: ModuleType) -> None:
        pass


def _no_input(_prompt: str = "") -> str:
    raise EOFError("input() cannot be answered during marking")


def make_shell(profile: str) -> Shell:
    config = Config({"HistoryManager": {"enabled": False}})
    shell = Shell.instance(config=config, ipython_dir=profile, cache_size=0)
    shell.display_formatter.active_types = ["text/plain"]
    shell.display_formatter.ipython_display_formatter.enabled = False  # figures are not drawn
    for name in IDLE_MAGICS:
        shell.register_magic_function(lambda *_args: None, "line_cell", name)
    sys.meta_path.append(_ColabImporter())
    builtins.input = _no_input  # type: ignore[assignment]
    return shell
