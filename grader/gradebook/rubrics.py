"""Each question's rubric: the items of its guide in source/, as markers have changed them."""

import sqlite3
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from difflib import get_close_matches


@dataclass(frozen=True)
class Item:
    id: int
    points: float
    sentence: str
    removed: bool = False
    in_guide: bool = False


def read_rubrics(db: sqlite3.Connection, assignment: str) -> dict[str, list[Item]]:
    """By cell, the items in force: the guide's, and then the markers' own."""
    query = """
        SELECT * FROM course_rubric_item WHERE assignment = ? AND NOT removed
        ORDER BY guide_position IS NULL, guide_position, id"""
    rubrics: dict[str, list[Item]] = {}
    for row in db.execute(query, [assignment]):
        rubrics.setdefault(row["cell"], []).append(_item(row))
    return rubrics


def read_item(db: sqlite3.Connection, item: int) -> Item:
    return _item(db.execute("SELECT * FROM course_rubric_item WHERE id = ?", [item]).fetchall()[0])


def add_item(
    db: sqlite3.Connection, assignment: str, cell: str, points: float, sentence: str
) -> int:
    query = """
        INSERT INTO course_rubric_item (assignment, cell, points, sentence) VALUES (?, ?, ?, ?)"""
    return db.execute(query, [assignment, cell, points, sentence]).lastrowid or 0


def write_item(db: sqlite3.Connection, item: Item) -> None:
    query = "UPDATE course_rubric_item SET points = ?, sentence = ?, removed = ? WHERE id = ?"
    db.execute(query, [item.points, item.sentence, item.removed, item.id])


def follow_guide(
    db: sqlite3.Connection,
    assignment: str,
    cell: str,
    guide: Sequence[tuple[float, str]],
    used: Collection[int],
) -> None:
    """Take over what has changed in the guide since it was last read, and nothing else.

    An item that has left the guide stays as a marker's own if it is `used`: it may only have been
    reworded past recognition, and marks must not fall because of that.
    """
    query = """
        SELECT id, guide_sentence FROM course_rubric_item
        WHERE assignment = ? AND cell = ? AND guide_position IS NOT NULL"""
    known = dict(db.execute(query, [assignment, cell]).fetchall())
    matches = _match([sentence for _, sentence in guide], known)
    for position, (points, sentence) in enumerate(guide):
        item = matches.get(position) or add_item(db, assignment, cell, points, sentence)
        db.execute(
            """UPDATE course_rubric_item SET
            points = CASE WHEN guide_points IS :points THEN points ELSE :points END,
            sentence = CASE WHEN guide_sentence IS :sentence THEN sentence ELSE :sentence END,
            guide_position = :position, guide_points = :points, guide_sentence = :sentence
            WHERE id = :id""",
            {"id": item, "position": position, "points": points, "sentence": sentence},
        )
    db.executemany(
        "UPDATE course_rubric_item SET guide_position = NULL, removed = removed OR ? WHERE id = ?",
        [(item not in used, item) for item in known.keys() - matches.values()],
    )


def _match(sentences: list[str], known: dict[int, str]) -> dict[int, int]:
    """By position, the known item with the same sentence or, failing that, a very like one."""
    left, matches = dict(known), {}
    for likeness in (1.0, 0.75):
        for position, sentence in enumerate(sentences):
            close = get_close_matches(sentence, left.values(), 1, likeness)
            if close and position not in matches:
                matches[position] = next(item for item in left if left[item] == close[0])
                del left[matches[position]]
    return matches


def _item(row: sqlite3.Row) -> Item:
    in_guide = row["guide_position"] is not None
    return Item(row["id"], row["points"], row["sentence"], bool(row["removed"]), in_guide)
