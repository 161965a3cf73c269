"""Dates and times as people and systems write them. Only the ambiguous are refused."""

import re
from contextlib import suppress
from datetime import UTC, datetime, time, tzinfo
from functools import cache, lru_cache
from typing import Any
from zoneinfo import ZoneInfo, ZoneInfoNotFoundError

START_OF_DAY, END_OF_DAY = time(0), time(23, 59, 59)
ZONE = re.compile(r"(?P<rest>.*\d.*?)\s+(?P<zone>[A-Z]{3,5}|[A-Za-z]+(?:/[\w+-]+)+)")
SHARED_ABBREVIATIONS = ("IST", "CST")  # India, Ireland or Israel; America or China
ISO_TIME = re.compile(r"\d{4}-\d\d-\d\d[ T]\d\d:\d\d")
YEAR_FIRST = re.compile(r"\d{4}\D")
NO_SUCH_MONTH = re.compile(r"\d{4}\W(1[3-9]|[2-9]\d)\W\d")
DAY_OR_MONTH_FIRST = re.compile(r"(?<![\d/-])\d\d?[/-]\d\d?[/-]\d\d")  # with dots, it is the day


class UnclearTime(ValueError):
    """The message completes a sentence that starts with the text."""


def read_time(text: str, zone: tzinfo, bare_date: time | None = None) -> datetime:
    """`zone` is for a time that names none. A date without a time is at `bare_date`, or refused."""
    text, named = _split_zone(" ".join(text.split()), zone)
    moment, has_time = _parse(text)
    if not 1900 < moment.year < 3000:
        raise UnclearTime("is in an unlikely year")
    if not has_time:
        if bare_date is None:
            raise UnclearTime("has no time of day")
        moment = datetime.combine(moment.date(), bare_date, moment.tzinfo)
    return moment if moment.tzinfo else _in_zone(moment, named, zone)


def as_utc(moment: datetime) -> datetime:
    """As nbgrader stores it: in UTC, without saying so."""
    return moment.astimezone(UTC).replace(tzinfo=None)


def from_utc(moment: datetime, zone: tzinfo) -> datetime:
    """The reverse of `as_utc`."""
    return moment.replace(tzinfo=UTC).astimezone(zone)


def _split_zone(text: str, zone: tzinfo) -> tuple[str, str]:
    """Take off a zone's name that we can look up ourselves. Other abbreviations stay in."""
    own = {datetime(2020, month, 1, tzinfo=zone).tzname() for month in (1, 7)}
    if hit := ZONE.fullmatch(text):
        name: str = hit["zone"]
        if name == "UTC" or "/" in name or name in own:
            return hit["rest"], name
        if name in SHARED_ABBREVIATIONS:
            raise UnclearTime(f"is in {name}, which names several zones: give the offset")
    return text, ""


def _in_zone(moment: datetime, named: str, zone: tzinfo) -> datetime:
    if not named:
        return moment.replace(tzinfo=zone)
    if named == "UTC" or "/" in named:
        try:
            return moment.replace(tzinfo=ZoneInfo(named))
        except (ZoneInfoNotFoundError, ValueError, OSError) as error:
            raise UnclearTime(f"is in {named}, which is not a time zone") from error
    # One of the course's own abbreviations: its offset is that of a day on which it is in force.
    days = [moment, *(datetime(moment.year, month, 1) for month in (1, 7))]
    offsets = (zone.utcoffset(day) for day in days if zone.tzname(day) == named)
    if (offset := next(offsets, None)) is None:
        return moment.replace(tzinfo=zone)
    return (moment - offset).replace(tzinfo=UTC)


@lru_cache(maxsize=4096)
def _parse(text: str) -> tuple[datetime, bool]:
    """The moment, and whether the text gives a time of day."""
    if ISO_TIME.match(text):
        with suppress(ValueError):  # as nbgrader writes it, which needs no slow import
            return datetime.fromisoformat(text), True
    if NO_SUCH_MONTH.match(text):  # the library would take it for the day
        raise UnclearTime("has no day, month and year that can be read")
    orders = ["YMD"] if YEAR_FIRST.match(text) else ["DMY"]
    orders += ["MDY"] * bool(DAY_OR_MONTH_FIRST.search(text))
    readings = [_parser(order).get_date_data(text[:100]) for order in orders]
    found = {(one.date_obj, one.period == "time") for one in readings if one.date_obj}
    if len(found) > 1:
        raise UnclearTime("could be either of two days: put the year first, or the month in words")
    if not found:
        raise UnclearTime("has no day, month and year that can be read")
    return found.pop()


@cache
def _parser(order: str) -> Any:
    # Slow to import.
    from dateparser.date import DateDataParser  # type: ignore[import-untyped]

    return DateDataParser(
        settings={
            "DATE_ORDER": order,
            "PARSERS": ["absolute-time"],
            "REQUIRE_PARTS": ["day", "month", "year"],
            "RETURN_TIME_AS_PERIOD": True,
        }
    )
