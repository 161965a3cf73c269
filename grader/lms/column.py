"""The column of a grade sheet that takes an assignment's marks, and how it writes numbers."""

import re
from dataclasses import dataclass

from grader.errors import CourseError
from grader.lms.headers import squeezed, words
from grader.lms.roster import Roster
from grader.lms.system import MarkColumn

NUMBER = re.compile(
    r"(?P<whole>-?\d+(?:[., ]\d{3})*(?=[.,])|-?\d+)(?:(?P<point>[.,])(?P<part>\d+))?"
)
ONE_OR_A_THOUSAND = re.compile(r"[1-9][.,]\d{3}")
# What may come before an assignment's name, as in "Homework 2: Three Neurons".
LABEL = re.compile(r"^((lab|homework|hw|assignment|problem set|week) ?)?\d+ ")


@dataclass(frozen=True)
class Column:
    index: int
    title: str
    maximum: float | None
    point: str  # the decimal separator
    key: str  # by which it is remembered


def find_column(roster: Roster, assignment: str, asked: str | None, remembered: str = "") -> Column:
    """The column asked for, or the one used before, or one that can only be the assignment's."""
    columns = _mark_columns(roster)
    if asked:
        found = _called(roster, columns, asked)
    else:
        found = [index for index, one in columns.items() if _key(one) == remembered]
        found = found or [i for i, one in columns.items() if _same_name(one.name, assignment)]
        found = found or [index for index, one in columns.items() if one.is_sure]
    if len(found) != 1:
        raise CourseError(_no_column(roster, asked or assignment, found or list(columns), found))
    index, column = found[0], columns[found[0]]
    title = roster.sheet.header[index]
    maximum = _maximum(roster, title, column)
    return Column(index, title, maximum, _decimal_point(roster, index, columns), _key(column))


def number(text: str) -> float | None:
    hit = NUMBER.fullmatch(text)
    if not hit or ONE_OR_A_THOUSAND.fullmatch(text):
        return None
    return float(f"{re.sub('[., ]', '', hit['whole'])}.{hit['part'] or 0}")


def _mark_columns(roster: Roster) -> dict[int, MarkColumn]:
    return {
        index: column
        for index, title in enumerate(roster.sheet.header)
        if title and index not in roster.identifying
        if (column := roster.system.mark_column(roster.sheet, index))
    }


def _key(column: MarkColumn) -> str:
    return f"#{column.number}" if column.number else f"={squeezed(column.name)}"


def _same_name(title: str, assignment: str) -> bool:
    """02-three-neurons is "Lab 2: Three Neurons", but not "Three neurons quiz"."""
    theirs, ours = (" ".join(words(text)) for text in (title, assignment))
    if squeezed(theirs) == squeezed(ours):
        return True
    numbers = [[int(n) for n in re.findall(r"\d{1,9}", text)] for text in (theirs, ours)]
    agree = numbers[0] == numbers[1] or not all(numbers)
    return agree and LABEL.sub("", theirs) == LABEL.sub("", ours)


def _called(roster: Roster, columns: dict[int, MarkColumn], asked: str) -> list[int]:
    """The columns with just this name or, if there are none, with these words in their name."""
    titles = {index: roster.sheet.header[index] for index in columns}
    exact = [i for i, one in columns.items() if words(asked) in (words(titles[i]), words(one.name))]
    phrase = f" {' '.join(words(asked))} "
    return exact or [i for i, one in columns.items() if phrase in f" {' '.join(words(one.name))} "]


def _no_column(roster: Roster, wanted: str, choices: list[int], found: list[int]) -> str:
    path, titles = roster.sheet.path, [roster.sheet.header[index] for index in choices]
    if not titles:
        return f"{path} has no column for marks. Add one named {wanted}."
    return (
        f"{path} has {'more than one column' if found else 'no column that is surely'} for "
        f"{wanted!r}. Choose with --column, which is remembered, from: "
        f"{', '.join(map(repr, titles))}."
    )


def _maximum(roster: Roster, title: str, column: MarkColumn) -> float | None:
    if column.refusal:
        raise CourseError(f"{roster.sheet.path}: {title!r} {column.refusal}.")
    maximum = number(column.maximum)
    if column.maximum and not (maximum and maximum > 0):
        raise CourseError(
            f"{roster.sheet.path}: the maximum of {title!r} is {column.maximum[:60]!r}, which is "
            "not clearly a number above 0. Give it points in the LMS, or correct the sheet."
        )
    return maximum


def _decimal_point(roster: Roster, index: int, columns: dict[int, MarkColumn]) -> str:
    """As in the column's own numbers, or else in those of the other marks."""
    order = [index, *(other for other, one in columns.items() if one.number or one.maximum)]
    cells = (c for i in order for c in [columns[i].maximum, *(row[i] for row in roster.sheet.body)])
    points = (hit["point"] for hit in map(NUMBER.fullmatch, cells) if hit and hit["point"])
    return next(points, "," if roster.sheet.separator == ";" else ".")
