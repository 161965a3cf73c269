"""Mark an ordinary nbgrader notebook: its tests run among the student's cells, by nbgrader's rules.

The first run has only the tests that students saw, and gives all the text. If there are hidden
tests, a second run with those gives the marks.
"""

import re
from collections.abc import Iterator
from contextlib import suppress

from grader.course.assignment import Cell, Notebook
from grader.course.names import names_in
from grader.grading.disclosure import Trial, disclosed, left_open
from grader.grading.one_test import NOT_ATTEMPTED_TEXT
from grader.grading.plan import Plan, Test, ordinary_plan
from grader.grading.results import CellResult, CellStatus, NotebookResult
from grader.intake.submission import SubmittedNotebook
from grader.runner.refusals import ANY_NAME
from grader.runner.session import CellRun, OutOfTime, Session

HIDDEN_FAILS = "A further test, which you were not given, does not pass."
NUMPY_NUMBER = re.compile(r"np\.(?:float|u?int)\d+\((\d+\.?\d*(?:e-\d+)?)\)")


def judge_ordinary(submitted: SubmittedNotebook, session: Session) -> NotebookResult:
    plan, result = ordinary_plan(submitted), NotebookResult()
    tests = [step.cell for step in plan if isinstance(step, Test)]
    try:
        visible = dict(_run(plan, session, submitted.notebook, result))
        if not any(test.secret_lines for test in tests):
            result.cells = visible
            return result
        for key, whole in _run(plan, session, submitted.notebook, None):
            is_same = (whole.status, whole.score(0)) == (visible[key].status, visible[key].score(0))
            result.cells[key] = visible[key] if is_same else whole  # the first has the evidence
    except OutOfTime:
        cause = f"{submitted.notebook.name} ran out of time before every test was run"
        result.cells = {test.key: left_open(cause) for test in tests} | result.cells
    return result


def _run(
    plan: Plan, session: Session, notebook: Notebook, shown: NotebookResult | None
) -> Iterator[tuple[str, CellResult]]:
    """With a result to keep the outputs in, the tests are as released. Without, they are whole."""
    session.start_over()
    matter = [i for i, step in enumerate(plan) if isinstance(step, Test) or (shown and step.draw)]
    error = ""  # the last that a cell raised since the test before
    for step in plan[: max(matter, default=-1) + 1]:
        if isinstance(step, Test):
            session.has_seen_secrets |= not shown and bool(step.cell.secret_lines)
            source = step.cell.released if shown else step.cell.source
            yield step.cell.key, _test(session, step.cell, source, notebook.ignored_warnings, error)
            error = ""
        elif shown:
            shown.runs[step.index] = session.run(step.source, draw=step.draw)
            error = shown.runs[step.index].error or error
        else:
            session.run(step.source)


def _test(
    session: Session, test: Cell, source: str, ignored_warnings: str, error_above: str
) -> CellResult:
    ran, credit = session.run(source, is_test=True), test.points
    with suppress(ValueError):  # nbgrader gives full marks for any value but a number from 0 up
        credit = number if (number := float(ran.value or "")) >= 0 else credit
    if ran.stopped:
        trial = Trial(CellStatus.STOPPED, f"Your code {ran.stopped}.", refusal=ran.refusal)
    elif ran.error or (ran.complaint and not re.search(ignored_warnings or "(?!)", ran.complaint)):
        trial = _failure(session, ran, source, error_above)
    elif credit > test.points:
        return left_open(f"{test.key} gives more than its points")
    elif (numpy := NUMPY_NUMBER.fullmatch(ran.value or "")) and float(numpy[1]) < test.points:
        return left_open(
            f"{test.key} ends in a NumPy number, which nbgrader takes for full marks. "
            "Put float() around its last line for partial credit, or else end that with ;"
        )
    elif credit < test.points:
        trial = Trial(CellStatus.PARTLY, "The test gave part of its points.", partial_credit=credit)
    else:
        trial = Trial(CellStatus.RIGHT)
    return disclosed(trial, test.key, session.must_keep_quiet)


def _failure(session: Session, ran: CellRun, source: str, error_above: str) -> Trial:
    is_blank = ran.error.startswith("NotImplementedError")
    missing = is_blank or ran.error.startswith("NameError")
    refusal = ran.refusal or session.refusal_of({*names_in(source).uses, *[ANY_NAME] * missing})
    if is_blank:
        return Trial(CellStatus.BLANK, NOT_ATTEMPTED_TEXT, refusal=refusal)
    opening = "This test fails." if ran.error else "A warning during a test counts as failure."
    evidence = f"{opening}\n{source.strip()}\n\n{ran.printed}".strip()
    evidence += f"\n\nBefore it, a cell stopped with {error_above}" * bool(error_above)
    return Trial(CellStatus.WRONG, HIDDEN_FAILS, evidence=evidence, refusal=refusal)
