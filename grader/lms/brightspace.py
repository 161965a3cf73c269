"""Brightspace: USER-FOLDER - NAME - TIME for each attempt, and a sheet that lacks USER."""

import re
from collections.abc import Collection, Sequence
from datetime import UTC

from grader.course.dates import UnclearTime, read_time
from grader.errors import CourseError
from grader.intake.origin import Origin
from grader.lms import headers
from grader.lms.sheet import Sheet
from grader.lms.system import Layout, MarkColumn, Matches, System

FILE_NAME = re.compile(
    r"(?P<folder>(?P<id>\d+)-\d+ - (?:(?P<number>[A-Za-z]{0,3}\d+)(?: - |[ _-]))?(?P<name>[^/]+?)"
    r" - (?P<day>(?:(?! - )[^/]){0,30}?\d{4}),? (?P<hour>\d\d?)[:_.]?(?P<minute>\d\d)"
    r"(?P<half>\s?[AaPp]\.?[Mm]\.?)?)(?:/| - )(?P<file>.+)",
    re.DOTALL,
)
COLUMN = re.compile(r"(?P<name>.*?) Points Grade(?: ?<(?P<about>.*)>)?", re.IGNORECASE)
MAXIMUM = re.compile(r"Max\W?Points: ?([\d.,]+)", re.IGNORECASE)


def sort_files(matches: Matches, known: Collection[str]) -> Layout:
    layout = Layout(BRIGHTSPACE.name)
    for entry, hit in matches:
        text = f"{hit['day']} {hit['hour']}:{hit['minute']}{hit['half'] or ''}"
        try:
            time = read_time(text, UTC).replace(tzinfo=None)  # on the course's clock
        except UnclearTime as why:
            raise CourseError(f"{entry.path}: {text!r} {why}. Nothing was collected.") from why
        attempt = layout.attempt(hit["id"], hit["name"], time.isoformat())
        attempt.add(entry, hit["file"])
        attempt.time = time
        attempt.rank = attempt.version = tuple(time.timetuple()[:5])
        layout.handins[hit["id"]].student_number = hit["number"] or ""
    return layout


def id_columns(header: Sequence[str]) -> list[int]:
    if not headers.named(header, ["end-of-line indicator", "orgdefinedid"]):
        return []
    return headers.named(header, headers.IDS)


def mark_column(sheet: Sheet, index: int) -> MarkColumn | None:
    if not (hit := COLUMN.fullmatch(sheet.header[index])):
        return None
    maximum = MAXIMUM.search(hit["about"] or "")
    return MarkColumn(hit["name"], maximum[1] if maximum else "")


def feedback_paths(student: str, origin: Origin) -> list[str]:
    """Inside the folder that the attempt came in."""
    hits = filter(None, map(FILE_NAME.fullmatch, origin.lms_names[:1]))
    return [f"{hit['folder']}/feedback.html" for hit in hits]


BRIGHTSPACE = System(
    "Brightspace",
    id_columns=id_columns,
    mark_column=mark_column,
    student_id=lambda cell: cell.removeprefix("#"),
    sheet_has_download_ids=False,
    above_maximum='Brightspace will cap these, unless the item "Can Exceed"',
    upload_advice=lambda sheet: ["Brightspace shows imported marks to the students at once."],
    file_name=FILE_NAME,
    sort_files=sort_files,
    feedback_paths=feedback_paths,
    feedback_advice='On the assignment\'s Submissions page, choose "Add Feedback Files".',
)
