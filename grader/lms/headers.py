"""Find a sheet's columns by their headings."""

import re
from collections.abc import Iterable, Sequence

# In order of preference: the first three are what each system's download is named by.
IDS = (
    *("identifier", "id", "username", "canvas user id", "student id", "user id", "id number"),
    *("student number", "sis user id", "sis login id", "login", "login id", "orgdefinedid"),
    *("email address", "email"),
)
FULL_NAMES = ("full name", "name", "student name", "student")
LAST_NAMES = ("last name", "surname", "family name")
FIRST_NAMES = ("first name", "given name")
GROUPS = (
    *("group", "group name", "team", "gruppe", "groupe", "grupo", "gruppo", "groep", "grup"),
    *("grupp", "grupa", "skupina", "ryhmä", "группа", "група", "グループ", "小组"),
)


def squeezed(text: str) -> str:
    """Without letter case, spaces and punctuation."""
    return re.sub(r"[\W_]", "", text.casefold())


def words(text: str) -> list[str]:
    return re.findall(r"[^\W_]+", text.casefold())


def named(header: Sequence[str], names: Iterable[str]) -> list[int]:
    """The columns that have one of these names, in the order of the names."""
    keys = [squeezed(cell) for cell in header]
    return [index for name in map(squeezed, names) for index, key in enumerate(keys) if key == name]


def first_named(header: Sequence[str], names: Iterable[str]) -> int | None:
    return next(iter(named(header, names)), None)


def name_columns(header: Sequence[str]) -> list[int]:
    """The last name's column and the first name's, or one column of whole names."""
    parts = named(header, LAST_NAMES)[:1] + named(header, FIRST_NAMES)[:1]
    return parts if len(parts) == 2 else (named(header, FULL_NAMES) or parts)[:1]
