"""Mark an ordinary nbgrader notebook: its tests run among the student's cells, by nbgrader's rules.

The first run has only the tests that students saw, and gives all the text. If there are hidden
tests, a second run with those gives the marks.
"""

from grader.course.names import names_in
from grader.grading.disclosure import Trial, disclosed, left_open
from grader.grading.one_test import NOT_ATTEMPTED_TEXT
from grader.grading.plan import Plan, Run, Test, ordinary_plan
from grader.grading.results import CellResult, CellStatus, NotebookResult
from grader.intake.submission import SubmittedNotebook
from grader.runner.refusals import ANY_NAME
from grader.runner.session import CellRun, OutOfTime, Session

HIDDEN_FAILS = "The tests that you were given pass, but a further one does not."


def judge_ordinary(submitted: SubmittedNotebook, session: Session) -> NotebookResult:
    plan, result = ordinary_plan(submitted), NotebookResult()
    tests = [step for step in plan if isinstance(step, Test)]
    visible: dict[str, CellResult] = {}
    has_hidden = any(test.cell.secret_lines for test in tests)
    try:
        _run(plan, session, visible if has_hidden else result.cells, result.runs)
        if has_hidden:
            _run(plan, session, result.cells, None)
    except OutOfTime:
        cause = f"{submitted.notebook.name} ran out of time before every test was run"
        result.cells |= {
            t.cell.key: left_open(cause) for t in tests if t.cell.key not in result.cells
        }
    for key, seen in visible.items():  # the same failure, with its evidence
        if seen.status is result.cells[key].status and seen.score(0) == result.cells[key].score(0):
            result.cells[key] = seen
    return result


def _run(
    plan: Plan, session: Session, results: dict[str, CellResult], runs: dict[int, CellRun] | None
) -> None:
    """With `runs` to fill, the tests are as released. Without, they are whole."""
    session.start_over()
    matter = [i for i, s in enumerate(plan) if isinstance(s, Test) or (s.draw and runs is not None)]
    for step in plan[: max(matter, default=-1) + 1]:
        if isinstance(step, Run):
            ran = session.run(step.source, draw=step.draw and runs is not None)
            if runs is not None:
                runs[step.index] = ran
            continue
        session.has_seen_secrets |= runs is None and bool(step.cell.secret_lines)
        source = step.cell.source if runs is None else step.cell.released
        trial = _trial(session.run(source, is_test=True), source, step.cell.points, session)
        if trial is None:
            results[step.cell.key] = left_open(f"{step.cell.key} gives more than its points")
        else:
            results[step.cell.key] = disclosed(trial, step.cell.key, session.has_seen_secrets)


def _trial(ran: CellRun, source: str, points: float, session: Session) -> Trial | None:
    if ran.stopped:
        return Trial(CellStatus.STOPPED, f"Your code {ran.stopped}.", refusal=ran.refusal)
    if ran.error or ran.complained:
        is_blank = ran.error.startswith("NotImplementedError")
        missing = is_blank or ran.error.startswith("NameError")
        refusal = ran.refusal or session.refusal_of({*names_in(source).uses, *[ANY_NAME] * missing})
        if is_blank:
            return Trial(CellStatus.BLANK, NOT_ATTEMPTED_TEXT, refusal=refusal)
        opening = "This test fails." if ran.error else "A warning during a test counts as failure."
        evidence = f"{opening}\n{source.strip()}\n\n{ran.printed}".strip()
        return Trial(CellStatus.WRONG, HIDDEN_FAILS, evidence=evidence, refusal=refusal)
    try:
        credit = float(ran.value or "")
    except ValueError:
        credit = points
    if not credit >= 0 or credit == points:  # nbgrader gives full marks for any other value
        return Trial(CellStatus.RIGHT)
    if credit > points:
        return None
    return Trial(CellStatus.PARTLY, "The test gave part of its points.", partial_credit=credit)
