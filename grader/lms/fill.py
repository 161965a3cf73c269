"""Decide what goes into each row of the LMS's sheet, and tell the tutor of all that is notable."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from datetime import timedelta, tzinfo

from grader.course.dates import as_utc
from grader.gradebook.lateness import LatePolicy
from grader.gradebook.student_record import Status, StudentRecord
from grader.lms.column import Column, number
from grader.lms.roster import Person, Roster
from grader.lms.sheet_times import handed_in, stated_deadline
from grader.lms.tables import figure
from grader.pages.terminal import briefly, listed, who

BLANK = "Left blank"
KEPT = "Left as the sheet had it"
CHANGED = "Changed"
ABSENT = "Not in the sheet"
UNSEEN = "Filled in, though the LMS has no submission"
DRAFTS = "Filled in, though only a draft that was never submitted"
ABOVE = "Above the maximum"
A_MINUTE = timedelta(minutes=1)  # sheets give no seconds


@dataclass
class Filling:
    marks: dict[int, float] = field(default_factory=dict)  # by line
    remarks: dict[str, list[str]] = field(default_factory=lambda: defaultdict(list))  # by title


def decide(
    roster: Roster,
    column: Column,
    everyone: Sequence[StudentRecord],
    scale: float,
    obstacles: Mapping[str, str],
) -> Filling:
    """`obstacles` say, by student, why a row is not to be filled."""
    records, filling = {one.student: one for one in everyone}, Filling()
    for person in roster.people:
        record = records.get(person.student) or StudentRecord("", "", Status.NOT_SUBMITTED)
        label, before = who(person.student, person.name or record.name), person.row[column.index]
        why = obstacles.get(person.student) or ("" if record.total is not None else record.status)
        if before.lower() in roster.system.left_alone:
            filling.remarks[KEPT].append(f"{label}: excused ({before})")
        elif person.facts.is_locked:
            filling.remarks[KEPT].append(f"{label}: locked in the LMS{_ours(record, scale)}")
        elif why and before.strip("-"):
            filling.remarks[KEPT].append(f"{label}: {why}, but the sheet has {before}")
        elif why:
            filling.remarks[BLANK].append(f"{label}: {why}")
        else:
            _fill_row(filling, person, label, round((record.total or 0) * scale, 2), column)
    present = {person.student for person in roster.people}
    filling.remarks[ABSENT] = [
        who(one.student, one.name) + _ours(one, scale)
        for one in everyone
        if one.student not in present
    ]
    return filling


def _fill_row(filling: Filling, person: Person, label: str, mark: float, column: Column) -> None:
    filling.marks[person.row.line] = mark
    before, now = person.row[column.index], figure(mark).replace(".", column.point)
    if before.strip("-") and number(before) != mark:
        filling.remarks[CHANGED].append(f"{label}: {before} is now {now}")
    if column.maximum and mark > column.maximum:
        filling.remarks[ABOVE].append(f"{label}: {now}")
    if person.facts.is_draft:
        filling.remarks[DRAFTS].append(label)
    if person.facts.is_from_lms and person.facts.handed_in == "-":
        filling.remarks[UNSEEN].append(label)


def _ours(record: StudentRecord, scale: float) -> str:
    return "" if record.total is None else f"; the mark here is {figure(record.total * scale)}"


def newer_in_sheet(person: Person, record: StudentRecord, policy: LatePolicy, zone: tzinfo) -> str:
    """Why the total may be wrong, if the LMS's sheet knows more than we were given."""
    if record.total is None or not record.submission or not person.facts.is_from_lms:
        return ""
    advice = "so run `course collect` with a fresh download and this sheet as --roster"
    theirs, ours = handed_in(person, zone), record.submission.handed_in
    time = as_utc(theirs) if theirs else ours
    if time and ours and time > ours + A_MINUTE:
        return f"handed in again since the download, {advice}"
    if not (policy.costs_marks and time and record.deadline):
        return ""
    stated = stated_deadline(person, zone)
    deadline = max(record.deadline, as_utc(stated)) if stated else record.deadline
    if policy.days((ours or time) - deadline) != record.days_late:
        return f"the sheet's times change the late penalty, {advice}"
    return ""


def remarks(filling: Filling, roster: Roster) -> list[str]:
    found, outcome = filling.remarks, roster.system.above_maximum
    return [
        *briefly(BLANK, found[BLANK]),
        *(
            line
            for title in (KEPT, CHANGED, ABSENT, DRAFTS, UNSEEN)
            for line in listed(title, found[title])
        ),
        *listed(f"{ABOVE}; {outcome}" if outcome else ABOVE, found[ABOVE]),
        *listed("Rows without an id", roster.warnings),
    ]
