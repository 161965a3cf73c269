"""Times as nbgrader stores them: in UTC, without saying so."""

import sqlite3
from datetime import datetime, tzinfo
from zoneinfo import ZoneInfo

from dateutil import tz

from grader.gradebook.facts import fact, set_fact

EPOCH = datetime(1970, 1, 1)  # a length of time is stored as this much after it


def to_column(moment: datetime | None) -> str | None:
    return moment.isoformat(" ", "microseconds") if moment else None


def from_column(text: str | None) -> datetime | None:
    return datetime.fromisoformat(text) if text else None


def record_zone(db: sqlite3.Connection, zone: tzinfo) -> None:
    """Note the course's zone, in which a submission's time is read if it names none."""
    set_fact(db, "timezone", zone.key if isinstance(zone, ZoneInfo) else "")


def recorded_zone(db: sqlite3.Connection) -> tzinfo:
    name = fact(db, "timezone")
    return ZoneInfo(name) if name else tz.tzlocal()
