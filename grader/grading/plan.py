"""Decide which cells to run, in the student's order, and where among them each test belongs."""

from collections.abc import Iterable
from dataclasses import dataclass, replace

from grader.course.assignment import Cell, Exercise, Notebook, Role
from grader.course.names import names_in
from grader.intake.notebook_file import SubmittedCell, tidy

ALWAYS_RUN = (Role.SETUP, Role.LESSON, Role.ANSWER)


@dataclass(frozen=True)
class Run:
    index: int  # of the cell, or -1 for the course's own set-up
    source: str
    own: bool
    answers: str = ""  # the exercise whose answer cell this is


@dataclass(frozen=True)
class Test:
    exercise: Exercise
    cell: Cell
    last: bool = False  # no later step tests this exercise


@dataclass(frozen=True)
class Plan:
    steps: tuple[Run | Test, ...]
    answers: dict[str, str]  # the student's text for each exercise that they attempted
    own_lines: frozenset[str]


def plan(pieces: list[SubmittedCell], notebook: Notebook) -> Plan:
    run = _to_run(pieces, notebook)
    tests: dict[int, list[Test]] = {}
    answers = {}
    for exercise in notebook.exercises:
        written = _answer_cells(pieces, exercise, run)
        if written:
            answers[exercise.key] = "\n\n".join(dict.fromkeys(pieces[i].source for i in written))
        for cell in exercise.tests:
            place = _place(pieces, exercise, cell)
            # Part of the answer may lie below the test, as when the test cell was moved up.
            for index in sorted({place, max([place, *written])}):
                tests.setdefault(index, []).append(Test(exercise, cell))
    # The course's set-up comes first, wherever the student's copy went and whatever became of it.
    steps: list[Run | Test] = [
        Run(-1, cell.source, own=False) for cell in notebook.cells if cell.role is Role.SETUP
    ]
    for index, piece in enumerate(pieces):
        if index in run:
            key = piece.known.key if piece.known and piece.known.role is Role.ANSWER else ""
            steps.append(Run(index, piece.source, piece.own, key))
        steps += tests.get(index, [])
    finals = {s.exercise.key: (i, s) for i, s in enumerate(steps) if isinstance(s, Test)}
    for index, test in finals.values():
        steps[index] = replace(test, last=True)
    lines = (line.strip() for index in run for line in pieces[index].source.splitlines())
    return Plan(tuple(steps), answers, frozenset(lines))


def _to_run(pieces: list[SubmittedCell], notebook: Notebook) -> set[int]:
    """Demos and the student's copies of tests run only if their own code needs a name from them."""
    code = {index: piece for index, piece in enumerate(pieces) if piece.kind == "code"}
    run, optional = set(), []
    for index, piece in code.items():
        role = piece.known.role if piece.known else Role.LESSON
        if role not in ALWAYS_RUN:
            optional.append(index)
        elif piece.own or role is Role.LESSON or (role is Role.ANSWER and not piece.restored):
            run.add(index)
    settled = _binds(cell.source for cell in notebook.cells if cell.role is Role.SETUP)
    needed = set().union(*(exercise.defines for exercise in notebook.coded))
    needed |= _uses(code[index].source for index in run if code[index].own)
    return run | _providers({i: code[i] for i in optional}, needed - settled, settled)


def _answer_cells(pieces: list[SubmittedCell], exercise: Exercise, run: set[int]) -> list[int]:
    """The cells in which the student answered, with those that hold their own helpers."""
    own = {i: piece for i, piece in enumerate(pieces) if piece.own and tidy(piece.source)}
    direct = {i for i, piece in own.items() if piece.known is exercise.answer}
    if exercise.written:
        return sorted(direct) or _typed_into_question(pieces, exercise)
    code = {i: piece for i, piece in own.items() if i in run}
    direct |= {i for i, piece in code.items() if names_in(piece.source).binds & exercise.defines}
    added = {i: piece for i, piece in code.items() if piece.known is None}
    return sorted(direct | _providers(added, _uses(pieces[i].source for i in direct), set()))


def _typed_into_question(pieces: list[SubmittedCell], exercise: Exercise) -> list[int]:
    """A question cell that has grown may hold the answer, so the tutor has to see it."""
    return [
        index
        for index, piece in enumerate(pieces)
        if piece.known
        and exercise.question
        and piece.known.source.rstrip().endswith(exercise.question.rstrip())
        and len(tidy(piece.source)) > len(tidy(piece.known.released))
    ]


def _providers(
    candidates: dict[int, SubmittedCell], needed: set[str], settled: set[str]
) -> set[int]:
    """The candidates that bind a needed name, and those that they need in turn."""
    found: set[int] = set()
    while more := {
        index
        for index, piece in candidates.items()
        if index not in found and names_in(piece.source).binds & needed
    }:
        found |= more
        needed = (needed | _uses(candidates[index].source for index in more)) - settled
    return found


def _place(pieces: list[SubmittedCell], exercise: Exercise, test: Cell) -> int:
    """The student's test cell if it is still with its exercise, or else the end of the answer."""
    start = next(index for index, piece in enumerate(pieces) if piece.known is exercise.answer)
    end, unbroken = start, True
    for index in range(start + 1, len(pieces)):
        cell = pieces[index].known
        if cell is test:
            return index
        if cell and cell.role is Role.ANSWER and cell is not exercise.answer:
            break
        unbroken = unbroken and (cell is None or cell is exercise.answer)
        end = index if unbroken else end
    return end


def _binds(sources: Iterable[str]) -> set[str]:
    return set().union(*(names_in(source).binds for source in sources))


def _uses(sources: Iterable[str]) -> set[str]:
    return set().union(*(names_in(source).uses for source in sources))
