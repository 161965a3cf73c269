"""Copies of the gradebook in backups/, since marks given by hand exist nowhere else."""

import sqlite3
from contextlib import closing
from datetime import date, datetime
from pathlib import Path

from grader.course.settings import Course

BACKUPS = "backups"
KEPT = 5  # of each kind, so that repeating one command cannot push out the others


def keep_copy(course: Course, db: sqlite3.Connection, before: str) -> None:
    """`before` names what is about to rewrite the gradebook."""
    _copy(course, db, f"{datetime.now():%Y-%m-%d-%H%M%S}", f"before-{before}")


def keep_daily_copy(course: Course, db: sqlite3.Connection) -> None:
    """This covers what changes the gradebook bit by bit: marking, and nbgrader's own commands."""
    _copy(course, db, str(date.today()), "daily")


def _copy(course: Course, db: sqlite3.Connection, when: str, kind: str) -> None:
    path = course.root / BACKUPS / f"{when}-{kind}.db"
    if path.exists():
        return
    path.parent.mkdir(exist_ok=True)
    partial = Path(path.parent, ".partial")
    partial.unlink(missing_ok=True)
    with closing(sqlite3.connect(partial)) as copy:
        db.backup(copy)
    partial.replace(path)
    for old in sorted(path.parent.glob(f"*-{kind}.db"))[:-KEPT]:
        old.unlink()
