"""Work out which system made a download, and whose each file is, from the files' names."""

import os
import re
from collections.abc import Collection, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from datetime import datetime
from pathlib import PurePosixPath

from grader.course.assignment import Assignment
from grader.intake.archive import DAMAGE
from grader.intake.notebook_file import Unreadable
from grader.lms.download import Entry

CANVAS = re.compile(
    r"(?:(?P<name>[^/]*?)_)??(?P<late>(?:LATE|late)_)?(?P<id>anon_[A-Za-z0-9]{5}|(?<=_)\d+)_"
    r"(?:(?P<upload>\d+)_|(?=(?:text|link)\.html$))(?P<file>.+)",
    re.DOTALL,
)
MOODLE = re.compile(
    r"(?P<name>[^/]*?)_(?P<id>\d+)_assignsubmission_[a-z]+[_/]+(?P<file>.+)", re.DOTALL
)
BLACKBOARD = re.compile(  # the word before the time is "attempt", in any language
    r"(?P<head>[^/]+?_[^/]+?)_[^\W\d_]+_(?P<time>\d{4}(?:-\d\d){5})(?:\.txt|_(?P<file>.+))",
    re.DOTALL,
)
SIGNED = re.compile(r"[^:\n]*: *(?P<name>.*) \((?P<id>[^()\n]+)\)")  # a receipt's first line
WORK = (".ipynb", ".json", ".zip")  # files that are meant to hold notebooks
PAPERWORK = (".csv", ".tsv", ".xls", ".xlsx", ".txt", ".md")  # a tutor's, if they lie loose

Matches = list[tuple[Entry, re.Match[str]]]


@dataclass
class Attempt:
    files: list[Entry] = field(default_factory=list)  # under the names that the student gave
    rank: tuple[int, ...] = ()  # higher for a later attempt in the same system
    time: datetime | None = None  # on the LMS's clock
    late: bool = False
    cover: Entry | None = None  # Blackboard's receipt, with the student's comments


@dataclass
class Handin:
    name: str = ""
    attempts: dict[str, Attempt] = field(default_factory=dict)  # keys sort oldest first


@dataclass
class Layout:
    system: str
    handins: dict[str, Handin] = field(default_factory=dict)  # by the LMS's id
    strays: list[str] = field(default_factory=list)  # files that are nobody's

    def attempt(self, student: str, name: str = "", key: str = "") -> Attempt:
        handin = self.handins.setdefault(student, Handin())
        handin.name = name or handin.name
        return handin.attempts.setdefault(key, Attempt())


def sort_out(entries: list[Entry], assignment: Assignment, known: Collection[str]) -> Layout:
    """`known` are students' ids, which settle what the files' names leave open."""
    inner = _unwrapped(entries)
    for level in filter(None, [entries, inner]):
        found = {
            pattern: [(entry, hit) for entry in level if (hit := pattern.fullmatch(entry.path))]
            for pattern in (MOODLE, BLACKBOARD, CANVAS)
        }
        pattern, matches = max(found.items(), key=lambda item: len(item[1]))
        strays = sorted({entry.path for entry in level} - {entry.path for entry, _ in matches})
        others = {path.split("/")[0] for path in strays if not _is_paperwork(path)}
        if not matches or len(matches) < len(others):
            continue
        if pattern is MOODLE:
            return replace(_moodle(matches), strays=strays)
        if pattern is BLACKBOARD:
            return replace(_blackboard(matches, known), strays=strays)
        if _one_name_each(matches):
            return replace(_canvas(matches), strays=strays)
    wrapped = inner and not _is_one_student(entries, inner, assignment, known)
    return _plain(inner if wrapped else entries, assignment)


def _unwrapped(entries: list[Entry]) -> list[Entry]:
    """What is in the one folder that holds all the work, or nothing if there is no such folder."""
    work = [entry for entry in entries if not _is_paperwork(entry.path)]
    if len({entry.path.partition("/")[:2] for entry in work}) != 1 or "/" not in work[0].path:
        return []
    return [replace(entry, path=entry.path.split("/", 1)[-1]) for entry in entries]


def _is_paperwork(path: str) -> bool:
    return "/" not in path and path.lower().endswith(PAPERWORK)


def _one_name_each(matches: Matches) -> bool:
    """ann_2027_01_x and bob_2027_01_x look like Canvas's names, but 2027 is nobody's id."""
    return len({hit["id"] for _, hit in matches}) == len(
        {h.group("id", "name") for _, h in matches}
    )


