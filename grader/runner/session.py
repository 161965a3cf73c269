"""One run through a student's notebook. If the runner is lost, a new one catches up."""

import math
from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any

from grader.runner import limits
from grader.runner.connection import ENDED, Connection
from grader.runner.launcher import Launcher
from grader.runner.limits import ALL, NONE, Limits
from grader.runner.refusals import Refusal, refusal_in
from grader.runner.remote import Link
from grader.runner.watch import Stopped


class OutOfTime(Exception):
    """The notebook as a whole has used up its time."""


@dataclass(frozen=True)
class CellRun:
    """What running a cell came to. All but `stopped` is the runner's word."""

    printed: str = ""
    pictures: tuple[str, ...] = ()  # PNG, as base64
    value: str | None = None
    complaint: str = ""
    error: str = ""
    refusal: Refusal | None = None
    stopped: str = ""


@dataclass
class Session:
    launcher: Launcher
    limits: Limits
    files: Mapping[str, bytes]  # the student's own
    libraries: Sequence[str]  # to import before the clock starts
    tensors: bool = False  # tests get them as tensors, not as arrays
    for_author: bool = False  # it holds the solutions, so nothing is kept from the reader
    has_seen_secrets: bool = False
    choices: dict[str, dict[str, Any]] = field(default_factory=dict)  # as first made, by exercise
    _connection: Connection | None = None
    _history: list[tuple[str, bool]] = field(default_factory=list)  # with whether it is a test
    _spent: float = 0.0  # in this run, less what the present runner has used
    # For each cell that had to be stopped: how many of its statements are safe to run again.
    _safe_statements: dict[str, int] = field(default_factory=dict)

    @property
    def must_keep_quiet(self) -> bool:
        """Whether what the runner says may hold a secret that its reader must not see."""
        return self.has_seen_secrets and not self.for_author

    def start_over(self) -> None:
        """Begin another run, with an allowance of its own."""
        self.close()
        self._history, self._spent, self.has_seen_secrets = [], 0.0, False

    def run(self, source: str, is_test: bool = False, draw: bool = False) -> CellRun:
        ran = self._run(self._ready(), source, is_test, draw)
        if ran.stopped == ENDED:  # something outside may have killed it
            del self._safe_statements[source]
            ran = self._run(self._ready(), source, is_test, draw)
        self._history.append((source, is_test))
        return ran

    def link(self, seconds_a_call: float = math.inf) -> Link:
        connection = self._ready()
        connection.allow(self.limits.cell_seconds, seconds_a_call)
        return Link(connection, self.tensors)

    def ask(self, *request: Any) -> dict[str, Any]:
        """A question about the notebook, whose answer can be done without."""
        with suppress(Stopped):
            return self.link(self.limits.example_seconds).connection.ask(list(request))
        self.runner_lost()
        return {}

    def refusal_of(self, names: Iterable[str]) -> Refusal | None:
        return refusal_in(self.ask("refusal_of", sorted(names)))

    def close(self) -> None:
        if self._connection:
            self._spent += self._connection.used()
            self._connection.close()
            self._connection = None

    def runner_lost(self) -> None:
        """Drop the runner, and fail if it is the grader that is going down, not the student."""
        self.close()
        Connection(self.launcher, {}).close()

    def _ready(self) -> Connection:
        while self._connection is None:
            self._catch_up()
        if self._spent + self._connection.used() > self.limits.notebook_seconds:
            raise OutOfTime
        return self._connection

    def _catch_up(self) -> None:
        """Bring a new runner to where the last one was. That is not charged to the student."""
        if self._spent > self.limits.notebook_seconds:
            raise OutOfTime
        self._connection = connection = Connection(self.launcher, self.files)
        if self.libraries:
            connection.allow(limits.IMPORT_SECONDS)
            try:
                connection.ask(["preload", self.libraries])
            except Stopped:  # the student's own import will meet this again
                self.libraries = []
                return self.runner_lost()
        for source, is_test in self._history:
            self._run(connection, source, is_test, draw=False)
            if self._connection is None:
                return
        self._spent -= connection.used()

    def _run(self, connection: Connection, source: str, is_test: bool, draw: bool) -> CellRun:
        safe = self._safe_statements.get(source, ALL)
        if safe < NONE or (is_test and safe != ALL):
            return CellRun(stopped="had been stopped before")
        connection.allow(self.limits.cell_seconds, gently=True)
        try:
            reply = connection.ask(["run", source, is_test, safe, draw])
            connection.check_disk()
        except Stopped as stopped:
            # Next time it runs only its definitions; then nothing; then it is not even sent.
            self._safe_statements[source] = min(0, safe - 1)
            self.runner_lost()
            return CellRun(
                stopped=str(stopped), refusal=stopped.refused and Refusal(stopped.refused)
            )
        if not connection.interrupted:
            return _cell_run(reply)
        done = reply.get("safe_statements")
        if not (isinstance(done, int) and 0 <= done < safe):
            done = min(safe - 1, NONE)
        self._safe_statements[source] = done
        return _cell_run(reply, connection.too_slow)


def _cell_run(reply: dict[str, Any], stopped: str = "") -> CellRun:
    def text(name: str) -> str:
        found = reply.get(name)
        return found[: limits.OUTPUT_CHARACTERS + 100] if isinstance(found, str) else ""

    pictures = reply["pictures"] if isinstance(reply.get("pictures"), list) else []
    return CellRun(
        printed=text("printed"),
        pictures=tuple(one for one in pictures[: limits.PICTURES] if isinstance(one, str)),
        value=text("value") or None,
        complaint=text("complaint"),
        error=text("error") or ("an error" if "raised" in reply else ""),
        refusal=refusal_in(reply),
        stopped=stopped,
    )
