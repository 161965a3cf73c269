"""Times as nbgrader stores them: in UTC, without saying so."""

from datetime import datetime

EPOCH = datetime(1970, 1, 1)  # a length of time is stored as this much after it


def to_column(moment: datetime | None) -> str | None:
    return moment.isoformat(" ", "microseconds") if moment else None


def from_column(text: str | None) -> datetime | None:
    return datetime.fromisoformat(text) if text else None
