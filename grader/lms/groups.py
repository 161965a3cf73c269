"""Work by groups. It is filed and marked once, under the group's id, and counts for each member."""

import sqlite3
from collections.abc import Mapping
from dataclasses import dataclass, field

from grader.errors import CourseError
from grader.gradebook.people import enrol, update_enrolment
from grader.intake.safe_names import person_name, student_ids
from grader.lms import headers
from grader.lms.headers import squeezed
from grader.lms.joining import Known
from grader.lms.roster import Roster
from grader.lms.system import Handin, System


@dataclass(frozen=True)
class Groups:
    names: dict[str, str] = field(default_factory=dict)  # by the group's id
    of_student: dict[str, str] = field(default_factory=dict)  # the group's id, by the member's

    def members(self, group: str) -> list[str]:
        return [student for student, one in self.of_student.items() if one == group]

    def without(self, students: set[str]) -> "Groups":
        return Groups(self.names, {s: g for s, g in self.of_student.items() if s not in students})


def stored_groups(known: Known) -> Groups:
    of_student = {student: one.group_id for student, one in known.items() if one.group_id}
    of_student = {student: group for student, group in of_student.items() if student != group}
    names = {group: known[group].name for group in of_student.values() if group in known}
    return Groups(names, of_student)


def stated_groups(roster: Roster) -> Groups:
    """Those that the LMS itself says handed in together. A class list's may be tutorial groups."""
    return _groups({person.student: person.facts.group for person in roster.people})


def listed_groups(roster: Roster) -> Groups:
    """Those of a sheet that the tutor gave as the list of groups."""
    if (column := headers.first_named(roster.sheet.header, headers.GROUPS)) is None:
        raise CourseError(f'{roster.sheet.path} has no column named "Group".')
    return _groups({person.student: person.row[column] for person in roster.people})


def group_of(student: str, handin: Handin, groups: Groups, system: System) -> str | None:
    """The id under which the work is filed. None if it is a group's that the sheet lacks."""
    if not groups.names:
        return student
    own_group = groups.of_student.get(student, "")
    if not system.numbers_groups:
        return own_group or student
    exact = [group for group, name in groups.names.items() if name == handin.name]
    alike = exact or [
        g for g, name in groups.names.items() if squeezed(name) == squeezed(handin.name)
    ]
    if len(alike) == 1:
        return alike[0]
    # Older versions hold a copy for each member, named "Group-Full Name" with the member's number.
    name = groups.names.get(own_group, "")
    is_copy = name and any(
        squeezed(handin.name[:cut]) == squeezed(name)
        for cut, letter in enumerate(handin.name)
        if letter == "-"
    )
    return own_group if is_copy else None


def record_groups(db: sqlite3.Connection, assignment: str, groups: Groups, known: Known) -> None:
    used = {group: groups.names[group] for group in groups.of_student.values()}
    enrol(db, assignment, used)
    for group, name in used.items():  # it stays a group, even if it loses all its members
        update_enrolment(db, assignment, group, name=name, group_id=group)
    for student in stored_groups(known).of_student.keys() | groups.of_student.keys():
        update_enrolment(db, assignment, student, group_id=groups.of_student.get(student, ""))


def _groups(names: Mapping[str, str]) -> Groups:
    """From the name of each student's group."""
    names = {student: person_name(name) for student, name in names.items() if name.strip("- ")}
    ids = student_ids(f"group {name}" for name in names.values())
    of_student = {student: ids[f"group {name}"] for student, name in names.items()}
    return Groups({of_student[student]: name for student, name in names.items()}, of_student)
