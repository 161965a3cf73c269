"""What the headers of each system's grade sheet mean."""

import re
from collections.abc import Iterable, Sequence

# In order of preference: the first three are what each system's download is named by.
IDS = (
    *("identifier", "id", "username", "student id", "user id", "id number", "student number"),
    *("sis user id", "sis login id", "login", "email address", "email"),
)
FULL_NAMES = ("full name", "name", "student name", "student")
LAST_NAMES = ("last name", "surname", "family name")
FIRST_NAMES = ("first name", "given name")
CANVAS_COLUMN = re.compile(r"(?P<title>.*) \(\d+\)")
BLACKBOARD_COLUMN = re.compile(r"(?P<title>.*?) ?(?:\[(?P<points>[^\[\]]*)\])? ?\|\d+")
BRACKETED = re.compile(r"(?P<stem>.+?) ?[(（](?P<what>\D+)[)）]")


def squeezed(text: str) -> str:
    """Without letter case, spaces and punctuation."""
    return re.sub(r"[\W_]", "", text.casefold())


def named(header: Sequence[str], names: Iterable[str]) -> list[int]:
    """The columns that have one of these names, in the order of the names."""
    keys = [squeezed(cell) for cell in header]
    return [index for name in map(squeezed, names) for index, key in enumerate(keys) if key == name]


def moodle_grade(header: Sequence[str]) -> int | None:
    """Moodle translates its headers, but "Grade" comes again in "Last modified (grade)"."""
    words = [hit["what"] for cell in header if (hit := BRACKETED.fullmatch(cell.strip()))]
    found = named(header, filter(squeezed, words)) if len(header) > 3 else []
    return found[-1] if found else None


def moodle_time(header: Sequence[str]) -> int | None:
    """The column "Last modified (submission)", known by its likeness to that for the grade."""
    if (grade := moodle_grade(header)) is None:
        return None
    hits = {i: hit for i, cell in enumerate(header) if (hit := BRACKETED.fullmatch(cell))}
    graded = {i for i, hit in hits.items() if squeezed(hit["what"]) == squeezed(header[grade])}
    stems = {hits[index]["stem"] for index in graded}
    return next((i for i, hit in hits.items() if i not in graded and hit["stem"] in stems), None)


def id_columns(header: Sequence[str]) -> list[int]:
    """Where the students' ids may be, the likeliest first."""
    found = named(header, IDS)
    if moodle_grade(header) is not None:
        return list(dict.fromkeys([*named(header, IDS[:2]), _first_filled(header), *found]))
    if len(header) > 3 and any(BLACKBOARD_COLUMN.fullmatch(cell.strip()) for cell in header):
        return (named(header, ["username"]) or [2]) + found  # its place, in any language
    return found or named(header, ["student"])


def likeness(cells: list[str]) -> int:
    """How much a row looks like a header."""
    if not (ids := id_columns(cells)):
        return 0
    return len({*ids, *named(cells, [*FULL_NAMES, *LAST_NAMES, *FIRST_NAMES])})


def _first_filled(header: Sequence[str]) -> int:
    return next(index for index, cell in enumerate(header) if cell.strip())