def _canvas(matches: Matches) -> Layout:
    layout = Layout("Canvas")
    for entry, hit in matches:
        attempt = layout.attempt(hit["id"], hit["name"] or "")
        attempt.files.append(replace(entry, path=hit["file"]))
        attempt.late |= bool(hit["late"])
        if hit["upload"]:  # Canvas numbers uploads as they arrive
            attempt.rank = max(attempt.rank, (int(hit["upload"]),))
    return layout


def _moodle(matches: Matches) -> Layout:
    layout = Layout("Moodle")
    for entry, hit in matches:
        _add_dated(layout.attempt(hit["id"], hit["name"]), entry, hit["file"])
    return layout


def _blackboard(matches: Matches, known: Collection[str]) -> Layout:
    layout = Layout("Blackboard")
    signed = {
        hit["head"]: who
        for entry, hit in matches
        if not hit["file"] and (who := _signature(entry, hit["head"]))
    }
    title = _title(sorted({hit["head"] for _, hit in matches}), signed, known)
    for entry, hit in matches:
        student, name = signed.get(hit["head"], (hit["head"].removeprefix(title), ""))
        attempt = layout.attempt(student, name, hit["time"])
        attempt.rank = tuple(map(int, hit["time"].split("-")))
        with suppress(ValueError):
            attempt.time = datetime.strptime(hit["time"], "%Y-%m-%d-%H-%M-%S")
        if hit["file"]:
            attempt.files.append(replace(entry, path=hit["file"]))
        else:
            attempt.cover = entry
    return layout


def _signature(receipt: Entry, head: str) -> tuple[str, str] | None:
    with suppress(Unreadable, *DAMAGE):
        text = receipt.read().decode(errors="replace") if receipt.size < 2**20 else ""
        if (hit := SIGNED.match(text[:500])) and head.endswith(f"_{hit['id']}"):
            return hit["id"], hit["name"]
    return None


def _title(heads: Sequence[str], signed: dict[str, tuple[str, str]], known: Collection[str]) -> str:
    """What comes before the username. Both can hold underscores, so the split needs evidence."""
    for head, (student, _) in signed.items():
        return head.removesuffix(student)
    shared, ids = os.path.commonprefix(heads), {student.lower() for student in known}
    cuts = [index + 1 for index, letter in enumerate(shared) if letter == "_"] or [0]
    found = {cut: sum(head[cut:].lower() in ids for head in heads) for cut in cuts}
    return shared[: max(cuts, key=found.__getitem__) if any(found.values()) else cuts[-1]]


def _plain(entries: list[Entry], assignment: Assignment) -> Layout:
    layout = Layout("one folder or file for each student")
    for entry in entries:
        top, _, below = entry.path.partition("/")
        if student := top if below else _owner(top, assignment):
            _add_dated(layout.attempt(student), entry, below or top)
        else:
            layout.strays.append(entry.path)
    return layout


def _owner(file: str, assignment: Assignment) -> str:
    """ann.zip and ann_NOTEBOOK.ipynb are ann's. NOTEBOOK (1).ipynb could be anyone's."""
    names = "|".join(map(re.escape, [assignment.name, *(b.name for b in assignment.notebooks)]))
    stem = PurePosixPath(file).stem.removesuffix(".ipynb")
    stem = re.sub(rf"[_-]+({names})( ?\(\d+\))?$", "", stem, flags=re.IGNORECASE)
    return "" if _is_paperwork(file) or re.search(names, stem, re.IGNORECASE) else stem


def _is_one_student(
    entries: list[Entry], inner: list[Entry], assignment: Assignment, known: Collection[str]
) -> bool:
    """Whether the only folder is a student's own, and not a wrapper around the class."""
    if any(entry.path.split("/")[0] in known for entry in entries):
        return True
    work = [entry for entry in inner if entry.path.lower().endswith(WORK)]
    if {entry.path.split("/")[0] for entry in work} == {assignment.name}:
        return True
    owners = _plain(work, assignment).handins
    if len(owners) > 1 or any(student in known for student in owners):
        return False
    return any("/" not in entry.path for entry in work)


def _add_dated(attempt: Attempt, entry: Entry, path: str) -> None:
    attempt.files.append(replace(entry, path=path))
    attempt.rank = max(attempt.rank, entry.date)
