"""What `course collect` tells the tutor."""

import sqlite3
from collections import Counter
from collections.abc import Collection, Mapping

from grader.course.settings import Course
from grader.gradebook.lateness import LatePolicy
from grader.gradebook.owners import owners as current_owners
from grader.gradebook.people import class_list
from grader.intake.filing import Change, Filed
from grader.intake.origin import Origin
from grader.lms.ownership import Ownership
from grader.pages.terminal import briefly, listed, who

MOST = 40


def lines(
    course: Course,
    db: sqlite3.Connection,
    assignment: str,
    system: str,
    owners: Ownership,
    filed: Mapping[str, Filed],
    earlier: Mapping[str, Origin],
) -> list[str]:
    label = {student: who(student, name) for student, name in class_list(db, assignment).items()}
    counting = {one.id: one for one in current_owners(course, assignment, db)}
    expected = dict.fromkeys(one.student for one in owners.roster.people) if owners.roster else {}
    found = [
        _tally(system, filed, by_groups=not owners.groups.names.keys().isdisjoint(filed)),
        *_outcomes(course, filed, label),
        *listed("Passed over, as the name is no student's", owners.strays),
        *listed("Now known by another id", [f"{a}: {label[b]}" for a, b in owners.renames.items()]),
        *listed(
            "Marked one by one before their group was known, so they keep their own marks",
            [label[student] for student in sorted(owners.marked_alone)],
        ),
        *listed("Withdrawn, so not counted", [label[one] for one in filed if one not in counting]),
        *_earlier_work({s: one for s, one in earlier.items() if s in counting}, label, expected),
    ]
    if owners.roster:
        missing = [label[one] for one in expected if one in counting and not counting[one].folder]
        unknown = [label[s] for s in filed if s not in expected and s not in owners.groups.names]
        found += listed("Missing", missing) or ["Everyone on the roster has handed in."]
        found += listed("Not on the roster, but collected", unknown)
        found += listed("Roster rows without an id", owners.roster.warnings)
        found += owners.roster.sheet.doubts
    return found


def late_flags(owners: Ownership, policy: LatePolicy) -> list[str]:
    attempts = (attempt for one in owners.handins.values() for attempt in one.attempts.values())
    if not (count := sum(attempt.late and not attempt.time for attempt in attempts)):
        return []
    start = f"{count} flagged LATE. Canvas gives no time"
    if days := policy.flag_days:
        return [f"{start}, so that counts as {days:g} day{'s' * (days != 1)} late."]
    return [f"{start}, so no penalty is applied: see `course times`, or c.Course.late_flag_days."]


def _tally(system: str, filed: Mapping[str, Filed], by_groups: bool) -> str:
    counts = Counter(one.change for one in filed.values())
    tally = ", ".join(f"{counts[change]} {change}" for change in Change if counts[change])
    noun = ("group" if by_groups else "student") + "s" * (len(filed) != 1)
    return f"Found {len(filed)} {noun} ({system}): {tally}."


def _earlier_work(
    earlier: Mapping[str, Origin], label: Mapping[str, str], on_roster: Collection[str]
) -> list[str]:
    """After a download of late work alone, this is the whole class, so the list is cut short."""
    order = sorted(
        earlier, key=lambda student: (student not in on_roster, str(earlier[student].day))
    )
    days = ((student, earlier[student].day) for student in order[:MOST])
    items = [label.get(s, s) + (f": {day:%d %B %Y}" if day else "") for s, day in days]
    items += [f"and {len(order) - MOST} more"] * (len(order) > MOST)
    advice = "if it is last term's, see `course archive`"
    return listed(f"Have work only from an earlier download ({advice})", items)


def _outcomes(course: Course, filed: Mapping[str, Filed], label: Mapping[str, str]) -> list[str]:
    replaced, older, faults, notes = (list[str]() for _ in range(4))
    for student, one in filed.items():
        if one.aside:
            place = f"{label[student]}: {one.aside.relative_to(course.root).as_posix()}"
            (older if one.change is Change.OLDER else replaced).append(place)
        if one.faults:
            faults.append(f"{label[student]}: {'; '.join(one.faults)}")
        elif one.notes:
            notes.append(f"{label[student]}: {'; '.join(one.notes)}")
    return [
        *listed("Could not be used", faults),
        *listed("Replaced; the earlier version is kept in", replaced),
        *listed("Not taken, as the work already here is newer; this version is kept in", older),
        *briefly("Notes", notes),
    ]
