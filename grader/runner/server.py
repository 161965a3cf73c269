"""The process that holds a student's code and answers the judge's requests.

The student can change anything in here, so the judge believes nothing that it says about marks.
"""

import base64
import faulthandler
import importlib
import json
import os
import signal
import socket
import sys
import tempfile
from collections.abc import Callable
from contextlib import suppress
from typing import Any

from grader.runner import wire
from grader.runner.objects import Objects, Reply, failure, plain_refusal
from grader.runner.output import Stream
from grader.runner.refusals import refusal_behind
from grader.runner.seeds import seed_everything
from grader.runner.shell import Shell
from helpers.checks.diagnosis.cause import diagnosis


class Runner:
    """Each public method answers one kind of request."""

    def __init__(self, shell: Shell, ask_judge: Callable[[Reply], list[Any]]) -> None:
        self._shell, self._ask_judge = shell, ask_judge
        self._objects = Objects(shell, ask_judge)

    def use(self, is_new_test: bool, tensors: Any, method: str, arguments: Any) -> Reply:
        """A test's use of the student's objects."""
        if is_new_test:
            self._objects = Objects(self._shell, self._ask_judge)
        return self._objects.answer(tensors, method, arguments)

    def preload(self, modules: list[str]) -> Reply:
        for module in modules:
            with suppress(Exception):  # the student's own import will meet it again
                importlib.import_module(module)
        return {}

    def run(self, source: str, is_test: bool, safe_statements: int, draw: bool) -> Reply:
        shell = self._shell
        shell.begin(is_test, safe_statements, draw)
        signal.signal(signal.SIGINT, signal.default_int_handler)
        try:
            result = shell.run_cell(source, store_history=True)
        finally:
            signal.signal(signal.SIGINT, signal.SIG_IGN)
        error, output = result.error_before_exec or result.error_in_exec, shell.output
        return {
            "printed": output.text.getvalue(),
            "pictures": [_as_base64(picture) for picture in output.pictures],
            "value": output.value,
            "complaint": output.complaint,
            "error": "" if error is None else _in_words(error),
            "refusal": plain_refusal(shell.refusal or refusal_behind(error)),
            "safe_statements": shell.safe_statements,
        }

    def refusal_of(self, names: list[str]) -> Reply:
        return {"refusal": plain_refusal(self._shell.dependencies.refusal_of(names))}

    def diagnose(self, exercise: str, part: str) -> Reply:
        return {"diagnosis": diagnosis(exercise, self._shell.user_ns, part)}


def serve(
    judge: socket.socket, shell: Shell, confine: Callable[[str, float], None] | None = None
) -> None:
    """Settle into the scratch folder that the judge names, then answer until it hangs up."""
    incoming = judge.makefile("rb")

    def receive() -> Any:
        length = int.from_bytes(incoming.read(wire.HEADER))
        return json.loads(incoming.read(length)) if length else None

    def send(number: int, reply: Reply) -> None:
        judge.sendall(wire.frame(reply | {"to": number}))

    number, scratch, seconds, modules = receive()
    try:
        _settle(shell, scratch, modules)
        if confine:
            confine(scratch, seconds)
    except Exception as error:
        send(number, {"refused": repr(error)})
        return
    if sys.platform != "win32":
        faulthandler.enable(judge.fileno(), all_threads=False)  # tells a crash from an exit
    send(number, {"pid": os.getpid()})

    def answer_until_resumed() -> list[Any]:
        nonlocal number
        while request := receive():
            number, method, *arguments = request
            if method == "resume":
                return arguments
            try:
                reply = getattr(runner, method)(*arguments)
            except BaseException as error:
                reply = failure(error)
            send(number, reply)
        return []

    def ask_judge(question: Reply) -> list[Any]:
        """The question goes as a reply. The judge may make requests before it answers."""
        send(number, question)
        return answer_until_resumed()

    runner = Runner(shell, ask_judge)
    answer_until_resumed()


def _settle(shell: Shell, scratch: str, modules: list[str]) -> None:
    os.chdir(scratch)
    os.environ.update(HOME=scratch, TMPDIR=scratch, USER="student")
    tempfile.tempdir = scratch
    sys.path.insert(0, "")  # the working folder, as in a kernel
    for own in sys.modules.keys() & modules:  # the assignment has a module by that name
        for name in [name for name in sys.modules if name.partition(".")[0] == own]:
            del sys.modules[name]
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    nowhere = os.open(os.devnull, os.O_RDWR)
    for stream in (0, 1, 2):
        os.dup2(nowhere, stream)
    sys.stdout, sys.stderr = Stream(shell, is_stderr=False), Stream(shell, is_stderr=True)
    seed_everything()


def _in_words(error: BaseException) -> str:
    if isinstance(error, SyntaxError):
        where = f"line {error.lineno}: {(error.text or '').strip()}"
        return f"SyntaxError: {error.msg}, in {where}"[:500]
    return f"{type(error).__name__}: {error}"[:500]


def _as_base64(picture: str | bytes) -> str:
    return picture if isinstance(picture, str) else base64.b64encode(picture).decode()
