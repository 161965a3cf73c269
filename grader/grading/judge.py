"""Mark a notebook of the course's own kind, in three rounds.

1. The visible checks. Only their text is kept, since the runner has seen nothing secret yet.
2. The hidden tests, where the check passed.
3. Follow-through, for failed exercises that build on failed ones.

The rounds skip the course's demos. If that may have cost a mark, they are repeated with every cell.
"""

import math
import re
from collections.abc import Iterator
from dataclasses import replace

from grader.course.assignment import Cell, Exercise, Role
from grader.course.sources import CHECK
from grader.grading.disclosure import left_open
from grader.grading.follow_through import followed_through, retry_with_solutions
from grader.grading.one_test import (
    NOT_ATTEMPTED_TEXT,
    UNDEFINED,
    explained,
    lacks_a_cause,
    run_test,
)
from grader.grading.plan import Plan, Run, Test, faithful_plan, quick_plan
from grader.grading.results import CellResult, CellStatus, NotebookResult
from grader.intake.submission import SubmittedNotebook
from grader.runner.session import OutOfTime, Session

BLANK = CellResult(CellStatus.BLANK, NOT_ATTEMPTED_TEXT)
# Code that can reach a name without spelling it out.
INDIRECT = re.compile(r"\b(eval|exec|globals|locals|vars)\(|\b(__main__|In\[|Out\[)|^\s*%run", re.M)


def judge_notebook(submitted: SubmittedNotebook, session: Session) -> NotebookResult:
    judge = Judge(submitted, session)
    try:
        judge.run_rounds(quick_plan(submitted))
        if judge.skipping_may_have_mattered():
            judge.run_rounds(faithful_plan(submitted))
        judge.doubt_saved_ticks()
    except OutOfTime:
        judge.give_up()
    return judge.result


