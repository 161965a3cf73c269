"""Blackboard: TITLE_USERNAME_attempt_TIME_FILE with a receipt for each attempt, and its sheet."""

import os
import re
from collections.abc import Collection, Sequence
from contextlib import suppress
from datetime import datetime

from grader.intake.archive import DAMAGE
from grader.intake.download import Entry
from grader.intake.notebook_file import Unreadable
from grader.lms import headers
from grader.lms.sheet import Sheet
from grader.lms.system import Layout, MarkColumn, Matches, System

FILE_NAME = re.compile(  # the word before the time is "attempt", in any language
    r"(?P<head>[^/]+?_[^/]+?)_[^\W\d_]+_(?P<time>\d{4}(?:-\d\d){5})(?:\.txt|_(?P<file>.+))",
    re.DOTALL,
)
SIGNED = re.compile(r"[^:\n]*: *(?P<name>.*) \((?P<id>[^()\n]+)\)")  # a receipt's first line
COLUMN = re.compile(r"(?P<name>.*?) ?(?:\[(?P<points>[^\[\]]*)\])? ?\|(?P<number>\d+)")
NOT_POINTS = re.compile(r"percent|prozent|pourcent|porcent|procent|letter|text|complete", re.I)


def sort_files(matches: Matches, known: Collection[str]) -> Layout:
    layout = Layout(BLACKBOARD.name)
    signed = {
        hit["head"]: who
        for entry, hit in matches
        if not hit["file"] and (who := _signature(entry, hit["head"]))
    }
    title = _title(sorted({hit["head"] for _, hit in matches}), signed, known)
    for entry, hit in matches:
        student, name = signed.get(hit["head"], (hit["head"].removeprefix(title), ""))
        attempt = layout.attempt(student, name, hit["time"])
        # The receipt changes once the attempt has a grade, so its time stands for it.
        attempt.rank = attempt.version = tuple(map(int, hit["time"].split("-")))
        with suppress(ValueError):
            attempt.time = datetime.strptime(hit["time"], "%Y-%m-%d-%H-%M-%S")
        if hit["file"]:
            attempt.add(entry, hit["file"])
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


def id_columns(header: Sequence[str]) -> list[int]:
    """In any language, the last name, the first name and the username come first."""
    if not any(map(COLUMN.fullmatch, header)):
        return []
    username = headers.named(header, ["username"]) or ([2] if len(header) > 3 else [])
    return list(dict.fromkeys(username + headers.named(header, headers.IDS)))


def name_columns(header: Sequence[str]) -> list[int]:
    return headers.name_columns(header) or ([0, 1] if id_columns(header)[0] == 2 else [])


def mark_column(sheet: Sheet, index: int) -> MarkColumn | None:
    if not (hit := COLUMN.fullmatch(sheet.header[index])):
        return MarkColumn(sheet.header[index])
    about = hit["points"] or ""
    if "up to" in about.lower():  # a total, which Blackboard works out itself
        return None
    points = re.search(r"\d[\d.,]*", about)
    refusal = "is not shown as points. In Blackboard, set its primary display to Score"
    return MarkColumn(
        hit["name"],
        points[0] if points else "",
        hit["number"],
        refusal=refusal if NOT_POINTS.search(about) else "",
    )


BLACKBOARD = System(
    "Blackboard",
    id_columns=id_columns,
    mark_column=mark_column,
    name_columns=name_columns,
    file_name=FILE_NAME,
    sort_files=sort_files,
)
