"""Whose work an assignment is marked as: single students, and groups in place of their members."""

import sqlite3
from collections.abc import Collection
from dataclasses import dataclass
from pathlib import Path

from grader.course.settings import Course
from grader.gradebook.people import Enrolment, class_list, enrolments, withdrawn
from grader.intake.folder import submitted


@dataclass(frozen=True)
class Owner:
    """A student, or a group that has handed in."""

    id: str
    name: str
    folder: Path | None
    members: dict[str, str]  # a group's: names by id
    enrolments: dict[str, Enrolment]  # its own and the members', even those who have withdrawn


def owners(
    course: Course, assignment: str, db: sqlite3.Connection, only: Collection[str] | None = None
) -> list[Owner]:
    """All of them or `only` these, by id, without withdrawn students."""
    if only is None:
        return _owners(course, assignment, db, None)
    found = (owner for one in sorted(only) for owner in _owners(course, assignment, db, one))
    return [owner for owner in found if owner.id in only]


def _owners(
    course: Course, assignment: str, db: sqlite3.Connection, only: str | None
) -> list[Owner]:
    enrolled, names = enrolments(db, assignment, only), class_list(db, assignment, only)
    for member in enrolled if only else ():
        names |= class_list(db, assignment, member)
    folders = submitted(course, assignment, only)
    by_group: dict[str, dict[str, Enrolment]] = {}
    for student, enrolment in enrolled.items():
        by_group.setdefault(enrolment.group_id, {})[student] = enrolment
    members: dict[str, list[str]] = {}
    for student in sorted({*names, *folders} - by_group.keys() - withdrawn(db, assignment)):
        group = enrolled[student].group_id if student in enrolled else ""
        if group in folders:
            members.setdefault(group, []).append(student)
        else:
            members[student] = []
    return [
        Owner(
            id=owner,
            name=names.get(owner, ""),
            folder=folders.get(owner),
            members={student: names.get(student, "") for student in students},
            enrolments={owner: enrolled.get(owner, Enrolment()), **by_group.get(owner, {})},
        )
        for owner, students in sorted(members.items())
    ]
