"""What each system's module states about its download, its grade sheet and its feedback."""

import re
from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass, field

from grader.intake.download import Attempt, Entry
from grader.intake.origin import Origin
from grader.lms import headers
from grader.lms.sheet import Row, Sheet

Matches = list[tuple[Entry, re.Match[str]]]
HANDED_IN = (
    *("submitted at", "submitted on", "submitted", "handed in", "submission time"),
    *("submission date", "time submitted", "date submitted", "timestamp", "time"),
)
EXTENSIONS = (
    *("extension", "extension days", "extra days", "extended until", "extension until"),
    *("deadline", "due date", "due at", "due"),
)


@dataclass
class Handin:
    """All that a download holds under one id."""

    name: str = ""
    attempts: dict[str, Attempt] = field(default_factory=dict)  # keys sort oldest first
    uploads: set[int] = field(default_factory=set)  # numbers that the system never gives twice
    is_anonymous: bool = False
    student_number: str = ""


@dataclass
class Layout:
    """A download, sorted by whose each file is."""

    system: str
    handins: dict[str, Handin] = field(default_factory=dict)  # by the LMS's id
    strays: list[str] = field(default_factory=list)  # files that are nobody's

    def attempt(self, student: str, name: str = "", key: str = "") -> Attempt:
        handin = self.handins.setdefault(student, Handin())
        handin.name = name or handin.name
        return handin.attempts.setdefault(key, Attempt())


@dataclass(frozen=True)
class MarkColumn:
    """A column that could be filled with marks."""

    name: str  # its heading, without what the system adds
    maximum: str = ""
    number: str = ""  # the system's own, which outlasts a new name
    is_sure: bool = False  # it can only be meant for this assignment's marks
    refusal: str = ""  # why points must not be written there


@dataclass(frozen=True)
class RowFacts:
    """What a sheet says about a student's work, as it is written there."""

    handed_in: str = ""
    due: str = ""
    extension: str = ""  # a date, or a number of days
    group: str = ""  # only where the system itself says that the work is the group's
    is_draft: bool = False
    is_locked: bool = False
    graded_at: str = ""  # when the LMS last had a grade for it, or "-"

    @property
    def is_from_lms(self) -> bool:
        """If so, the row tells all: an extension that it lacks has been taken back."""
        return bool(self.graded_at)


def typed_facts(sheet: Sheet) -> Callable[[Row], RowFacts]:
    """Times and extensions in columns that a tutor has added."""
    time, extension = (headers.first_named(sheet.header, one) for one in (HANDED_IN, EXTENSIONS))
    return lambda row: RowFacts(handed_in=row[time], extension=row[extension])


@dataclass(frozen=True)
class System:
    name: str

    # The grade sheet. `id_columns` has the likeliest first, and none if the header is another's.
    id_columns: Callable[[Sequence[str]], list[int]]
    mark_column: Callable[[Sheet, int], MarkColumn | None]
    name_columns: Callable[[Sequence[str]], list[int]] = headers.name_columns
    student_id: Callable[[str], str] = str  # from the cell that holds it
    row_facts: Callable[[Sheet], Callable[[Row], RowFacts]] = typed_facts
    made_up_students: tuple[str, ...] = ()  # squeezed names
    left_alone: tuple[str, ...] = ("ex", "exempt")  # what a cell says if no mark is wanted
    ids_last: bool = True  # from one assignment to the next
    sheet_has_download_ids: bool = True

    # Uploading it. `above_maximum` is what the system does with such a mark.
    above_maximum: str = ""
    upload_advice: Callable[[Sheet], list[str]] = lambda sheet: []

    # The download. `sort_files` gives None if the names only look like this system's.
    numbers_groups: bool = False  # so that a group's folder looks like a student's
    file_name: re.Pattern[str] | None = None
    sort_files: Callable[[Matches, Collection[str]], Layout | None] = lambda matches, known: None

    # Feedback: the paths in the zip, given the student's id. None, if it takes no zip.
    feedback_paths: Callable[[str, Origin], list[str]] = lambda student, origin: []
    feedback_is_notebook: bool = False
    feedback_advice: str = ""
