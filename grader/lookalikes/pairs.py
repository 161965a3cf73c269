"""The pairs in a class that are worth a look, the most alike first."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import reduce

import numpy as np

from grader.course.assignment import Assignment, Exercise, Notebook, cell_path
from grader.gradebook.student_record import StudentRecord
from grader.lookalikes.overlap import CODE, PROSE, Overlap, beyond_chance, overlap
from grader.lookalikes.phrases import code_phrases, prose_phrases

WORTH_A_LOOK = 7.0  # one written answer can reach this, and one short function cannot
OFTEN = 5.0  # so agreement that one class in 25 would show by chance reaches it too
MOST_PAIRS = 300
SOME_WORK = 300  # characters typed, below which two files may be the same by chance

Comparison = tuple[Notebook, Exercise, list[str], Overlap]  # with each submission's answer


@dataclass(frozen=True)
class Work:
    """One submission, which a whole group may have made."""

    students: list[StudentRecord]
    answers: dict[str, str]
    content: str


@dataclass(frozen=True)
class Likeness:
    notebook: Notebook
    exercise: Exercise
    answers: tuple[str, str]
    score: float


@dataclass(frozen=True)
class Pair:
    first: Work
    second: Work
    likenesses: list[Likeness]  # the strongest first


@dataclass(frozen=True)
class Lookalikes:
    same_files: list[list[Work]]
    pairs: list[Pair]


def lookalikes(assignment: Assignment, everyone: Sequence[StudentRecord]) -> Lookalikes:
    """Copies of one file are listed together, and then count as one."""
    by_content = defaultdict(list)
    for work in _submissions(everyone):
        by_content[work.content].append(work)
    same = [
        one for one in by_content.values() if one[1:] and _typed(assignment, one[0]) >= SOME_WORK
    ]
    works = [copies[0] for copies in by_content.values()]
    return Lookalikes(same, _pairs(assignment, works) if works[1:] else [])


def _submissions(everyone: Sequence[StudentRecord]) -> list[Work]:
    works: dict[str, Work] = {}
    for record in everyone:
        if record.result and (stored := record.submission):
            work = Work([], record.result.answers, stored.content or stored.id)
            works.setdefault(stored.id, work).students.append(record)
    return list(works.values())


def _typed(assignment: Assignment, work: Work) -> int:
    """How many characters are on lines that the course did not supply."""
    cells = (exercise.answer.released for _, exercise in assignment.exercises)
    given = {line for cell in cells for line in cell.splitlines()}
    lines = (line for answer in work.answers.values() for line in answer.splitlines())
    return sum(len(line.strip()) for line in lines if line not in given)


def _pairs(assignment: Assignment, works: list[Work]) -> list[Pair]:
    """A pair is listed for one answer's rare wording, or for agreeing more often than by chance."""
    compared = [one for notebook in assignment.notebooks for one in _compared(notebook, works)]
    overlaps = [found for *_, found in compared]
    scores = OFTEN * beyond_chance(overlaps, len(works))
    scores += reduce(np.maximum, (one.wording.toarray() for one in overlaps), 0 * scores)
    listed = sorted(map(tuple, np.argwhere(scores >= WORTH_A_LOOK)), key=lambda at: -scores[at])
    return [
        Pair(works[at[0]], works[at[1]], _likenesses(compared, at)) for at in listed[:MOST_PAIRS]
    ]


def _compared(notebook: Notebook, works: list[Work]) -> Iterator[Comparison]:
    """What the lesson says, and the usual solution, are anybody's to write."""
    lesson = frozenset().union(
        *(prose_phrases(cell.released) for cell in notebook.cells),
        *(code_phrases(cell.released) for cell in notebook.cells if cell.kind == "code"),
    )
    for exercise in notebook.exercises:
        is_code = exercise.answer.kind == "code"
        given = lesson | code_phrases(exercise.answer.worked) if is_code else lesson
        read = code_phrases if is_code else prose_phrases
        texts = [work.answers.get(cell_path(notebook.name, exercise.key), "") for work in works]
        own = {text: read(text) - given for text in set(texts)}
        found = overlap([own[text] for text in texts], CODE if is_code else PROSE)
        yield notebook, exercise, texts, found


def _likenesses(compared: list[Comparison], at: tuple[int, ...]) -> list[Likeness]:
    alike = [
        Likeness(notebook, exercise, (texts[at[0]], texts[at[1]]), score)
        for notebook, exercise, texts, found in compared
        if (score := found.wording[at] + found.surprise[at]) >= 2
    ]
    return sorted(alike, key=lambda one: -one.score)
