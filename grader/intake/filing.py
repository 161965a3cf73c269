"""Put an attempt into submitted/, unless later work is there. What gives way goes to replaced/."""

import json
import shutil
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import asdict, dataclass, field, replace
from datetime import UTC, datetime
from enum import StrEnum
from pathlib import Path

from grader import files
from grader.course.assignment import Assignment, Notebook
from grader.course.settings import Course
from grader.hashes import hash_bytes
from grader.intake.arrange import OTHER, Arranged, Files, arrange, contents
from grader.intake.folder import RECEIPT, TIMESTAMP, Receipt, receipt, timestamp
from grader.lms.layouts import Attempt

# Grading passes over names that start with a dot.
ORIGIN = ".origin.json"
COVER = f"{OTHER}/.blackboard-receipt.txt"


class Change(StrEnum):
    NEW = "new"
    REPLACED = "replaced"
    RETIMED = "with a new time or LATE flag"
    UNCHANGED = "unchanged"
    OLDER = "older than what is here"


@dataclass(frozen=True)
class Filed:
    change: Change
    aside: Path | None = None  # where the version that gave way is
    notes: list[str] = field(default_factory=list)
    faults: list[str] = field(default_factory=list)


@dataclass(frozen=True)
class Origin:
    """What a folder was collected from. A tutor's later corrections to its files leave this be."""

    content: str = ""
    system: str = ""
    rank: list[int] = field(default_factory=list)
    time: str = ""  # as in timestamp.txt, which sorts by age

    @classmethod
    def of(cls, folder: Path) -> "Origin":
        with suppress(OSError, ValueError, TypeError):
            return cls(**json.loads((folder / ORIGIN).read_bytes()))
        with suppress(ValueError, OverflowError):  # the folder was put there by hand
            return cls(time=_stamp(timestamp(folder)))
        return cls()

    def is_before(self, held: "Origin") -> bool | None:
        """None if nothing tells."""
        if self.time and held.time and self.time != held.time:
            return self.time < held.time
        if self.system == held.system and self.rank and self.rank != held.rank:
            return self.rank < held.rank
        return None


@dataclass(frozen=True)
class Cabinet:
    course: Course
    assignment: Assignment
    elsewhere: Sequence[Notebook]
    system: str

    def file(self, student: str, attempts: Sequence[Attempt]) -> Filed:
        """One student's attempts, oldest first. Says what became of the last."""
        is_new = not self._folder(student).exists()
        for attempt in attempts:
            filed = self._file(student, attempt, last=attempt is attempts[-1])
        return replace(filed, change=Change.NEW) if is_new else filed

    def _file(self, student: str, attempt: Attempt, last: bool) -> Filed:
        folder = self._folder(student)
        given, unread = contents(attempt.files)
        time = attempt.time and attempt.time.replace(tzinfo=self.course.timezone).astimezone(UTC)
        # Blackboard's receipt changes once the attempt has a grade, so its time stands for it.
        content = _fingerprint(given, attempt.rank if self.system == "Blackboard" else ())
        origin = Origin(content, self.system, list(attempt.rank), _stamp(time))
        held = Origin.of(folder) if folder.exists() else None
        if held and held.content == content:
            return Filed(_retime(folder, held, origin.time, attempt.late), faults=unread)
        seen = [one for one in self._versions(student) if Origin.of(one).content == content]
        before = origin.is_before(held) if held else False
        older = bool(seen) if before is None else before
        if held and seen and (older or not last):
            return Filed(Change.OLDER, seen[0])
        work = arrange(given, self.assignment, self.elsewhere)
        work.notes += unread
        work.faults = unread or work.faults
        if attempt.cover:
            work.files[COVER] = contents([attempt.cover])[0][0][1]
        if unread:  # a sound download of the same attempt has to be able to take its place
            origin = replace(origin, rank=[])
        aside = self._next_version(student) if held else None
        if aside and not older:
            self._carry_over(work, folder, aside)
        staged = self._stage(folder, work, origin, attempt.late)
        if aside:
            aside.parent.mkdir(parents=True, exist_ok=True)
            shutil.move(staged if older else folder, aside)
        if older:
            return Filed(Change.OLDER, aside)
        staged.rename(folder)
        if not work.faults and all("/" in name for name in work.files):
            work.faults.append("none of the files is one of this assignment's notebooks")
        return Filed(Change.REPLACED if held else Change.NEW, aside, work.notes, work.faults)

    def _carry_over(self, work: Arranged, folder: Path, aside: Path) -> None:
        """Students resubmit only what they changed. A broken file is left to need attention."""
        names = [book.path.name for book in self.assignment.notebooks]
        lacking = [name for name in names if name not in work.files and (folder / name).is_file()]
        if work.faults or not any(name in work.files for name in names):
            where = aside.relative_to(self.course.root).as_posix()
            work.notes += [f"an earlier attempt's {name} is in {where}" for name in lacking]
            return
        for name in (name for name in lacking if not (folder / name).is_symlink()):
            work.files[name] = (folder / name).read_bytes()
            work.notes.append(f"{name} is kept from an earlier attempt, as the latest lacks it")

    def _stage(self, folder: Path, work: Arranged, origin: Origin, late: bool) -> Path:
        """Written aside, so that an interruption leaves no half of a submission to be graded."""
        staged = folder.with_name(f".{folder.name}.partial")
        shutil.rmtree(staged, ignore_errors=True)
        staged.mkdir(parents=True)
        if any("/" in name for name in work.files):
            (staged / OTHER).mkdir()
        facts = {ORIGIN: json.dumps(asdict(origin)), RECEIPT: Receipt(late, work.notes).to_json()}
        facts |= {TIMESTAMP: origin.time} if origin.time else {}
        for name, content in (work.files | {k: text.encode() for k, text in facts.items()}).items():
            (staged / name).write_bytes(content)
        return staged

    def _folder(self, student: str) -> Path:
        return self.course.folder("submitted") / student / self.assignment.name

    def _shelf(self, student: str) -> Path:
        return self.course.root / "replaced" / student / self.assignment.name

    def _versions(self, student: str) -> list[Path]:
        return sorted(path for path in self._shelf(student).glob("*") if path.name.isdecimal())

    def _next_version(self, student: str) -> Path:
        highest = max((int(path.name) for path in self._versions(student)), default=0)
        return self._shelf(student) / str(highest + 1)


def _retime(folder: Path, held: Origin, time: str, late: bool) -> Change:
    """The same files can come with more: a roster's time, or a LATE flag that was lifted."""
    change = Change.UNCHANGED
    if time and time != held.time:
        files.write(folder / TIMESTAMP, time)
        files.write(folder / ORIGIN, json.dumps(asdict(replace(held, time=time))))
        change = Change.RETIMED
    if (before := receipt(folder)).flagged_late != late:
        files.write(folder / RECEIPT, replace(before, flagged_late=late).to_json())
        change = Change.RETIMED
    return change


def _fingerprint(given: Files, rank: tuple[int, ...]) -> str:
    parts = [ascii(rank).encode()]
    for name, content in given:
        parts += [ascii((name, len(content))).encode(), content]
    return hash_bytes(parts)


def _stamp(utc: datetime | None) -> str:
    return f"{utc:%Y-%m-%d %H:%M:%S.%f} UTC" if utc else ""
