"""Find the fault by trying small edits on a copy of the student's function.

If one edit makes every example come out right, the fault is where that edit was made. This needs
no solution, and it finds mistakes that nobody has listed.
"""

import ast
import copy
import time
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, replace
from itertools import product, takewhile
from typing import Any

from helpers.checks.diagnosis.edits.edit import COMMON, FAR_FETCHED, OCCASIONAL, RARE, Edit, changed
from helpers.checks.diagnosis.edits.every import all_edits
from helpers.checks.diagnosis.errors import locate
from helpers.checks.diagnosis.source import Source, read
from helpers.checks.exercise import ExerciseCheck
from helpers.checks.values import leaves, same, shape
from helpers.checks.verdict import Failure, first_failure

# A function that names one of these may do more than compute, so it is not run hundreds of times.
SIDE_EFFECTS = {"plt", "display", "input", "open", "os", "shutil", "subprocess", "Path", "sleep"}

Score = tuple[float, int, int]  # examples passed, then the next one's form and its right values
PERFECT = (float("inf"), 0, 0)


@dataclass(frozen=True)
class Search:
    exercise: ExerciseCheck
    answers: Mapping[str, Any]
    failure: Failure
    deadline: float  # on the clock of `time.thread_time`


def repair(sources: list[Source], search: Search, quick: bool = False) -> list[str]:
    """The faults that one or two edits mend. A `quick` search tries one common, strong edit."""
    if not sources or any(SIDE_EFFECTS & set(read(source.tree)) for source in sources):
        return []
    score = _scorer(sources, search)
    if (start := score({})) == PERFECT:  # it fails only now and then, so any edit could pass
        return []
    scores = {}
    # An error explains itself better than a far-fetched edit that happens to avoid it.
    rarest = COMMON if quick else RARE if search.failure.tried.error else FAR_FETCHED
    for edit in _in_order(sources, search, rarest):
        if quick and edit.weak:
            continue
        scores[edit] = score(edit.changes)
        if scores[edit] == PERFECT == score(edit.changes):
            return _told(edit)
    promising = [edit for edit in scores if edit.rarity == COMMON or scores[edit] > start]
    promising.sort(
        key=lambda edit: (scores[edit] > start, -edit.rarity, scores[edit]), reverse=True
    )
    for first in [] if quick else promising:
        if first.rarity <= OCCASIONAL and (second := _second_edit(sources, search, first)):
            return _told(first, second)
    return []


def _told(*edits: Edit) -> list[str]:
    said = [edit.why for edit in edits]
    if any(edit.weak or edit.rarity == FAR_FETCHED for edit in edits):
        return ["A likely cause, though a change can pass the examples by chance:", *said]
    fixed = "both" if said[1:] else "this"
    return [*said[:-1], f"{said[-1]} Once you fix {fixed}, the check passes."]


def _second_edit(sources: list[Source], search: Search, first: Edit) -> Edit | None:
    if time.thread_time() > search.deadline:
        return None
    changes = {old: _in_place_of(old, new) for old, new in first.changes.items()}
    with changed(changes, _parents(sources)):
        edited = [replace(source, tree=copy.deepcopy(source.tree)) for source in sources]
    score = _scorer(edited, search)
    for edit in _in_order(edited, search, OCCASIONAL):
        # An edit of the first edit would describe code that the student never wrote.
        pairs = product(_spans(first), _spans(edit))
        overlaps = any(one[0] < other[1] and other[0] < one[1] for one, other in pairs)
        if not overlaps and score(edit.changes) == PERFECT:
            return edit
    return None


def _in_place_of(old: Any, new: Any) -> Any:
    """Give new code the position of the old, so that quoting it shows what the student typed."""
    new = ast.parse(new, mode="eval").body if isinstance(new, str) else copy.deepcopy(new)
    for part in new if isinstance(new, list) else [new]:
        for node in ast.walk(part):
            if getattr(node, "lineno", 1) == 1:  # parsed by itself, and not as part of the cell
                ast.copy_location(node, old)
    return new


def _spans(edit: Edit) -> list[tuple[Any, Any]]:
    """Where each expression that an edit changes starts and ends."""
    nodes = [node for node in edit.changes if isinstance(node, ast.expr)]
    return [((n.lineno, n.col_offset), (n.end_lineno, n.end_col_offset)) for n in nodes]


def _in_order(sources: list[Source], search: Search, rarest: int) -> Iterator[Edit]:
    """The commonest first and, among equals, those on a line that raised, while time lasts."""
    error = search.failure.tried.error
    site = locate(error, sources) if error else None
    edits = [edit for source in sources for edit in all_edits(source, rarest)]
    edits.sort(key=lambda edit: (edit.rarity, not site or edit.line != site.node.lineno))
    return takewhile(lambda _: time.thread_time() < search.deadline, edits)


def _scorer(sources: list[Source], search: Search) -> Callable[[Mapping[Any, Any]], Score]:
    """A function that tells how near to right the student's code is with some changes made."""
    examples, failure = search.exercise.examples, search.failure
    # The first example has small numbers, so a wild edit fails before it can fill the memory.
    order = sorted(examples, key=lambda one: (one is not examples[0], one is not failure.example))
    # Many edits of a `while` loop never end, so there each gets less time.
    seconds = 0.02 if any(source.each(ast.While) for source in sources) else 0.06
    module, parents = ast.Module([source.tree for source in sources], []), _parents(sources)
    names = dict(sources[0].function.__globals__)
    checked = [source.tree.name for source in sources if source.tree.name in search.answers]

    def score(changes: Mapping[Any, Any]) -> Score:
        try:
            with changed(changes, parents):
                exec(compile(module, "<edited copy>", "exec"), names)
        except (SyntaxError, ValueError, TypeError, NameError):
            return (-1, 0, 0)
        answers = {**search.answers, **{name: names[name] for name in checked}}
        if not (failed := first_failure(order, answers, seconds)):
            return PERFECT
        wanted, got = failed.example.expected, failed.tried.value
        form = (not failed.tried.error) + (shape(wanted) == shape(got))
        return order.index(failed.example), form, sum(map(same, leaves(wanted), leaves(got)))

    return score


def _parents(sources: list[Source]) -> dict[ast.AST, Any]:
    return {child: parent for source in sources for child, parent in source.parents.items()}
