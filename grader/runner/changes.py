"""What a call leaves behind on the other side of the pipe: changed arguments, or an error."""

import builtins
from functools import lru_cache
from typing import Any

import numpy as np

from grader.runner.proxies import safe_name
from grader.runner.tables import is_table
from grader.runner.tensors import is_tensor, overwrite


def error_from(reply: dict[str, Any]) -> Any:
    """The error that the other side reports."""
    kinds = reply["raised"] if isinstance(reply["raised"], list) else []
    made = _error_class(tuple(safe_name(kind, "Exception") for kind in kinds[:20]))
    return made(str(reply.get("message"))[:500])


@lru_cache(maxsize=256)
def _error_class(kinds: tuple[str, ...]) -> type:
    """A class named as the error was, which `except` catches as its built-in ancestor."""
    ancestors = [getattr(builtins, kind, None) for kind in kinds]
    usable = (
        kind
        for kind in ancestors
        if isinstance(kind, type)
        and issubclass(kind, Exception)
        # A test's own loop would take StopIteration for its end; the others take special arguments.
        and not issubclass(kind, StopIteration | UnicodeError | ExceptionGroup)
    )
    name = kinds[0] if kinds else "Exception"
    return type(name, (next(usable, Exception),), {"__str__": Exception.__str__})


def copy_changes(ours: Any, theirs: Any) -> None:
    """Do to the test's arguments what the student's code did to its copies."""
    if isinstance(ours, tuple) and isinstance(theirs, tuple | list):
        for mine, changed in zip(ours, theirs, strict=False):
            copy_changes(mine, changed)
    elif isinstance(ours, np.ndarray) and np.shape(theirs) == ours.shape:
        ours[...] = theirs
    elif is_tensor(ours) and is_tensor(theirs) and ours is not theirs:
        overwrite(ours, theirs)
    elif is_table(ours) and type(theirs) is type(ours):
        ours._update_inplace(theirs)  # as `inplace=True` does; there is no public way
    elif isinstance(ours, list) and isinstance(theirs, list):
        copy_changes(tuple(ours), theirs)
        ours[:] = theirs
    elif isinstance(ours, dict | set) and isinstance(theirs, type(ours)):
        if isinstance(ours, dict) and isinstance(theirs, dict):
            for key in ours.keys() & theirs.keys():
                copy_changes(ours[key], theirs[key])
        ours.clear()
        ours.update(theirs)
