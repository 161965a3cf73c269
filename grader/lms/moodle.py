"""Moodle: a folder for each participant or group, and an assignment's grading worksheet.

The worksheet is in the language of whoever downloaded it, so columns are known by their places.
"""

import calendar
import re
from collections.abc import Callable, Collection, Sequence

from grader.intake.origin import Origin
from grader.lms import headers
from grader.lms.headers import squeezed
from grader.lms.sheet import Row, Sheet
from grader.lms.system import Layout, MarkColumn, Matches, RowFacts, System

FILE_NAME = re.compile(  # the default group has no number
    r"(?P<name>[^/]*?)(?:_(?P<id>\d+))?_assignsubmission_[a-z]+[_/]+(?P<file>.+)", re.DOTALL
)
PARTICIPANT = re.compile(r"\D*(\d+)")
BRACKETED = re.compile(r"(?P<stem>.+?) ?[(（](?P<what>\D+)[)）]")
DATE = re.compile(r"\d{4}.*\d[:.h]\d\d")
DASH = re.compile(r"[–—]")  # as a spreadsheet may correct the hyphens in a status
# The one part of a status that has a year in it. The date starts after a colon, or at a digit.
EXTENSION = re.compile(r" - (?:(?! - )\D)*?(?:[:：] ?|(?=\d))(?P<until>(?:(?! - )[^:：])*\d{4}.*)")
STATUS = ("status", "statut", "estado", "stato", "estat", "stav", "tila", "durum", "статус")
DUE_DATE = ("due date", "fälligkeitsdatum", "date limite", "fecha de entrega")
NO = ("no", "nein", "non", "nee", "não", "nie", "ne", "nej", "nei", "ei", "нет", "いいえ", "否")
ENGLISH_DATE = re.compile(rf"-|\d{{4}}-.*|.*\b({'|'.join(calendar.day_name)})\b.*")
NEWER_ROWS = (
    'Use a fresh worksheet, or tick "Allow updating records that have been modified more recently'
    ' in Moodle than in the spreadsheet".'
)


def sort_files(matches: Matches, known: Collection[str]) -> Layout:
    """Nothing here tells a group's number from a participant's: the worksheet has to."""
    layout = Layout(MOODLE.name)
    names, ids = ({hit[part] for _, hit in matches} for part in ("name", "id"))
    is_blind = names == {"Participant"} or (len(names) == 1 and len(ids) > 2)  # in any language
    for entry, hit in matches:
        name = "" if is_blind else hit["name"]
        attempt = layout.attempt(hit["id"] or hit["name"], name)
        attempt.add(entry, hit["file"])
        attempt.rank = max(attempt.rank, entry.date)
    return layout


def id_columns(header: Sequence[str]) -> list[int]:
    if _grade_columns(header) is None:
        return []
    first = next(index for index, cell in enumerate(header) if cell)
    identifier = headers.named(header, ["identifier", "id"])
    return list(dict.fromkeys([*identifier, first, *headers.named(header, headers.IDS)]))


def name_columns(header: Sequence[str]) -> list[int]:
    """With blind marking there is none, and the status comes second."""
    second = id_columns(header)[0] + 1
    others = [*headers.named(header, STATUS), *(_grade_columns(header) or ())]
    return headers.name_columns(header) or ([] if second in others else [second])


def student_id(cell: str) -> str:
    return hit[1] if (hit := PARTICIPANT.fullmatch(cell)) else ""


def mark_column(sheet: Sheet, index: int) -> MarkColumn | None:
    if index != (_grade_columns(sheet.header) or [None])[0]:
        return None
    beside = headers.first_named(sheet.header, ["maximum grade"]) or index + 1
    rows = (row for row in sheet.body if student_id(row[id_columns(sheet.header)[0]]))
    maximum = next(filter(None, (row[beside] for row in rows)), "")
    return MarkColumn(sheet.header[index], maximum, is_sure=True)


