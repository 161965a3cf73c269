"""Put an attempt into submitted/, unless later work is there. What gives way goes to replaced/."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from enum import StrEnum
from pathlib import Path

from grader import files
from grader.course.assignment import Assignment, Notebook
from grader.course.settings import Course
from grader.hashes import hash_bytes
from grader.intake import versions
from grader.intake.arrange import OTHER, Arranged, Files, arrange, contents
from grader.intake.download import Attempt
from grader.intake.folder import RECEIPT, TIMESTAMP, Receipt, receipt, timestamp, work_files
from grader.intake.origin import ORIGIN, Origin, stamp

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
class Destination:
    """Where one student's or group's work goes, and what is known about it."""

    course: Course
    assignment: Assignment
    elsewhere: Sequence[Notebook]  # the other assignments' notebooks, to name a mix-up
    system: str
    student: str
    members: Sequence[str] = ()

    @property
    def folder(self) -> Path:
        return self.course.folder("submitted") / self.student / self.assignment.name


def file_attempts(to: Destination, attempts: Sequence[Attempt]) -> Filed:
    """File attempts, oldest first. Says what became of the last."""
    is_new = not to.folder.exists()
    for attempt in attempts:
        filed = _file_attempt(to, attempt, attempts)
    return replace(filed, change=Change.NEW) if is_new else filed


def _file_attempt(to: Destination, attempt: Attempt, download: Sequence[Attempt]) -> Filed:
    given, unread = contents(attempt.files)
    origin = _origin(to, attempt, given)
    held = Origin.of(to.folder, to.course.timezone) if to.folder.exists() else None
    if held and held.content == origin.content:
        return Filed(_update_facts(to.folder, held, origin, attempt.late), faults=unread)

    kept = _earlier_copy(to, origin) if held else None
    is_older = held is not None and _is_older(origin, held, seen_before=kept is not None)
    if kept and (is_older or attempt is not download[-1]):
        return Filed(Change.OLDER, kept)

    work = _arranged(to, attempt, given, unread)
    if unread:  # a sound download of the same attempt has to be able to take its place
        origin = replace(origin, rank=[])
    aside = versions.next_version(to.course, to.folder) if held else None
    if is_older:
        versions.put_aside(to.course, to.folder, _folder_contents(work, origin, attempt.late))
        return Filed(Change.OLDER, aside)

    is_last_terms = held and attempt is download[0] and held.is_a_term_before(origin)
    not_before = ""
    if aside and not is_last_terms:
        _carry_over(to, work, aside)
        not_before = "" if origin.time else _last_known_time(to)
    whole = _folder_contents(work, origin, attempt.late, not_before)
    versions.put_in_place(to.course, to.folder, whole)
    return Filed(Change.REPLACED if held else Change.NEW, aside, work.notes, work.faults)


def _origin(to: Destination, attempt: Attempt, given: Files) -> Origin:
    parts = [ascii(attempt.version).encode()]
    for name, content in given:
        parts += [ascii((name, len(content))).encode(), content]
    time = attempt.time and attempt.time.replace(tzinfo=attempt.time.tzinfo or to.course.timezone)
    day = max((entry.date[:3] for entry in attempt.files), default=())
    return Origin(
        content=hash_bytes(parts),
        system=to.system,
        rank=list(attempt.rank),
        time=stamp(time),
        dated="-".join(f"{number:02}" for number in day),
        lms_names=sorted(attempt.lms_names),
        members=sorted(to.members),
    )


def _earlier_copy(to: Destination, origin: Origin) -> Path | None:
    earlier = versions.earlier_versions(to.course, to.folder)
    return next((one for one in earlier if Origin.of(one).content == origin.content), None)


def _is_older(origin: Origin, held: Origin, seen_before: bool) -> bool:
    """Without times or ranks, a version that has given way once is the older."""
    is_before = origin.is_before(held)
    return seen_before if is_before is None else is_before


def _arranged(to: Destination, attempt: Attempt, given: Files, unread: list[str]) -> Arranged:
    work = arrange(given, to.assignment, to.elsewhere)
    work.notes += unread
    work.faults = unread or work.faults
    if not work.faults and all("/" in name for name in work.files):
        work.faults.append("none of the files is one of this assignment's notebooks")
    if attempt.cover:
        work.files[COVER] = contents([attempt.cover])[0][0][1]
    return work


def _carry_over(to: Destination, work: Arranged, aside: Path) -> None:
    """Students resubmit only what they changed. A broken file is left to need attention."""
    earlier = work_files(to.folder)
    notebooks = (book.path.name for book in to.assignment.notebooks)
    lacking = [name for name in notebooks if name in earlier and name not in work.files]
    if work.faults:
        where = aside.relative_to(to.course.root).as_posix()
        work.notes += [f"an earlier attempt's {name} is in {where}" for name in lacking]
    elif lacking:
        needed = lacking + _side_files_lacking(earlier, work)
        work.files |= {name: earlier[name].read_bytes() for name in needed}
        why = "is kept from an earlier attempt, as the latest lacks it"
        work.notes += [f"{name} {why}" for name in lacking]


def _side_files_lacking(earlier: dict[str, Path], work: Arranged) -> list[str]:
    """A notebook that is carried over may need its data and modules."""
    taken = {name.casefold() for name in work.files}
    folders = {folder for name in taken for folder in Path(name).parents}
    return [
        name
        for name in earlier
        if name.startswith(f"{OTHER}/") and not name.lower().endswith(".ipynb")
        if (path := Path(name.casefold())) not in folders
        if taken.isdisjoint(one.as_posix() for one in [path, *path.parents])
    ]


def _last_known_time(to: Destination) -> str:
    with suppress(ValueError):
        if moment := timestamp(to.folder, to.course.timezone):
            return moment.isoformat()
    return receipt(to.folder).not_before


def _folder_contents(
    work: Arranged, origin: Origin, late: bool, not_before: str = ""
) -> dict[str, bytes]:
    facts = {ORIGIN: origin.to_json(), RECEIPT: Receipt(late, work.notes, not_before).to_json()}
    facts |= {TIMESTAMP: origin.time} if origin.time else {}
    return work.files | {name: text.encode() for name, text in facts.items()}


def _update_facts(folder: Path, held: Origin, origin: Origin, late: bool) -> Change:
    """The same files can come with more: a roster's time, or a LATE flag that was lifted."""
    change = Change.UNCHANGED
    if origin.time and origin.time != held.time:
        files.write(folder / TIMESTAMP, origin.time)
        change = Change.RETIMED
    if (before := receipt(folder)).flagged_late != late:
        files.write(folder / RECEIPT, replace(before, flagged_late=late).to_json())
        change = Change.RETIMED
    latest = origin if origin.rank >= held.rank else held
    time = origin.time or held.time
    files.write(folder / ORIGIN, replace(latest, time=time, members=origin.members).to_json())
    return change
