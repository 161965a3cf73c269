"""Mark one notebook, in three steps.

1. The visible checks. Only their text is kept, since the runner has seen nothing secret yet.
2. The hidden tests, where the check passed.
3. Follow-through: failed tests again, with the solutions of the failed exercises they build on.
"""

from collections.abc import Iterator
from dataclasses import dataclass, field

from grader.course.assignment import Cell, Exercise, Notebook
from grader.course.names import names_in
from grader.grading.one_test import BLANK, advice_on, run_test
from grader.grading.plan import Plan, Run, Test
from grader.grading.results import CellResult, CellStatus
from grader.runner.launcher import Launcher
from grader.runner.session import OutOfTime, Session

UNDECIDED = CellResult(CellStatus.OPEN, "Your notebook ran out of time before this was marked.")
FOLLOW_THROUGH = "Right, once the earlier exercises that it builds on are put right."
STILL_WRONG = "It fails even with the earlier exercises put right."


@dataclass
class NotebookResult:
    cells: dict[str, CellResult] = field(default_factory=dict)  # by test
    printed: dict[int, str] = field(default_factory=dict)  # by cell, for those that were run
    stopped: dict[int, str] = field(default_factory=dict)
    out_of_time: bool = False


def judge_notebook(notebook: Notebook, plan: Plan, launcher: Launcher) -> NotebookResult:
    marking = _Marking(notebook, plan, launcher)
    try:
        marking.visible_checks()
        marking.hidden_tests()
        marking.follow_through()
    except OutOfTime:
        marking.give_up()
    finally:
        marking.session.drop_runner()
    return marking.judgement


class _Marking:
    def __init__(self, notebook: Notebook, plan: Plan, launcher: Launcher) -> None:
        self.exercises, self.plan = notebook.coded, plan
        self.names = frozenset[str]().union(*(one.defines for one in self.exercises))
        self.session = Session(launcher, plan.own_lines)
        self.judgement = NotebookResult()
        self.cells = self.judgement.cells
        self.unconfirmed: set[str] = set()  # tests whose visible part alone has passed
        for exercise in self.exercises:
            if exercise.key not in plan.answers:
                self.cells.update({test.key: BLANK for test in exercise.tests})

    def visible_checks(self) -> None:
        pending = {test.key for one in self.exercises for test in one.tests} - self.cells.keys()
        for step in self._steps(pending, to_the_end=True):
            if isinstance(step, Run):
                self._run_and_keep_output(step)
            elif waits_for := self._stopped(step.exercise.builds_on):
                why = f"This builds on {waits_for[0].label}, which does not finish."
                self.cells[step.cell.key] = CellResult(CellStatus.WRONG, why)
            elif (outcome := self._examine(step.cell, hidden=False)).passed:
                pending.remove(step.cell.key)
                self.unconfirmed.add(step.cell.key)
                self.cells.pop(step.cell.key, None)
            else:
                self.cells[step.cell.key] = outcome

    def hidden_tests(self) -> None:
        # Starting a runner costs more than most tests, so try the one that is there. A later cell
        # may have spoilt a name, so only a pass counts; the rest are run in their proper place.
        for test in (test for one in self.exercises for test in one.tests):
            if test.key in self.unconfirmed and (outcome := self._examine(test, True)).passed:
                self.cells[test.key] = outcome
                self.unconfirmed.remove(test.key)
        pending = set(self.unconfirmed)
        for step in self._steps(pending):
            if isinstance(step, Run):
                self.session.run(step.source)
                continue
            self.cells[step.cell.key] = self._examine(step.cell, hidden=True)
            if self.cells[step.cell.key].passed:
                pending.remove(step.cell.key)
            self.unconfirmed.discard(step.cell.key)

    def follow_through(self) -> None:
        hopeful = [one for one in self._failed() if self._may_follow_through(one)]
        pending = {test.key for one in hopeful for test in self._failed_tests(one)}
        needed = frozenset[str]().union(*(one.builds_on for one in hopeful))
        replaced: list[Exercise] = []
        for step in self._steps(pending, every_test=True):
            if isinstance(step, Run):
                self.session.run(step.source)
                for exercise in replaced:  # a later cell of theirs may bring their version back
                    if not step.answers and exercise.defines & names_in(step.source).binds:
                        self.session.run(exercise.answer.source)
                continue
            if step.cell.key in pending and self._retry(step.exercise, step.cell):
                pending.remove(step.cell.key)
            # Only after its last test, or the solution itself would be marked.
            exercise = step.exercise
            untested = not any(test.key in pending for test in exercise.tests)
            due = (untested or step.last) and exercise not in replaced
            if due and exercise.key in needed and self._failed_tests(exercise):
                self.session.run(exercise.answer.source)
                replaced.append(exercise)

    def give_up(self) -> None:
        """Whatever could still have earned marks is left to the tutor."""
        self.judgement.out_of_time = True
        for exercise in self.exercises:
            for test in exercise.tests:
                if test.key in self.unconfirmed or test.key not in self.cells:
                    self.cells[test.key] = UNDECIDED
        for exercise in filter(self._may_follow_through, self._failed()):
            self.cells.update({test.key: UNDECIDED for test in self._failed_tests(exercise)})

    def _steps(
        self, pending: set[str], to_the_end: bool = False, every_test: bool = False
    ) -> Iterator[Run | Test]:
        """The plan in a fresh runner, for as long as a test in `pending` is still to come."""
        self.session.start_over()
        tests = [(i, s.cell.key) for i, s in enumerate(self.plan.steps) if isinstance(s, Test)]
        for index, step in enumerate(self.plan.steps):
            if not to_the_end and not any(i >= index and key in pending for i, key in tests):
                return
            if isinstance(step, Run) or every_test or step.cell.key in pending:
                yield step

    def _retry(self, exercise: Exercise, test: Cell) -> bool:
        """This runner holds solutions, so all that is kept is the mark and our own words."""
        outcome = self._examine(test, hidden=False)
        if outcome.passed:
            outcome = self._examine(test, hidden=True)
        if outcome.passed:
            self.cells[test.key] = CellResult(CellStatus.FOLLOW_THROUGH, FOLLOW_THROUGH)
        elif outcome is not BLANK:
            before = self.cells[test.key]
            said = "" if before is BLANK else before.diagnosis.partition(STILL_WRONG)[0].strip()
            advice = advice_on(exercise, outcome.mistake)
            why = f"{said}\n{STILL_WRONG} {'' if advice in said else advice}".strip()
            self.cells[test.key] = CellResult(CellStatus.WRONG, why, outcome.mistake)
        return outcome.passed

    def _run_and_keep_output(self, step: Run) -> None:
        self.judgement.printed[step.index], stopped = self.session.run(step.source)
        if stopped:
            self.judgement.stopped[step.index] = stopped

    def _examine(self, test: Cell, hidden: bool) -> CellResult:
        return run_test(self.session, test, self.names, hidden)

    def _failed_tests(self, exercise: Exercise) -> list[Cell]:
        return [test for test in exercise.tests if not self.cells[test.key].passed]

    def _failed(self) -> list[Exercise]:
        return [exercise for exercise in self.exercises if self._failed_tests(exercise)]

    def _may_follow_through(self, exercise: Exercise) -> bool:
        failed = {one.key for one in self._failed()}
        return exercise.key in self.plan.answers and bool(exercise.builds_on & failed)

    def _stopped(self, keys: frozenset[str]) -> list[Exercise]:
        return [
            exercise
            for exercise in self.exercises
            if exercise.key in keys
            for test in exercise.tests
            if self.cells.get(test.key, BLANK).status is CellStatus.STOPPED
        ]
