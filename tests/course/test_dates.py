from datetime import datetime
from zoneinfo import ZoneInfo

import pytest

from grader.course.dates import UnclearTime, as_utc, read_time

BERLIN = ZoneInfo("Europe/Berlin")


@pytest.mark.parametrize(
    "text",
    [
        "2027-03-01 17:00",
        "2027/3/1 17:00",
        "1 March 2027 5pm",
        "1 MARCH 2027 5 PM",
        "March 1, 2027 at 5:00 PM",
        "1.3.2027 17:00",
        "Montag, 1. März 2027, 17:00",
        "lundi 1 mars 2027, 17:00",
        "2027-03-01 17:00 CET",
        "2027-03-01 18:00 CEST",
        "2027-03-01T16:00:00Z",
        "2027-03-01 16:00:00.000000 UTC",
        "2027-03-01 17:00:00 +01:00",
        "2027-03-01 19:00:00.000000 +03",
        "2027-03-01 11:00:00 -0500",
        "2027-03-01 08:00:00 PST",
        "2027-03-01 11:00 America/New_York",
    ],
)
def test_ways_to_write_one_moment(text):
    assert as_utc(read_time(text, BERLIN)) == datetime(2027, 3, 1, 16)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("01/03/2027 17:00", "either of two days"),
        ("2027-03-01 17:00 IST", "several zones"),
        ("2027-03-01 17:00 Mars/Olympus", "not a time zone"),
        ("2027-03-01", "no time of day"),
        ("1 March 5pm", "no day, month and year"),
        ("2027-13-01 17:00", "no day, month and year"),
    ],
)
def test_only_the_ambiguous_is_refused(text, cause):
    with pytest.raises(UnclearTime, match=cause):
        read_time(text, BERLIN)


def test_a_shared_abbreviation_is_the_courses_own():
    moment = read_time("2027-03-01 21:30:00.000000 IST", ZoneInfo("Asia/Kolkata"))
    assert as_utc(moment) == datetime(2027, 3, 1, 16)
