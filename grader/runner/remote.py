"""One test's use of a runner: its requests, and the runner's calls to functions that it passed."""

import inspect
import io
import pickle
from collections.abc import Iterable
from contextlib import suppress
from typing import Any

from grader.runner import limits, wire
from grader.runner.changes import copy_changes, error_from
from grader.runner.connection import Connection
from grader.runner.proxies import Remote, remote
from grader.runner.refusals import Refusal, Refused, refusal_in
from grader.runner.tensors import Tensors, is_tensor
from grader.runner.watch import Stopped

TOO_ODD = "returned something too large or too odd to check"
MOST_CALLS = 100_000  # to the functions that one test passes
DEEPEST = 20  # calls within calls, to and fro


class CannotBePassed(TypeError):
    """A limit of the grader, which `course build` reports to the test's author."""


class Link:
    def __init__(self, connection: Connection, tensors: bool = False) -> None:
        """Without `tensors`, they arrive as arrays until the test passes one itself."""
        self.connection = connection
        self.refusal: Refusal | None = None  # one that a call has met
        self._tensors = Tensors(in_judge=True, in_use=tensors)
        self._remotes: dict[int, Remote] = {}
        self._functions: dict[int, Any] = {}  # all that the runner may call
        self._numbers: dict[int, int] = {}
        self._calls, self._depth, self._is_new = 0, 0, True

    def look_up(self, names: Iterable[str]) -> dict[str, Any]:
        wanted = sorted(names)
        found = self.ask("look_up", wanted)
        return {name: found[name] for name in wanted if isinstance(found, dict) and name in found}

    def ask(self, method: str, *arguments: Any) -> Any:
        """What a method of the runner's `Objects` returns."""
        encoded, is_new, self._is_new = self._encode(arguments), self._is_new, False
        reply = self._exchange(["use", is_new, self._news(), method, encoded])
        while "call" in reply:
            outcome = self._call_for_runner(reply["call"])
            reply = self._exchange(["resume", self._news(), outcome])
        print(str(reply.get("printed", ""))[: limits.OUTPUT_CHARACTERS], end="")
        if "raised" in reply:
            error = error_from(reply)
            error.students_line = str(reply.get("line"))[:200]
            raise error
        if "arguments" in reply and method == "call":
            copy_changes(arguments[1:], self._decode(reply["arguments"]))
        return self._decode(reply.get("value"))

    def _exchange(self, request: list[Any]) -> dict[str, Any]:
        reply = self.connection.ask(request)
        refusal = refusal_in(reply)
        # Memory that runs out after a long run went to an endless loop, as it would anywhere.
        if refusal and not (refusal.kind is Refused.MEMORY and self.connection.has_run_long()):
            self.refusal = refusal
        if self._tensors.in_use and reply.get("tensors"):
            try:
                self._tensors.take_news(self._decode(reply["tensors"]))
            except Exception as error:
                raise Stopped(TOO_ODD) from error
        return reply

    def _call_for_runner(self, call: Any) -> dict[str, Any]:
        """The runner learns what the function returns, or the kind of its error, and no more."""
        self._calls += 1
        if self._calls > MOST_CALLS or self._depth >= DEEPEST:
            raise Stopped("called the function that it was given too many times")
        match self._decode(call):
            case [int(number), tuple(args), dict(kwargs)] if number in self._functions:
                function = self._functions[number]
            case _:
                raise Stopped(TOO_ODD)
        self._depth += 1
        try:
            return {"value": self._encode(function(*args, **kwargs))}
        except AssertionError:
            raise  # the test's own verdict, which the student's code must not catch
        except Exception as error:
            kinds = [kind.__name__ for kind in type(error).__mro__]
            return {"raised": kinds, "message": "in the function that was passed in"}
        finally:
            self._depth -= 1

    def _news(self) -> Any:
        return self._encode(self._tensors.news()) if self._tensors.in_use else None

    def _encode(self, value: Any) -> Any:
        return wire.encode(value, self._describe)

    def _describe(self, thing: Any) -> list[Any]:
        if isinstance(thing, Remote):
            return ["held", thing._number]
        if is_tensor(thing):
            self._tensors.in_use = True
            return self._tensors.describe(thing)
        with suppress(pickle.PicklingError, AttributeError, TypeError):
            if not _is_method(thing):
                return self._copy_of(thing)
        if not callable(thing):
            raise CannotBePassed(f"A test cannot pass a {type(thing).__name__}.")
        number = self._numbers.setdefault(id(thing), len(self._numbers))
        self._functions[number] = thing
        return ["function", number]

    def _copy_of(self, thing: Any) -> list[Any]:
        """A library's object, such as a model. Pickles go to the runner, and never come back."""
        parts: list[Any] = []

        class Pickler(pickle.Pickler):
            def persistent_id(self, part: Any) -> int | None:
                if not (isinstance(part, Remote) or is_tensor(part)):
                    return None
                parts.append(part)
                return len(parts) - 1

        Pickler(pickled := io.BytesIO()).dump(thing)
        return ["copy", pickled.getvalue(), parts]

    def _decode(self, data: Any) -> Any:
        try:
            return wire.decode(data, self._rebuild)
        except Exception as error:
            raise Stopped(TOO_ODD) from error

    def _rebuild(self, description: Any) -> Any:
        match description:
            case ["held", int(number), *about]:
                if number not in self._remotes:
                    self._remotes[number] = remote(self.ask, number, *about)
                return self._remotes[number]
            case ["function", int(number)]:
                return self._functions[number]
        return self._tensors.rebuild(description)


def _is_method(thing: Any) -> bool:
    """A copy of `calls.append` would append to a copy of `calls`."""
    owner = getattr(thing, "__self__", None)
    return inspect.isroutine(thing) and owner is not None and not inspect.ismodule(owner)
