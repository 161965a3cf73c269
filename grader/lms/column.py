"""The column of a grade sheet that takes an assignment's marks, and how it writes numbers."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from grader.errors import CourseError
from grader.lms import headers
from grader.lms.headers import BLACKBOARD_COLUMN, CANVAS_COLUMN, squeezed
from grader.lms.roster import Roster

MARKS = ("grade", "mark", "marks", "score", "points", "total")
# Never three digits after the last separator: 1,000 could be one or a thousand.
NUMBER = re.compile(
    r"(?P<whole>-?\d+(?:[., ]\d{3})*(?=[.,])|-?\d+)(?:(?P<point>[.,])(?P<part>\d+))?"
)


@dataclass(frozen=True)
class Column:
    index: int
    title: str
    maximum: float | None
    point: str  # the decimal separator


def find_column(
    roster: Roster, assignment: str, others: Sequence[str], asked: str | None
) -> Column:
    """`others` are the course's other assignments, whose columns are never taken unasked."""
    sheet = roster.sheet
    titles = {
        i: cell for i, cell in enumerate(sheet.header) if cell and i not in roster.identifying
    }
    candidates = _candidates(sheet.header, titles)
    if asked:
        found = _called(titles, asked)
    else:
        foreign = {i for other in others for i in _about(titles, other)}
        found = _about(candidates or titles, assignment) or _about(_own(titles), assignment)
        found = found or (list(candidates.keys() - foreign) if len(candidates) == 1 else [])
    if len(found) != 1:
        shown = [titles[index] for index in found or candidates or titles]
        if not shown:
            raise CourseError(f"{sheet.path} has no column for marks. Add one named {assignment}.")
        raise CourseError(
            f"{sheet.path} has {'more than one' if found else 'no'} column for "
            f"{asked or assignment!r}. Choose with --column from: {', '.join(map(repr, shown))}."
        )
    index = found[0]
    stated = _stated_maximum(roster, index)
    maximum = number(stated)
    if stated and not (maximum and maximum > 0):
        raise CourseError(
            f"{sheet.path}: the maximum of {titles[index]!r} is {stated[:60]!r}, which is not "
            "clearly a number above 0. Give it points in the LMS, or correct the sheet."
        )
    cells = [stated, *(row[i] for i in [index, *candidates] for row in sheet.body)]
    points = (hit["point"] for hit in map(NUMBER.fullmatch, cells) if hit and hit["point"])
    return Column(index, titles[index], maximum, next(points, ".,"[sheet.separator == ";"]))


def number(text: str) -> float | None:
    hit = NUMBER.fullmatch(text)
    if not hit or len(hit["part"] or "") == 3:
        return None
    return float(f"{re.sub('[., ]', '', hit['whole'])}.{hit['part'] or 0}")


def _candidates(header: list[str], titles: dict[int, str]) -> dict[int, str]:
    if (grade := headers.moodle_grade(header)) is not None:
        return {grade: header[grade]}
    from_lms = {
        index: title
        for index, title in titles.items()
        # Blackboard works out the totals itself, and gives their points as "up to" so many.
        if _bare(title) != title and "up to" not in title.lower().rpartition("[")[2]
    }
    return from_lms or {i: titles[i] for i in headers.named(header, MARKS) if i in titles}


def _own(titles: dict[int, str]) -> dict[int, str]:
    """Without the totals that Canvas adds for each group of assignments."""
    totals = re.compile(r"(current|final) (score|points|grade)", re.IGNORECASE)
    return {index: title for index, title in titles.items() if not totals.search(title)}


def _bare(title: str) -> str:
    hit = BLACKBOARD_COLUMN.fullmatch(title) or CANVAS_COLUMN.fullmatch(title)
    return hit["title"] if hit else title


def _about(titles: dict[int, str], assignment: str) -> list[int]:
    """02-three-neurons is also known as "Homework 2: Three Neurons"."""
    return _called(titles, assignment) or _called(titles, re.sub(r"^[\d\W_]+", "", assignment))


def _called(titles: dict[int, str], name: str) -> list[int]:
    """The columns with just this name or, if there are none, with these words in their name."""
    key, words = squeezed(name), _words(name)
    exact = [i for i, title in titles.items() if key in (squeezed(title), squeezed(_bare(title)))]
    return (exact or [i for i, title in titles.items() if words in _words(title)]) if key else []


def _words(text: str) -> str:
    return " ".join(["", *re.findall(r"[^\W_]+", text.casefold()), ""])


def _stated_maximum(roster: Roster, column: int) -> str:
    header = roster.sheet.header
    if hit := BLACKBOARD_COLUMN.fullmatch(header[column]):
        points = re.search(r"\d[\d.,]*", hit["points"] or "")
        return points[0] if points else ""
    beside = headers.named(header, ["maximum grade"])
    if beside or column == headers.moodle_grade(header):
        cells = (person.row[beside[0] if beside else column + 1] for person in roster.people)
        return next(filter(None, cells), "")
    rows = (row for row in roster.sheet.body if headers.named(row.cells, ["points possible"]))
    return next((row[column] for row in rows), "")
