"""What marking could not do for a notebook that the student's own computer may have done.

A failed test that depends on such a thing is left open, so the runner tracks which names do.
"""

import ast
import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from enum import Enum
from types import ModuleType
from typing import Any

from grader.course.names import names_in

ANY_NAME = "*"
MAY_BIND_ANY_NAME = ("import *", "exec(", "run_line_magic('run'", "run_cell_magic(")


class Refused(Enum):
    """Each value completes the sentence "It depends on ..."."""

    PACKAGE = "a package that marking lacks"
    FILE = "a file, program or network that marking lacks"
    COMMAND = "a shell command, magic or Colab call that marking does not run"
    INPUT = "typed input"
    GPU = "a graphics card"
    MEMORY = "more memory than marking allows"
    SPACE = "more files or threads than marking allows"
    TIME = "a statement that had to be stopped"
    CRASH = "a library that crashed during marking"


# How errors begin that are told by their name and text.
SIGNS = {
    Refused.MEMORY: r"\w*MemoryError",
    Refused.COMMAND: "UsageError",  # IPython's, for a magic that it does not know
    Refused.INPUT: "EOFError: input|BdbQuit",
    Refused.FILE: "OperationalError: (disk I/O|unable to open|attempt to write a readonly)",
    Refused.GPU: r"(Assertion|Runtime)Error: .*\b(CUDA|NVIDIA|MPS)\b",
}


@dataclass(frozen=True)
class Refusal:
    kind: Refused
    detail: str = ""  # in the runner's words


def refusal_behind(error: BaseException | None) -> Refusal | None:
    """The refusal that an error, or one that led to it, amounts to."""
    for _ in range(10):  # a chain of errors can be a circle
        if error is None:
            break
        if kind := _kind(error):
            return Refusal(kind, f"{type(error).__name__}: {error}"[:200])
        error = error.__cause__ or error.__context__
    return None


def refusal_in(reply: Mapping[str, Any]) -> Refusal | None:
    """The refusal that a runner reports. A false report gains it only a tutor's attention."""
    match reply.get("refusal"):
        case [str(kind), str(detail)] if kind in Refused.__members__:
            return Refusal(Refused[kind], detail[:200])
    return None


def _kind(error: BaseException) -> Refused | None:
    if isinstance(error, ImportError):
        return None if "cannot import name" in str(error) else Refused.PACKAGE
    if isinstance(error, OSError) and (error.errno or "not found" in str(error)):
        return Refused.FILE
    text = f"{type(error).__name__}: {error}"[:500]
    return next((kind for kind, sign in SIGNS.items() if re.match(sign, text)), None)


@dataclass
class Dependencies:
    """The statements that have run, and the names that refused ones would have given a value."""

    namespace: Mapping[str, Any]
    statements: list[ast.stmt] = field(default_factory=list)
    spoilt: dict[str, Refusal] = field(default_factory=dict)
    _uses: dict[str, set[str]] = field(default_factory=dict)  # by the name that a statement binds

    def refuse(self, statement: ast.stmt, refusal: Refusal) -> None:
        source = ast.unparse(statement)
        names = names_in(source)
        # It may have been meant to change a value, as `table.update(...)` does.
        values = {name for name in names.uses if self._holds_data(name)}
        anything = [ANY_NAME] if any(sign in source for sign in MAY_BIND_ANY_NAME) else []
        for name in (*names.binds, *values, *anything):
            self.spoilt.setdefault(name, refusal)

    def note_success(self, statement: ast.stmt) -> None:
        """A name that is given a new value no longer depends on what was refused before."""
        if self.spoilt and isinstance(statement, ast.Assign | ast.FunctionDef):
            names = names_in(ast.unparse(statement))
            for name in names.binds - names.uses:
                self.spoilt.pop(name, None)

    def refusal_of(self, names: Iterable[str]) -> Refusal | None:
        """A refusal on which one of these names depends, directly or not."""
        if not self.spoilt:
            return None
        while self.statements:  # read only now, since most notebooks are refused nothing
            found = names_in(ast.unparse(self.statements.pop()))
            for name in found.binds:
                self._uses.setdefault(name, set()).update(found.uses)
        reached, waiting = set(names), sorted(names)
        for name in waiting:
            if name in self.spoilt:
                return self.spoilt[name]
            waiting += sorted(self._uses.get(name, set()) - reached)
            reached.update(waiting)
        return None

    def _holds_data(self, name: str) -> bool:
        value = self.namespace.get(name, print)
        return not callable(value) and not isinstance(value, ModuleType)
