"""Take from a sheet when each student handed in, and until when they had."""

import sqlite3
from collections import Counter
from datetime import datetime, time, tzinfo

from grader import files
from grader.course.dates import END_OF_DAY, UnclearTime, as_utc, read_time
from grader.course.settings import Course
from grader.errors import CourseError
from grader.gradebook.deadlines import due_date, extend, set_due
from grader.gradebook.people import Enrolment, enrolments, update_enrolment
from grader.gradebook.transaction import transaction
from grader.intake.folder import TIMESTAMP, submitted
from grader.intake.origin import stamp
from grader.lms.column import number
from grader.lms.roster import Person, Roster
from grader.pages.terminal import listed, who

TIME = "%A %d %B %Y at %H:%M %Z"
NOTHING = ("", "-", "n/a", "none", "no")


def handed_in(person: Person, zone: tzinfo) -> datetime | None:
    return _read(person.facts.handed_in, zone, None)


def stated_deadline(person: Person, zone: tzinfo) -> datetime | None:
    """Where the sheet gives the student an extension to a date."""
    return _read(person.facts.extension, zone, END_OF_DAY)


def take_deadlines(
    course: Course, db: sqlite3.Connection, assignment: str, roster: Roster
) -> list[str]:
    """Store each student's own deadline, and what is unclear. Returns lines for the tutor."""
    zone, granted, unclear = course.timezone, [], []
    with transaction(db):
        usual, lines = _class_deadline(db, assignment, roster, zone)
        for person in roster.people:
            deadline, unread = _take_deadline(db, assignment, person, usual, zone)
            unread_time = _take_status(db, assignment, person, zone)
            if deadline:
                until = deadline.astimezone(zone)
                granted.append(f"{who(person.student, person.name)}: {until:{TIME}}")
            unclear += [f"line {person.row.line}: {one}" for one in (unread_time, unread) if one]
    drafts = [who(one.student, one.name) for one in roster.people if one.facts.is_draft]
    return [
        *lines,
        *listed("Have a deadline of their own", granted),
        *listed("Drafts that were never submitted; they are graded like the rest", drafts),
        *listed("Unclear times; write them like 2027-03-01 17:00 and use `course times`", unclear),
    ]


def take_times(
    course: Course, db: sqlite3.Connection, assignment: str, roster: Roster
) -> list[str]:
    """`course times`: for work that is collected already."""
    facts = [person.facts for person in roster.people]
    if not any(one.handed_in or one.extension or one.due for one in facts):
        raise CourseError(
            f'{roster.sheet.path} has no times. Name a column "Submitted at" or "Extension".'
        )
    lines = take_deadlines(course, db, assignment, roster)
    folders, enrolled = submitted(course, assignment), enrolments(db, assignment)
    times: dict[str, datetime] = {}
    without_work = []
    for person in roster.people:
        owner = enrolled.get(person.student, Enrolment()).group_id or person.student
        if (moment := handed_in(person, course.timezone)) and owner in folders:
            times[owner] = max(moment, times.get(owner, moment))
        elif moment:
            without_work.append(who(person.student, person.name))
    for owner, moment in times.items():
        files.write(folders[owner] / TIMESTAMP, stamp(moment))
    return [
        f"Took the time of {len(times)} submission{'s' * (len(times) != 1)}.",
        *lines,
        *listed("Have a time in the sheet, but no work here", without_work),
    ]


def _class_deadline(
    db: sqlite3.Connection, assignment: str, roster: Roster, zone: tzinfo
) -> tuple[datetime | None, list[str]]:
    """The sheet's due date for the class, in UTC. It becomes the course's, if there is none."""
    stated = (_read(person.facts.due, zone, END_OF_DAY) for person in roster.people)
    counts, due = Counter(sorted(map(as_utc, filter(None, stated)))), due_date(db, assignment)
    if not counts or due in counts:
        return due, []
    usual = counts.most_common(1)[0][0]
    if due:
        return usual, []
    moment = set_due(db, assignment, f"{usual} UTC", zone)
    return usual, [f"{assignment} is due on {moment:{TIME}}, as the sheet says."]


def _take_status(db: sqlite3.Connection, assignment: str, person: Person, zone: tzinfo) -> str:
    """Store whether the work is a draft, and its time if that cannot be read, which is returned."""
    text = person.facts.handed_in
    unread = text if any(map(str.isdigit, text)) and not handed_in(person, zone) else ""
    if text:
        update_enrolment(db, assignment, person.student, unread_time=unread)
    if person.facts.is_from_lms:
        update_enrolment(db, assignment, person.student, is_draft=person.facts.is_draft)
    return unread


def _take_deadline(
    db: sqlite3.Connection, assignment: str, person: Person, usual: datetime | None, zone: tzinfo
) -> tuple[datetime | None, str]:
    """The student's own deadline, and the text if it cannot be read."""
    text = person.facts.extension or person.facts.due
    if (days := number(text.lower().removesuffix("s").removesuffix("day").strip())) is not None:
        update_enrolment(db, assignment, person.student, deadline=None, unread_deadline="")
        deadline = extend(db, assignment, person.student, days, zone)
        return deadline if days else None, ""
    if not text and not person.facts.is_from_lms:  # only the LMS's own sheet takes one back
        return None, ""
    moment = _read(text, zone, END_OF_DAY)
    unread = "" if moment or text.lower() in NOTHING else text
    own, due = moment and as_utc(moment), due_date(db, assignment)
    # Only an override that is earlier than the class's date gives less time than the course does.
    is_shorter = own and usual and own < usual and not person.facts.extension
    if own and due and own <= due and not is_shorter:
        own = None
    update_enrolment(db, assignment, person.student, deadline=own, unread_deadline=unread)
    return moment if own else None, unread


def _read(text: str, zone: tzinfo, bare_date: time | None) -> datetime | None:
    try:
        return read_time(text, zone, bare_date) if any(map(str.isdigit, text)) else None
    except UnclearTime:
        return None
