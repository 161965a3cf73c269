"""What a marker has entered, checked."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from grader.errors import CourseError
from grader.gradebook.decisions import Decision, rubric_score
from grader.gradebook.rubrics import Item

NUMBER = re.compile(r"[-+]?(\d+[.,]?|\d*\.\d+|\d*,\d\d?)")  # 1,000 could be one or a thousand
MAX_TEXT = 10_000


@dataclass(frozen=True)
class Draft:
    """The page's fields."""

    items: list[int]
    mark: str  # if it is typed; or else the items give it
    extra: str
    comment: str

    @classmethod
    def of(cls, decision: Decision) -> "Draft":
        from_items = decision.items and not decision.adjustment
        mark = "" if from_items else figure(decision.score)
        return cls(decision.items, mark, figure(decision.extra_credit), decision.comment)


def decide(draft: Draft, rubric: Sequence[Item], points: float, most_extra: float) -> Decision:
    items = [item.id for item in rubric if item.id in draft.items]
    from_items = rubric_score(rubric, items, points)
    score = number(draft.mark, "A mark", 0, points)
    if score is None and items:
        score = from_items
    extra = number(draft.extra, "Extra credit", 0, most_extra)
    adjustment = 0.0 if score is None else round(score - from_items, 6)
    return Decision(score, extra, words(draft.comment, "A comment"), items, adjustment)


def number(text: str, what: str, least: float, most: float) -> float | None:
    """None if nothing was typed. A decimal comma is as good as a point."""
    if not (text := text.strip().replace("−", "-")):
        return None
    if not NUMBER.fullmatch(text) or not least <= (value := float(text.replace(",", "."))) <= most:
        raise CourseError(
            f"{what} must be a number from {figure(least)} to {figure(most)}, not “{text[:20]}”."
        )
    return value + 0.0  # which turns -0 into 0


def words(text: str, what: str) -> str:
    if len(text) > MAX_TEXT:
        raise CourseError(f"{what} can have at most {MAX_TEXT:,} characters.")
    return text.strip().encode("utf-8", "replace").decode()


def figure(value: float | None) -> str:
    return "" if value is None else f"{value:.10g}"
