"""Decide under which id each piece of a download is filed, and which earlier folder is the same."""

import sqlite3
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path

from grader.course.settings import Course
from grader.errors import CourseError
from grader.gradebook.people import Enrolment
from grader.gradebook.renaming import has_hand_marks
from grader.hashes import hash_bytes
from grader.intake.arrange import contents
from grader.intake.download import Attempt
from grader.intake.folder import submitted
from grader.intake.origin import Origin
from grader.intake.safe_names import person_name, student_ids
from grader.lms.groups import Groups, group_of, listed_groups, stated_groups, stored_groups
from grader.lms.joining import Known, id_from_sheet, join, require_same_names
from grader.lms.roster import Roster
from grader.lms.system import Handin, Layout
from grader.lms.which_system import system_named


@dataclass
class Ownership:
    """Worked out before anything is written, so that a refusal leaves no trace."""

    handins: dict[str, Handin]  # by the id of the student or group
    roster: Roster | None
    groups: Groups
    renames: dict[str, str] = field(default_factory=dict)  # new ids, by those used so far
    strays: list[str] = field(default_factory=list)
    marked_alone: set[str] = field(default_factory=set)  # members who keep marks of their own


def work_out_owners(
    course: Course,
    db: sqlite3.Connection,
    assignment: str,
    layout: Layout,
    known: Known,
    sheets: list[Roster | None],
) -> Ownership:
    """`sheets` are the roster and the list of groups."""
    system, folders = system_named(layout.system), submitted(course, assignment)
    ids = student_ids(layout.handins, known)
    handins = {ids[given]: handin for given, handin in layout.handins.items()}
    handins, renames = _same_uploads(handins, folders, layout.system)

    everyone = {**known, **{s: _with_download(known.get(s), one) for s, one in handins.items()}}
    with_work = (folders.keys() - renames.keys()) | handins.keys()
    roster, group_list = (one and join(one, everyone, with_work, system) for one in sheets)
    groups = _groups(roster, group_list, known)
    owners = Ownership({}, roster, groups, renames | _enrolled_under_sheet_ids(roster, known))
    owners.strays = list(layout.strays)

    _take_over_folders(owners, db, assignment, folders, known, layout.system)
    for student, handin in handins.items():
        owner = group_of(student, handin, owners.groups, system)
        if student in owners.marked_alone or owner == student:
            owners.handins[student] = handin
        elif owner:
            _add_to_group(owners.handins.setdefault(owner, Handin()), handin)
        else:
            owners.strays.append(f"{handin.name} ({student}), which is no group in the worksheet")
    for sheet in filter(None, [roster, group_list]):
        _require_this_class(sheet, owners, everyone)
    return owners


def _with_download(enrolment: Enrolment | None, handin: Handin) -> Enrolment:
    one = enrolment or Enrolment()
    number = {"number": handin.student_number.lower()} if handin.student_number else {}
    return replace(one, name=person_name(handin.name) or one.name, other_ids=one.other_ids | number)


def _same_uploads(
    handins: dict[str, Handin], folders: Mapping[str, Path], system: str
) -> tuple[dict[str, Handin], dict[str, str]]:
    """An anonymous download and a named one hold the same uploads. The name is the one to keep."""
    uploaders = {n: student for student, one in handins.items() for n in one.uploads}
    others = {s: Origin.of(f) for s, f in folders.items() if uploaders and s not in handins}
    handins, renames = dict(handins), {}
    for earlier, origin in others.items():
        now = uploaders.get(origin.rank[0]) if origin.system == system and origin.rank else None
        if now not in handins or now in folders or origin.members:
            continue
        if handins[now].is_anonymous:
            handins[earlier] = handins.pop(now)
        elif earlier.startswith("anon_"):
            renames[earlier] = now
    return handins, renames


def _groups(roster: Roster | None, group_list: Roster | None, known: Known) -> Groups:
    if group_list:
        return listed_groups(group_list)
    stated = stated_groups(roster) if roster else Groups()
    return stated if stated.names else stored_groups(known)


def _enrolled_under_sheet_ids(roster: Roster | None, known: Known) -> dict[str, str]:
    """Students who were known from the sheet alone, and now have the id that their work bears."""
    if not roster or roster.system.sheet_has_download_ids:
        return {}
    now = {person.student for person in roster.people}
    before = {id_from_sheet(person): person.student for person in roster.people}
    return {old: new for old, new in before.items() if old in known and old not in now}


def _take_over_folders(
    owners: Ownership,
    db: sqlite3.Connection,
    assignment: str,
    folders: Mapping[str, Path],
    known: Known,
    system: str,
) -> None:
    """Work that was collected before its group was known becomes the group's, with its marks."""
    earlier: dict[str, list[str]] = {}
    for student in sorted(folders.keys() - owners.groups.names.keys() - owners.renames.keys()):
        if known[student].group_id == student:  # a group that has been dissolved
            continue
        as_collected = Handin(known[student].name)
        group = group_of(student, as_collected, owners.groups, system_named(system))
        if group != student and (group := group or owners.groups.of_student.get(student)):
            earlier.setdefault(group, []).append(student)
    for group, students in earlier.items():
        marked = [one for one in students if has_hand_marks(db, assignment, one)]
        if len(marked) + (group in folders) > 1:
            owners.marked_alone.update(marked)
        elif group not in folders:
            owners.renames[(marked or students)[0]] = group
    owners.groups = owners.groups.without(owners.marked_alone)


def _add_to_group(group: Handin, handin: Handin) -> None:
    """Whichever member handed it in, the latest attempt counts. Copies of one count once."""

    def key(attempt: Attempt) -> str:
        content = hash_bytes(content for _, content in contents(attempt.files)[0])
        return ".".join([*(f"{number:020}" for number in attempt.rank), content])

    group.attempts |= {key(attempt): attempt for attempt in handin.attempts.values()}


def _require_this_class(roster: Roster, owners: Ownership, everyone: Known) -> None:
    on_sheet = {person.student for person in roster.people}
    is_by_groups = bool(stated_groups(roster).names)
    if not (owners.handins if is_by_groups else on_sheet & everyone.keys()):
        raise CourseError(
            f"{roster.sheet.path} has none of these students: its ids are like "
            f"{roster.people[0].given!r}, and the download's like {list(everyone)[-1]!r}. "
            "Give this assignment's roster, or none."
        )
    if not is_by_groups:
        require_same_names(roster, everyone)
