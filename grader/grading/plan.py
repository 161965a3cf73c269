"""Decide which cells to run, in the student's order, and where among them each test belongs."""

from collections.abc import Iterable
from dataclasses import dataclass

from grader.course.assignment import Cell, Exercise, Role
from grader.course.names import names_in
from grader.intake.answers import providers, taken_by
from grader.intake.notebook_file import SubmittedCell
from grader.intake.submission import SubmittedNotebook


@dataclass(frozen=True)
class Run:
    index: int  # of the cell, or -1 for the course's own set-up
    source: str
    draw: bool = False  # a tutor marks it, and needs its figures


@dataclass(frozen=True)
class Test:
    exercise: Exercise
    cell: Cell
    second_try: bool = False


Plan = list[Run | Test]


def quick_plan(submitted: SubmittedNotebook) -> Plan:
    """Every cell of the student's, but of the course's demos only those that they need."""
    tests = _place_tests(submitted)
    last = max([-1, *tests, *_marked_by_hand(submitted)])
    code = {i: cell for i, cell in enumerate(submitted.cells[: last + 1]) if cell.kind == "code"}
    run = {index for index, cell in code.items() if cell.own or _is_lesson(cell)}
    settled = _bound_by_setup(submitted)
    needed = {name for index in run if code[index].own for name in taken_by(code[index])}
    needed.update(*(exercise.defines for exercise in submitted.notebook.coded))
    demos = {i: cell for i, cell in code.items() if i not in run and _is_demo(cell)}
    return _in_order(submitted, run | providers(demos, needed, settled), tests)


def faithful_plan(submitted: SubmittedNotebook) -> Plan:
    """Every cell that the student's notebook holds, and none that it lacks."""
    cells = enumerate(submitted.cells)
    run = {i for i, cell in cells if cell.kind == "code" and not cell.restored}
    return _in_order(submitted, run, _place_tests(submitted))


def ordinary_plan(submitted: SubmittedNotebook) -> Plan:
    """As nbgrader would run it: in order, with tests and locked cells as the source has them."""
    owners = {test.key: one for one in submitted.notebook.coded for test in one.tests}
    drawn, plan = _marked_by_hand(submitted), Plan()
    for index, cell in enumerate(submitted.cells):
        if cell.known and cell.known.key in owners:
            plan.append(Test(owners.pop(cell.known.key), cell.known))
        elif cell.known and cell.known.locked and cell.known.kind == "code" and not cell.known.key:
            plan.append(Run(index, cell.known.released))
        elif cell.kind == "code" and not cell.restored:
            plan.append(Run(index, cell.source, draw=index in drawn))
    return plan


def _is_lesson(cell: SubmittedCell) -> bool:
    """An answer cell that was put back is left out: its stub could hide the student's work."""
    role = cell.known.role if cell.known else None
    return role in (Role.SETUP, Role.LESSON) or (role is Role.ANSWER and not cell.restored)


def _is_demo(cell: SubmittedCell) -> bool:
    """A cell of an earlier release that is gone from this one counts too."""
    return cell.known is None or cell.known.role is Role.DEMO


def _marked_by_hand(submitted: SubmittedNotebook) -> set[int]:
    written = [one.key for one in submitted.notebook.exercises if one.written]
    places = (
        i for key in written if key in submitted.answers for i in submitted.answers[key].cells
    )
    return {index for index in places if submitted.cells[index].kind == "code"}


def _in_order(submitted: SubmittedNotebook, run: set[int], tests: dict[int, list[Test]]) -> Plan:
    """The course's set-up comes first, wherever the student's copy went."""
    plan: Plan = [Run(-1, cell.source) for cell in _setup(submitted)]
    drawn = _marked_by_hand(submitted)
    for index, cell in enumerate(submitted.cells):
        plan += [Run(index, cell.source, index in drawn)] if index in run else []
        plan += tests.get(index, [])
    return plan


def _place_tests(submitted: SubmittedNotebook) -> dict[int, list[Test]]:
    """The tests that follow each cell.

    If part of an answer lies below its test, that gets a second try there, and so do the tests of
    the exercises that build on it.
    """
    ends = {key: max(answer.cells) for key, answer in submitted.answers.items()}
    tests: dict[int, list[Test]] = {}
    for exercise in submitted.notebook.coded:
        end = max(ends.get(key, -1) for key in {exercise.key, *exercise.builds_on})
        for cell in exercise.tests:
            place = _place(submitted.cells, exercise, cell)
            tests.setdefault(place, []).append(Test(exercise, cell))
            if end > place:
                tests.setdefault(end, []).append(Test(exercise, cell, second_try=True))
    return tests


def _place(cells: list[SubmittedCell], exercise: Exercise, test: Cell) -> int:
    """The student's test cell if it is still with its exercise, or else the end of the answer."""
    start = next(index for index, cell in enumerate(cells) if cell.known is exercise.answer)
    end, unbroken = start, True
    for index in range(start + 1, len(cells)):
        original = cells[index].known
        if original is test:
            return index
        if original and original.role is Role.ANSWER and original is not exercise.answer:
            break
        unbroken = unbroken and (original is None or original is exercise.answer)
        end = index if unbroken else end
    return end


def _setup(submitted: SubmittedNotebook) -> Iterable[Cell]:
    return (cell for cell in submitted.notebook.cells if cell.role is Role.SETUP)


def _bound_by_setup(submitted: SubmittedNotebook) -> set[str]:
    return {name for cell in _setup(submitted) for name in names_in(cell.source).binds}
