"""Students' pictures, each kept once under the name that its content gives it."""

import re
import sqlite3
from collections.abc import Mapping

from grader.gradebook.transaction import transaction

NAME = re.compile(r"attachment:[0-9a-f]{20}")


def add_pictures(db: sqlite3.Connection, pictures: Mapping[str, str]) -> None:
    if pictures:
        with transaction(db):
            db.executemany("INSERT OR IGNORE INTO course_picture VALUES (?, ?)", pictures.items())


def pictures_in(db: sqlite3.Connection, text: str) -> dict[str, str]:
    """The data URL of each picture that an answer, an output or unclaimed text names."""
    query = "SELECT name, data_url FROM course_picture WHERE name = ?"
    return dict(row for name in set(NAME.findall(text)) for row in db.execute(query, [name]))