def row_facts(sheet: Sheet) -> Callable[[Row], RowFacts]:
    header = sheet.header
    grade, graded_at = _grade_columns(header) or (0, 0)
    handed_in = _handed_in_column(header, graded_at)
    before_grade = range(id_columns(header)[0] + 1, grade)
    status = headers.first_named(header, STATUS)
    due = _due_column(sheet, status, before_grade)
    group = headers.first_named(header, headers.GROUPS)
    changeable = headers.first_named(header, ["grade can be changed"])
    changeable = changeable or (handed_in or graded_at) - 1

    def facts(row: Row) -> RowFacts:
        cells = [DASH.sub("-", row[index]) for index in ([status] if status else before_grade)]
        extensions = (hit["until"] for hit in map(EXTENSION.search, cells) if hit)
        return RowFacts(
            handed_in=row[handed_in],
            due=row[due],
            extension=next(extensions, ""),
            group=row[group],
            # "Draft (not submitted)" is the only status with brackets, in any language.
            is_draft=bool(BRACKETED.fullmatch(cells[0].partition(" - ")[0] if status else "")),
            is_locked=row[changeable].casefold() in NO,
            graded_at=row[graded_at] or "-",
        )

    return facts


def _grade_columns(header: Sequence[str]) -> tuple[int, int] | None:
    """Those of "Grade" and "Last modified (grade)", whose headings share a word in any language."""
    found = [
        (grade, index)
        for index, cell in enumerate(header)
        if (hit := BRACKETED.fullmatch(cell)) and squeezed(hit["what"])
        for grade in headers.named(header, [hit["what"]])
    ]
    return found[-1] if found and len(header) > 3 else None


def _handed_in_column(header: Sequence[str], graded_at: int) -> int | None:
    """ "Last modified (submission)" starts as "Last modified (grade)" does."""
    stems = [squeezed(hit["stem"]) if (hit := BRACKETED.fullmatch(c)) else "" for c in header]
    alike = (i for i, stem in enumerate(stems) if stem == stems[graded_at] and i != graded_at)
    return next(alike, None)


def _due_column(sheet: Sheet, status: int | None, before_grade: range) -> int | None:
    """With overrides, the status is followed by the opening date, the due date and the cut-off."""
    if (named := headers.first_named(sheet.header, DUE_DATE)) is not None:
        return named
    dated = [
        index
        for index in before_grade
        if any(DATE.search(row[index]) and not EXTENSION.search(row[index]) for row in sheet.body)
        if index != status
    ]
    if dated and status:
        return status + 2
    return dated[len(dated) // 2] if len(dated) in (1, 3) else None


def upload_advice(sheet: Sheet) -> list[str]:
    advice = []
    facts = map(row_facts(sheet), sheet.body)
    dates = [one.graded_at for one in facts if DATE.search(one.graded_at)]
    if foreign := sum(not ENGLISH_DATE.fullmatch(date) for date in dates):
        advice.append(
            f"Moodle will skip {foreign} rows that it has graded before: it reads dates only in "
            f"English, so it takes them for old. {NEWER_ROWS.replace('fresh', 'fresh English')}"
        )
    if sheet.separator != "," or not sheet.is_utf_8:
        form = f"the encoding {sheet.encoding.upper()} and the separator {sheet.separator!r}"
        advice.append(f"On Moodle's upload form, choose {form}.")
    return advice


def feedback_paths(student: str, origin: Origin) -> list[str]:
    """Moodle goes by the participant's number, so each member of a group needs a copy."""
    hit = FILE_NAME.fullmatch(origin.lms_names[0]) if origin.lms_names else None
    name = " ".join(re.findall(r"[^\W_]+", hit["name"] if hit else "")) or "Participant"
    numbers = filter(str.isdecimal, origin.members or [student])
    return [f"{name}_{number}_assignsubmission_file_/feedback.html" for number in numbers]


MOODLE = System(
    "Moodle",
    id_columns=id_columns,
    mark_column=mark_column,
    name_columns=name_columns,
    student_id=student_id,
    row_facts=row_facts,
    ids_last=False,
    above_maximum="Moodle will skip these",
    upload_advice=upload_advice,
    numbers_groups=True,
    file_name=FILE_NAME,
    sort_files=sort_files,
    feedback_paths=feedback_paths,
    feedback_advice='Upload the grades first. Then choose "Upload multiple feedback files in a '
    'zip", which needs the feedback type "Feedback files".',
)
