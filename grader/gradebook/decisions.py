"""What a marker decided about one cell. The mark itself is in nbgrader's fields, which prevail."""

import json
import sqlite3
from collections.abc import Collection, Sequence
from dataclasses import dataclass, field, replace

from grader.gradebook import marks
from grader.gradebook.rubrics import Item
from grader.gradebook.second_looks import follow_mark
from grader.gradebook.transaction import transaction


@dataclass(frozen=True)
class Decision:
    score: float | None = None  # None leaves the automatic mark, if there is one
    extra_credit: float | None = None
    comment: str = ""
    items: list[int] = field(default_factory=list)
    adjustment: float = 0.0  # a typed mark, less what the items give
    marker: str = ""  # empty if the mark was not given in `course mark`
    needs_tutor: bool = False


def rubric_score(
    rubric: Sequence[Item], ticked: Collection[int], points: float, adjustment: float = 0.0
) -> float:
    """What the ticked items and an adjustment give, kept between 0 and the cell's `points`."""
    from_items = min(max(sum(item.points for item in rubric if item.id in ticked), 0.0), points)
    return round(min(max(from_items + adjustment, 0.0), points), 6)


def rescored(decision: Decision, rubric: Sequence[Item], points: float) -> Decision:
    """The same decision under the rubric as it is now."""
    if not decision.items:
        return decision
    score = rubric_score(rubric, decision.items, points, decision.adjustment)
    return replace(decision, score=score)


def read_decision(db: sqlite3.Connection, submission: str, cell: str, answer: str) -> Decision:
    """`answer` is the cell that holds the comment: a test shares that of its exercise."""
    mark = marks.read_marks(db, submission)[cell]
    return replace(
        rubric_decisions(db, submission, {cell: mark}).get(cell, Decision()),
        score=mark.manual,
        extra_credit=mark.extra_credit,
        comment=marks.read_comments(db, submission).get(answer, ""),
        needs_tutor=mark.needs_tutor,
    )


def rubric_decisions(
    db: sqlite3.Connection, submission: str, current: dict[str, marks.Mark]
) -> dict[str, Decision]:
    """Who gave each of these marks, and by which items, unless formgrader has changed it since."""
    rows = db.execute("SELECT * FROM course_marking WHERE submission_id = ?", [submission])
    return {
        cell: Decision(score, items=json.loads(items), adjustment=adjustment, marker=marker)
        for _, cell, marker, score, items, adjustment in rows
        if cell in current and current[cell].manual == score
    }


def write_decision(
    db: sqlite3.Connection, submission: str, cell: str, answer: str, decision: Decision
) -> None:
    how = [decision.marker, decision.score, json.dumps(decision.items), decision.adjustment]
    with transaction(db):
        marks.set_mark(db, submission, cell, decision.score)
        marks.set_extra_credit(db, submission, cell, decision.extra_credit)
        marks.set_comment(db, submission, answer, decision.comment)
        if decision.needs_tutor:
            marks.set_needs_tutor(db, submission, cell)
        db.execute("REPLACE INTO course_marking VALUES (?,?,?,?,?,?)", [submission, cell, *how])
        follow_mark(db, submission, cell)


def ticked_items(db: sqlite3.Connection, assignment: str, cell: str) -> dict[str, list[int]]:
    """By submission, the items that were ticked for this cell."""
    query = """
        SELECT submission_id, items FROM course_marking
        JOIN submitted_assignment AS work ON work.id = submission_id
        JOIN assignment ON assignment.id = work.assignment_id
        WHERE assignment.name = ? AND cell = ? AND items != '[]'"""
    return {work: json.loads(items) for work, items in db.execute(query, [assignment, cell])}
