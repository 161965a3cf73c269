"""What a student's folder was collected from. A tutor's corrections to its files leave this be."""

import json
from contextlib import suppress
from dataclasses import asdict, dataclass, field
from datetime import UTC, datetime, timedelta, tzinfo
from pathlib import Path

from grader.course.dates import as_utc
from grader.intake.folder import timestamp

ORIGIN = ".origin.json"  # grading passes over names that start with a dot
A_TERM = timedelta(days=120)  # work that is older by this much may be another year's


@dataclass(frozen=True)
class Origin:
    content: str = ""  # hash of the files
    system: str = ""
    rank: list[int] = field(default_factory=list)
    time: str = ""  # as in timestamp.txt, which sorts by age
    dated: str = ""  # the day of the newest file in the download
    lms_names: list[str] = field(default_factory=list)  # the files' names in the download
    members: list[str] = field(default_factory=list)  # their ids, if it is a group's work

    @classmethod
    def of(cls, folder: Path, zone: tzinfo = UTC) -> "Origin":
        with suppress(OSError, ValueError, TypeError):
            return cls(**json.loads((folder / ORIGIN).read_bytes()))
        with suppress(ValueError):  # the folder was put there by hand
            moment = timestamp(folder, zone)
            return cls(time=stamp(moment and moment.replace(tzinfo=UTC)))
        return cls()

    def to_json(self) -> str:
        return json.dumps(asdict(self))

    @property
    def day(self) -> datetime | None:
        """Roughly when the work was done."""
        with suppress(ValueError):
            return datetime.fromisoformat((self.time or self.dated)[:10])
        return None

    def is_before(self, held: "Origin") -> bool | None:
        """None if nothing tells."""
        if self.time and held.time and self.time != held.time:
            return self.time < held.time
        if self.system == held.system and self.rank and self.rank != held.rank:
            return self.rank < held.rank
        return None

    def is_a_term_before(self, other: "Origin") -> bool:
        return bool(self.day and other.day and other.day - self.day > A_TERM)


def stamp(moment: datetime | None) -> str:
    """As nbgrader writes timestamp.txt."""
    return f"{as_utc(moment):%Y-%m-%d %H:%M:%S.%f} UTC" if moment else ""
