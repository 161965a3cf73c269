"""Find the fault by trying small edits on a copy of the student's function.

If one edit makes every example come out right, the fault is where that edit was made. This needs
no solution, and it finds mistakes that nobody has listed.
"""

import ast
import time
from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping
from dataclasses import replace
from itertools import chain, combinations, product
from typing import Any

from helpers.checks.diagnosis.edit import COMMON, RARE, Edit, changed
from helpers.checks.diagnosis.edits_arithmetic import arithmetic_edits
from helpers.checks.diagnosis.edits_calls import call_edits
from helpers.checks.diagnosis.edits_names import name_edits
from helpers.checks.diagnosis.edits_statements import statement_edits
from helpers.checks.diagnosis.errors import locate
from helpers.checks.diagnosis.source import Source, read
from helpers.checks.exercise import Example, ExerciseCheck
from helpers.checks.values import leaves, same, shape
from helpers.checks.verdict import Failure, first_failure

# A function that names one of these may do more than compute, so it is not run hundreds of times.
SIDE_EFFECTS = {"plt", "display", "input", "open", "os", "shutil", "subprocess", "Path", "sleep"}

Score = tuple[float, int, int]  # examples passed, then the next one's form and its right values
PERFECT = (float("inf"), 0, 0)


def repair(
    sources: list[Source],
    exercise: ExerciseCheck,
    answers: Mapping[str, Any],
    failure: Failure,
    deadline: float,
    quick: bool = False,
) -> list[str]:
    """The faults that one or two edits mend. A `quick` search tries only the common slips."""
    if not sources or any(SIDE_EFFECTS & set(read(source.tree)) for source in sources):
        return []
    score = _scorer(sources, exercise.examples, answers, failure)
    site = locate(failure.tried.error, sources) if failure.tried.error else None
    edits = [edit for one in sources for edit in _edits(one) if not quick or edit.rarity < RARE]
    edits.sort(key=lambda edit: (edit.rarity, not site or edit.line != site.node.lineno))
    scores: dict[tuple[Edit, ...], Score] = {(): score(())}
    if scores[()] == PERFECT:  # it fails only now and then, so any edit could pass for a repair
        return []
    for chosen in ((edit,) for edit in edits) if quick else _candidates(edits, scores):
        if time.thread_time() > deadline:
            break
        scores[chosen] = score(chosen)
        if scores[chosen] == PERFECT == score(chosen):
            mended = f" With {'both' if chosen[1:] else 'that'} mended, the check passes."
            return [
                *(edit.why for edit in chosen[:-1]),
                chosen[-1].why + mended,
            ]
    return []


def _candidates(
    edits: list[Edit], scores: Mapping[tuple[Edit, ...], Score]
) -> Iterator[tuple[Edit, ...]]:
    """Each edit alone, then pairs that start with an edit that helped, then other common pairs."""
    yield from ((edit,) for edit in edits)
    likely = [edit for edit in edits if edit.rarity < RARE]
    helped = [edit for edit in likely if scores[edit,] > scores[()]]
    helped.sort(key=lambda edit: scores[edit,], reverse=True)
    common = [edit for edit in likely if edit.rarity == COMMON]
    for first, second in chain(product(helped[:4], likely), combinations(common, 2)):
        if not first.changes.keys() & second.changes.keys():
            yield first, second


def _scorer(
    sources: list[Source], examples: list[Example], answers: Mapping[str, Any], failure: Failure
) -> Callable[[tuple[Edit, ...]], Score]:
    """A function that tells how near to right the student's code is with some edits made."""
    # The first example has small numbers, so a wild edit fails before it can fill the memory.
    order = sorted(examples, key=lambda one: (one is not examples[0], one is not failure.example))
    seconds = 0.015 + (4 * failure.tried.seconds if failure.tried.seconds < 0.1 else 0)
    module = ast.Module([source.tree for source in sources], [])
    names = dict(sources[0].function.__globals__)
    parents = {child: parent for source in sources for child, parent in source.parents.items()}

    def score(edits: tuple[Edit, ...]) -> Score:
        try:
            with changed({old: new for one in edits for old, new in one.changes.items()}, parents):
                exec(compile(module, "<edited copy>", "exec"), names)
        except (SyntaxError, ValueError, TypeError, NameError):
            return (-1, 0, 0)
        edited = {s.tree.name: names[s.tree.name] for s in sources if s.tree.name in answers}
        if not (failed := first_failure(order, {**answers, **edited}, seconds)):
            return PERFECT
        wanted, got = failed.example.expected, failed.tried.value
        form = (not failed.tried.error) + (shape(wanted) == shape(got))
        return order.index(failed.example), form, sum(map(same, leaves(wanted), leaves(got)))

    return score


def _edits(source: Source) -> list[Edit]:
    """Every single edit and, since a slip is often made twice, each family of them at once."""
    makers = (statement_edits, name_edits, arithmetic_edits, call_edits)
    singles = [edit for make in makers for edit in make(source)]
    families = defaultdict(list)
    for edit in singles:
        families[edit.family].append(edit)
    together = [
        replace(
            edits[0],
            changes={old: new for edit in edits for old, new in edit.changes.items()},
            why=f"{edits[0].why} The same slip comes more than once.",
        )
        for family, edits in families.items()
        if family and len(edits) > 1
    ]
    return singles + together
