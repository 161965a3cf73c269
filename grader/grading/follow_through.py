"""Test an exercise again, with the solutions of the failed exercises that it builds on.

A runner that has held an exercise's solution never tests that exercise.
"""

from collections.abc import Callable

from grader.course.assignment import Exercise
from grader.course.names import names_in
from grader.grading.one_test import NOT_RIGHT
from grader.grading.plan import Plan, Run, Test
from grader.grading.results import CellResult, CellStatus
from grader.runner.session import Session
from helpers.checks.exercise import exercises

FOLLOWED = "Right, once the earlier exercises that it builds on are put right."
STILL_WRONG = "It fails even with the earlier exercises put right."


def retry_with_solutions(
    session: Session,
    plan: Plan,
    waiting: set[Test],
    failed: Callable[[], list[Exercise]],
    retry: Callable[[Test], None],
) -> None:
    """Call `retry` on each waiting test, in its place, once the runner is ready for it."""
    while waiting:
        session.start_over()
        needed = frozenset[str]().union(*(test.exercise.builds_on for test in waiting))
        ahead = set(waiting)
        solved: set[str] = set()  # whose solution this runner has held
        overwritten = {exercise.key for exercise in failed()}  # whose solution is not in force
        for step in plan:
            if not ahead:
                break
            due = _after(step, session, failed(), overwritten)
            if step in ahead and isinstance(step, Test):
                ahead.remove(step)
                if step.exercise.key not in solved:  # else it waits for the next runner
                    _solve(session, failed(), step.exercise.builds_on & overwritten, solved)
                    overwritten -= step.exercise.builds_on
                    retry(step)
                    waiting.remove(step)
            # At once, since a later cell may take the function as a default or under another name.
            due = (due & needed) - {test.exercise.key for test in ahead}
            _solve(session, failed(), due, solved)
            overwritten -= due


def followed_through(first: CellResult, again: CellResult, exercise: Exercise) -> CellResult:
    """The result of both runs. The first one's evidence stays only if it shows the same fault."""
    if again.passed:
        return CellResult(CellStatus.FOLLOW_THROUGH, FOLLOWED)
    if again.status is CellStatus.OPEN or (again.status is first.status is CellStatus.BLANK):
        return again
    if first.diagnosis.endswith(STILL_WRONG) or first.diagnosis.startswith(STILL_WRONG):
        return first
    same = (first.status, first.mistake) == (again.status, again.mistake)
    if same and first.diagnosis.startswith(NOT_RIGHT):
        return CellResult(again.status, f"{first.diagnosis}\n{STILL_WRONG}", again.mistake)
    known = exercises()[exercise.key].mistakes if exercise.key in exercises() else []
    advice = next((one.message for one in known if one.name == again.mistake), again.diagnosis)
    return CellResult(again.status, f"{STILL_WRONG} {advice}", again.mistake)


def _after(
    step: Run | Test, session: Session, failed: list[Exercise], overwritten: set[str]
) -> set[str]:
    """Run a cell. Returns the failed exercises that now have the student's version."""
    if isinstance(step, Run):
        session.run(step.source)
        keys = {one.key for one in failed if one.defines & names_in(step.source).binds}
    else:
        keys = {step.exercise.key}
    overwritten |= keys
    return keys


def _solve(
    session: Session, failed: list[Exercise], keys: frozenset[str] | set[str], solved: set[str]
) -> None:
    for exercise in (one for one in failed if one.key in keys):
        session.has_seen_secrets = True
        session.run(exercise.answer.source)
        solved.add(exercise.key)
