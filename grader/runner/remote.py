"""The student's objects as a test sees them: each use is a request to the runner."""

import builtins
from collections.abc import Iterable
from functools import lru_cache
from typing import Any

import numpy as np

from grader.runner import limits, wire
from grader.runner.connection import Connection
from grader.runner.refusals import Refusal, Refused, refusal_in
from grader.runner.watch import Stopped

TOO_ODD = "returned something too large or too odd to check"


class Remote:
    """A function, class or instance that stays in the runner. It equals nothing but itself."""

    _link: "Link"
    _number: int

    def __call__(self, *args: Any, **kwargs: Any) -> Any:
        return self._link.call(self._number, args, kwargs)

    def __getattr__(self, name: str) -> Any:
        # NumPy would ask for __array_interface__, and read whatever address it was given.
        if name.startswith("_"):
            raise AttributeError(name)
        return self._link.value_of(["get", self._number, name])

    def __setattr__(self, name: str, value: Any) -> None:
        self._link.value_of(["set", self._number, name, self._link.encode(value)])

    def __instancecheck__(self, value: Any) -> bool:
        return self._link.value_of(["is_instance", self._number, self._link.encode(value)]) is True


class Link:
    """One test's use of a runner."""

    def __init__(self, connection: Connection) -> None:
        self.connection = connection
        self.remotes: dict[int, Remote] = {}
        self.refusal: Refusal | None = None  # one that a call has met
        self.raised: type | None = None  # the kind of the last error in a call

    def look_up(self, names: Iterable[str]) -> dict[str, Any]:
        wanted = sorted(names)
        found = self.value_of(["look_up", wanted])
        return {name: found[name] for name in wanted if isinstance(found, dict) and name in found}

    def value_of(self, request: list[Any]) -> Any:
        return self._decode(self._ask(request).get("value"))

    def call(self, number: int, args: tuple[Any, ...], kwargs: dict[str, Any]) -> Any:
        reply = self._ask(["call", number, self.encode([args, kwargs])])
        print(str(reply.get("printed", ""))[: limits.OUTPUT_CHARACTERS], end="")
        if "arguments" in reply:
            _copy_changes((args, kwargs), self._decode(reply["arguments"]))
        return self._decode(reply.get("value"))

    def encode(self, value: Any) -> Any:
        def number(thing: Any) -> list[Any]:
            if not isinstance(thing, Remote):
                raise TypeError(f"A test can pass only plain data, not a {type(thing).__name__}.")
            return [thing._number, type(thing).__name__]

        return wire.encode(value, number)

    def _ask(self, request: list[Any]) -> dict[str, Any]:
        reply = self.connection.ask(request)
        self._note(refusal_in(reply))
        if "raised" not in reply:
            return reply
        kinds = reply["raised"] if isinstance(reply["raised"], list) else []
        error = _error_class(tuple(_name(kind, "Exception") for kind in kinds[:20]))(
            str(reply.get("message"))[:500]
        )
        error.students_line, self.raised = str(reply.get("line"))[:200], type(error)
        raise error

    def _note(self, refusal: Refusal | None) -> None:
        # Memory that runs out after a long run went to an endless loop, as it would anywhere.
        if refusal and not (refusal.kind is Refused.MEMORY and self.connection.has_run_long()):
            self.refusal = refusal

    def _decode(self, data: Any) -> Any:
        try:
            return wire.decode(data, self._remote)
        except Exception as error:
            raise Stopped(TOO_ODD) from error

    def _remote(self, handle: list[Any]) -> Remote:
        number, name = int(handle[0]), _name(handle[1], "object")
        if number not in self.remotes:
            self.remotes[number] = remote = _remote_class(name)()
            vars(remote).update(_link=self, _number=number)
        return self.remotes[number]


def _name(text: Any, otherwise: str) -> str:
    return text if isinstance(text, str) and len(text) < 60 and text.isidentifier() else otherwise


@lru_cache(maxsize=256)
def _remote_class(name: str) -> type:
    return type(name, (Remote,), {})


@lru_cache(maxsize=256)
def _error_class(kinds: tuple[str, ...]) -> type:
    """A class named as the student's error was, which `except` catches as its built-in ancestor."""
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


def _copy_changes(ours: Any, theirs: Any) -> None:
    """Do to the test's arguments what the student's code did to its copies."""
    if isinstance(ours, tuple) and isinstance(theirs, tuple | list):
        for mine, changed in zip(ours, theirs, strict=False):
            _copy_changes(mine, changed)
    elif isinstance(ours, np.ndarray) and np.shape(theirs) == ours.shape:
        ours[...] = theirs
    elif isinstance(ours, list) and isinstance(theirs, list):
        _copy_changes(tuple(ours), theirs)
        ours[:] = theirs
    elif isinstance(ours, dict | set) and isinstance(theirs, type(ours)):
        if isinstance(ours, dict) and isinstance(theirs, dict):
            for key in ours.keys() & theirs.keys():
                _copy_changes(ours[key], theirs[key])
        ours.clear()
        ours.update(theirs)