class Judge:
    def __init__(self, submitted: SubmittedNotebook, session: Session) -> None:
        self.submitted, self.session = submitted, session
        self.exercises = submitted.notebook.coded
        self.names = frozenset[str]().union(*(one.defines for one in self.exercises))
        self.result = NotebookResult()
        self.cells = self.result.cells  # a test is missing here until it has failed or fully passed
        self.hung: set[str] = set()  # exercises
        self.failed_check: set[str] = set()  # tests whose last try did not get past the check

    def run_rounds(self, plan: Plan) -> None:
        """Each test that has not passed yet is judged afresh."""
        for key in [key for key, result in self.cells.items() if not result.passed]:
            del self.cells[key]
        checked = self._visible_checks(plan)
        self._explain_failures()
        self._hidden_tests(plan, checked)
        self._follow_through(plan)

    def skipping_may_have_mattered(self) -> bool:
        failed = [one for one in self._failed() if one.key in self.submitted.answers]
        own = [(i, c) for i, c in enumerate(self.submitted.cells) if c.own and c.kind == "code"]
        lessons = [c for c in self.submitted.cells if c.known and c.known.role is Role.LESSON]
        return bool(failed) and (
            any(self._has_unmet_tick(test) for one in failed for test in one.tests)
            or any(cell.restored for cell in lessons)
            or any(INDIRECT.search(cell.source) for _, cell in own)
            or any(self.result.error_in(index).startswith("NameError") for index, _ in own)
        )

    def doubt_saved_ticks(self) -> None:
        for exercise in self._failed():
            for test in filter(self._has_unmet_tick, exercise.tests):
                cause = f"{exercise.label} fails its check here, but the notebook shows it ticked"
                self.cells[test.key] = replace(
                    left_open(cause), diagnosis=self.cells[test.key].diagnosis
                )

    def give_up(self) -> None:
        """Whatever could still have earned marks is left to the tutor."""
        cause = f"{self.submitted.notebook.name} ran out of time before every test was run"
        for exercise in self.exercises:
            attempted = exercise.key in self.submitted.answers
            for test in exercise.tests:
                self.cells.setdefault(test.key, left_open(cause) if attempted else BLANK)
        for exercise in filter(self._may_follow_through, self._failed()):
            self.cells.update({test.key: left_open(cause) for test in self._failed_tests(exercise)})

    def _visible_checks(self, plan: Plan) -> list[Test]:
        """Returns the tests whose check passed."""
        pending = {test.key for one in self.exercises for test in one.tests} - self.cells.keys()
        checked = []
        for step in self._steps(plan, pending, keep_output=True):
            if (result := self._check(step)).passed:
                pending.remove(step.cell.key)
                self.cells.pop(step.cell.key, None)
                checked.append(step)
            else:
                self._record(step, result)
        return checked

    def _explain_failures(self) -> None:
        """After all the checks, since it runs altered copies of the student's functions."""
        failed = {one.key for one in self.exercises if self.failed_check & _test_keys(one)}
        for exercise in self.exercises:
            if exercise.key in self.submitted.answers and not exercise.builds_on & failed:
                for test in (cell for cell in exercise.tests if cell.key in self.failed_check):
                    if lacks_a_cause(result := self.cells[test.key]):
                        self.cells[test.key] = explained(self.session, Test(exercise, test), result)

    def _hidden_tests(self, plan: Plan, checked: list[Test]) -> None:
        # Starting a runner costs more than most tests, so try the one that is there. A later cell
        # may have spoilt a name, so only a pass counts; the rest are run in their proper place.
        pending, brief = set(), self.session.limits.brief_seconds
        for test in checked:
            if (result := run_test(self.session, test, self.names, True, brief)).passed:
                self.cells[test.cell.key] = result
            else:
                pending.add(test.cell.key)
        for step in self._steps(plan, pending):
            if not step.second_try and replace(step, second_try=True) in checked:
                continue  # its check failed here
            self._record(step, result := self._run(step, hidden=True))
            pending -= {step.cell.key} if result.passed else set()

    def _follow_through(self, plan: Plan) -> None:
        def retry(test: Test) -> None:
            if (result := self._run(test, hidden=False)).passed:
                result = self._run(test, hidden=True)
            key = test.cell.key
            self.cells[key] = followed_through(self.cells[key], result, test.exercise)

        for second_try in (False, True):
            hopeful = filter(self._may_follow_through, self._failed())
            tests = {Test(one, c, second_try) for one in hopeful for c in self._failed_tests(one)}
            retry_with_solutions(self.session, plan, tests & set(plan), self._failed, retry)

    def _steps(self, plan: Plan, pending: set[str], keep_output: bool = False) -> Iterator[Test]:
        """Run the plan in a fresh runner, and yield each test that is `pending` in its place."""
        self.session.start_over()
        places = [(i, step.cell.key) for i, step in enumerate(plan) if isinstance(step, Test)]
        drawn = [i for i, step in enumerate(plan) if isinstance(step, Run) and step.draw]
        for index, step in enumerate(plan):
            wanted = keep_output and index <= max(drawn, default=-1)
            if not wanted and not any(i >= index and key in pending for i, key in places):
                return
            if isinstance(step, Run):
                ran = self.session.run(step.source, draw=keep_output and step.draw)
                self.result.runs |= {step.index: ran} if keep_output else {}
            elif step.cell.key in pending:
                yield step

    def _check(self, test: Test) -> CellResult:
        """The visible check, with the fault named where it lies outside the function."""
        answer = self.submitted.answers.get(test.exercise.key)
        for earlier in self.exercises if answer else ():
            if earlier.key in test.exercise.builds_on and self._hangs(earlier):
                why = f"This builds on {earlier.label}, which does not finish."
                return CellResult(CellStatus.WRONG, why)
        result = self._run(test, hidden=False)
        if result.passed or result.status is CellStatus.OPEN:
            return result
        if not answer:
            return BLANK if result.diagnosis.endswith(UNDEFINED) else result
        errors = filter(None, map(self.result.error_in, answer.cells))
        if (error := next(errors, "")) and (
            error.startswith("SyntaxError") or result.diagnosis.endswith(UNDEFINED)
        ):
            return CellResult(CellStatus.WRONG, f"Your answer's cell stops with {error}")
        return result

    def _run(self, test: Test, hidden: bool) -> CellResult:
        limits = self.session.limits
        seconds = math.inf if hidden else limits.example_seconds
        seconds = limits.brief_seconds if test.exercise.key in self.hung else seconds
        result = run_test(self.session, test, self.names, hidden, seconds)
        if result.status is CellStatus.STOPPED:
            self.hung.add(test.exercise.key)
        if not hidden:
            (self.failed_check.discard if result.passed else self.failed_check.add)(test.cell.key)
        return result

    def _record(self, test: Test, result: CellResult) -> None:
        """Of two failed tries the first tells more, unless the answer was not there yet."""
        first = self.cells.get(test.cell.key)
        is_early = (
            first is None or first.status is CellStatus.BLANK or first.diagnosis.endswith(UNDEFINED)
        )
        if is_early or result.passed or result.status is CellStatus.OPEN:
            self.cells[test.cell.key] = result

    def _has_unmet_tick(self, test: Cell) -> bool:
        keys = CHECK.findall(test.released)
        copies = (
            cell
            for cell in self.submitted.cells
            if cell.known is test or (not cell.known and {*keys} & {*CHECK.findall(cell.source)})
        )
        ticked = any(text.startswith(("✓", "●")) for cell in copies for _, text in cell.saved)
        is_lost = self.cells[test.key].status is not CellStatus.OPEN
        return ticked and is_lost and test.key in self.failed_check

    def _hangs(self, exercise: Exercise) -> bool:
        results = (self.cells.get(test.key, BLANK) for test in exercise.tests)
        return any(result.status is CellStatus.STOPPED for result in results)

    def _failed_tests(self, exercise: Exercise) -> list[Cell]:
        return [test for test in exercise.tests if not self.cells[test.key].passed]

    def _failed(self) -> list[Exercise]:
        return [exercise for exercise in self.exercises if self._failed_tests(exercise)]

    def _may_follow_through(self, exercise: Exercise) -> bool:
        failed = {one.key for one in self._failed()}
        return exercise.key in self.submitted.answers and bool(exercise.builds_on & failed)


def _test_keys(exercise: Exercise) -> set[str]:
    return {test.key for test in exercise.tests}
