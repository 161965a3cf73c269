"""The process that holds a student's code and answers the judge's requests.

The student can change anything in here, so the judge believes nothing that it says about marks.
"""

import json
import os
import random
import signal
import socket
import sys
import tempfile
from collections.abc import Callable
from contextlib import redirect_stderr, redirect_stdout
from typing import Any

import numpy as np

from grader.runner import limits, wire
from grader.runner.shell import Shell
from helpers.checks.attempt import students_line
from helpers.checks.runaway import CappedText


class Runner:
    """Each public method answers one kind of request."""

    def __init__(self, shell: Shell) -> None:
        self._shell = shell
        self._held: dict[int, Any] = {}  # objects that the judge knows by number
        self._numbers: dict[int, int] = {}

    def run(self, source: str, statements: int | None) -> dict[str, Any]:
        self._shell.statements_done = 0
        self._shell.statements_allowed = sys.maxsize if statements is None else statements
        printed = CappedText(limits.OUTPUT_CHARACTERS)
        signal.signal(signal.SIGINT, signal.default_int_handler)
        try:
            with redirect_stdout(printed), redirect_stderr(printed):
                self._shell.run_cell(source)
        finally:
            signal.signal(signal.SIGINT, signal.SIG_IGN)
        return {"printed": printed.getvalue(), "statements": self._shell.statements_done}

    def look_up(self, names: list[str]) -> dict[str, Any]:
        defined = self._shell.user_ns
        return {"value": self._encode({name: defined[name] for name in names if name in defined})}

    def get(self, number: int, name: str) -> dict[str, Any]:
        return {"value": self._encode(getattr(self._held[number], name))}

    def set(self, number: int, name: str, value: Any) -> dict[str, Any]:
        setattr(self._held[number], name, self._decode(value))
        return {"value": None}

    def is_instance(self, number: int, value: Any) -> dict[str, Any]:
        return {"value": isinstance(self._decode(value), self._held[number])}

    def call(self, number: int, arguments: Any) -> dict[str, Any]:
        args, kwargs = self._decode(arguments)
        printed = CappedText(limits.OUTPUT_CHARACTERS)
        with redirect_stdout(printed):
            value = self._held[number](*args, **kwargs)
        reply = {"value": self._encode(value), "printed": printed.getvalue()}
        if wire.frame(after := self._encode([args, kwargs])) != wire.frame(arguments):
            reply["arguments"] = after
        return reply

    def _encode(self, value: Any) -> Any:
        def hold(thing: Any) -> list[Any]:
            number = self._numbers.setdefault(id(thing), len(self._numbers))
            self._held[number] = thing
            return [number, type(thing).__name__]

        return wire.encode(value, hold)

    def _decode(self, data: Any) -> Any:
        return wire.decode(data, lambda handle: self._held[handle[0]])


def serve(
    judge: socket.socket, shell: Shell, confine: Callable[[str, float], None] | None = None
) -> None:
    """Settle into the scratch folder that the judge names, then answer until it hangs up."""
    incoming = judge.makefile("rb")

    def receive() -> Any:
        length = int.from_bytes(incoming.read(wire.HEADER))
        return json.loads(incoming.read(length)) if length else None

    def send(number: int, reply: dict[str, Any]) -> None:
        judge.sendall(wire.frame(reply | {"to": number}))

    number, scratch, seconds = receive()
    try:
        _settle(scratch)
        if confine:
            confine(scratch, seconds)
    except Exception as error:
        send(number, {"refused": repr(error)})
        return
    send(number, {"pid": os.getpid()})
    runner = Runner(shell)
    while request := receive():
        number, method, *arguments = request
        try:
            reply = getattr(runner, method)(*arguments)
        except BaseException as error:
            kinds = [kind.__name__ for kind in type(error).__mro__]
            reply = {"raised": kinds, "message": str(error)[:500], "line": students_line(error)}
        send(number, reply)


def _settle(scratch: str) -> None:
    os.chdir(scratch)
    os.environ.update(HOME=scratch, TMPDIR=scratch, USER="student")
    tempfile.tempdir = scratch
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    nowhere = os.open(os.devnull, os.O_RDWR)
    for stream in (0, 1, 2):
        os.dup2(nowhere, stream)
    # Code that forgets its seed must still get the same mark each time.
    random.seed(0)
    np.random.seed(0)  # noqa: NPY002
    np.random.bit_generator.randbits = random.Random(0).getrandbits  # type: ignore[attr-defined]
