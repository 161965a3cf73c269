"""A student's notebook under way. If the runner is lost, a new one catches up and carries on."""

import time
from dataclasses import dataclass, field

from grader.runner import limits
from grader.runner.connection import Connection, Stopped
from grader.runner.launcher import Launcher
from grader.runner.remote import Link


class OutOfTime(Exception):
    """The notebook as a whole has used up its time."""


@dataclass
class Session:
    launcher: Launcher
    own_lines: frozenset[str]  # of the student's code: the only lines that feedback may quote
    started: float | None = None
    connection: Connection | None = None
    history: list[str] = field(default_factory=list)
    # For each cell that had to be stopped: how many of its statements are safe to run again.
    safe_statements: dict[str, int] = field(default_factory=dict)

    def run(self, source: str) -> tuple[str, str]:
        """Run a cell. Returns what it printed and, if it had to be stopped, why."""
        outcome = self._run(self._ready(), source)
        self.history.append(source)
        return outcome

    def link(self) -> Link:
        return Link(self._ready(), self._deadline(), self.own_lines)

    def drop_runner(self) -> None:
        if self.connection:
            self.connection.close()
            self.connection = None

    def runner_lost(self) -> None:
        """Drop the runner, and fail if it is the grader that is going down, not the student."""
        self.drop_runner()
        Connection(self.launcher).close()

    def start_over(self) -> None:
        self.drop_runner()
        self.history.clear()

    def _ready(self) -> Connection:
        while self.connection is None:
            self.connection = connection = Connection(self.launcher)
            self.started = self.started or time.monotonic()
            for source in self.history:
                if self.connection:
                    self._run(connection, source)
        return self.connection

    def _run(self, connection: Connection, source: str) -> tuple[str, str]:
        statements = self.safe_statements.get(source)
        if statements == 0:
            return "", ""
        try:
            reply = connection.ask(["run", source, statements], self._deadline(), gently=True)
        except Stopped as stopped:
            self.safe_statements[source] = 0
            self.runner_lost()
            return "", str(stopped)
        printed = str(reply.get("printed", ""))[: limits.OUTPUT_CHARACTERS + 100]
        if connection.interrupted:
            done = reply.get("statements")
            self.safe_statements[source] = done if isinstance(done, int) else 0
            return printed.removesuffix("KeyboardInterrupt: \n"), connection.too_slow
        return printed, ""

    def _deadline(self) -> float:
        now, allowed = time.monotonic(), self.launcher.limits
        if self.started and now - self.started > allowed.notebook_seconds:
            raise OutOfTime
        return now + allowed.cell_seconds
