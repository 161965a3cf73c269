"""Tell which of an assignment's students each row of a sheet is, or refuse the sheet."""

import sqlite3
import unicodedata
from collections.abc import Callable, Collection, Iterable, Mapping
from dataclasses import replace
from pathlib import Path
from typing import TypeVar

from grader.course.settings import Course
from grader.errors import CourseError
from grader.gradebook.people import Enrolment, class_list, enrolments
from grader.intake.folder import submitted
from grader.intake.safe_names import student_ids
from grader.lms import headers
from grader.lms.plain import PLAIN
from grader.lms.roster import Person, Roster, read_roster
from grader.lms.system import System
from grader.lms.which_system import system_of_work

Known = Mapping[str, Enrolment]  # by student
Item = TypeVar("Item")


def known_students(course: Course, db: sqlite3.Connection, assignment: str) -> dict[str, Enrolment]:
    """Everyone who is enrolled or has a folder."""
    names = dict.fromkeys(submitted(course, assignment), "") | class_list(db, assignment)
    stored = enrolments(db, assignment)
    known = {student: stored.get(student, Enrolment()) for student in names}
    return {one: replace(it, name=it.name or names[one]) for one, it in known.items()}


def class_sheet(course: Course, db: sqlite3.Connection, assignment: str, path: Path) -> Roster:
    """A sheet about work that is collected already."""
    known = known_students(course, db, assignment)
    system = system_of_work(course, assignment)
    roster = join(read_roster(path, known), known, submitted(course, assignment), system)
    if known and known.keys().isdisjoint(person.student for person in roster.people):
        raise CourseError(
            f"{path} has none of this assignment's students: its ids are like "
            f"{roster.people[0].given!r}, and theirs like {min(known)!r}."
        )
    return roster


def join(roster: Roster, known: Known, with_work: Collection[str], work_from: System) -> Roster:
    """The roster, with each person under the id that we know them by."""
    if not work_from.sheet_has_download_ids and roster.system is work_from:
        return _by_number_or_name(roster, {student: known[student] for student in with_work})
    if roster.system is PLAIN and known.keys().isdisjoint(one.student for one in roster.people):
        return _renamed(roster, _pairs(roster.people, known, _ids, _ids))
    return roster


def require_same_names(roster: Roster, known: Known) -> None:
    """Where numbers are given out afresh, the same number may be somebody else, or a group."""
    on_sheet = {name_words(person.name) for person in roster.people}
    for person in roster.people if not roster.system.ids_last else ():
        ours = known[person.student].name if person.student in known else ""
        here, there = name_words(ours), name_words(person.name)
        # Zips and sheets can garble other scripts, so those count only if they name another row.
        is_legible = "".join(here + there).isascii() or here in on_sheet
        if here and there and is_legible and set(here).isdisjoint(there):
            raise CourseError(
                f"{roster.sheet.path}, line {person.row.line}: {person.given} is {person.name} "
                f"there, but {ours} here. Give this assignment's own worksheet. If it is, and the "
                "work is by groups, run `course collect` again with it as --roster."
            )


def name_words(name: str) -> tuple[str, ...]:
    """The same for "Peña, Zoë" and "Zoe Pena"."""
    letters = (c for c in unicodedata.normalize("NFKD", name) if not unicodedata.combining(c))
    return tuple(sorted(headers.words("".join(letters))))


def _by_number_or_name(roster: Roster, with_work: Known) -> Roster:
    """The sheet lacks the download's ids. A name counts only if nobody else has it."""

    def ids_of_row(person: Person) -> Iterable[str]:
        return [f"user {v}" if kind == "userid" else v for kind, v in person.other_ids.items()]

    with_own = {
        student: replace(one, other_ids=one.other_ids | {"userid": f"user {student}"})
        for student, one in with_work.items()
    }
    pairs = _pairs(roster.people, with_own, ids_of_row, _ids)
    people = [person for person in roster.people if person.row.line not in pairs]
    taken = set(pairs.values())
    rest = {student: one for student, one in with_work.items() if student not in taken}
    pairs |= _pairs(people, rest, _whole_name, _whole_name)
    return _renamed(roster, {one.row.line: id_from_sheet(one) for one in people} | pairs)


def id_from_sheet(person: Person) -> str:
    """For one who has no work yet. It is never a bare number, which could be the download's."""
    given = person.other_ids.get("username") or person.other_ids.get("orgdefinedid") or person.given
    given = f"sheet-{given}" if given.isdecimal() else given
    return student_ids([given])[given]


def _pairs(
    people: list[Person],
    known: Known,
    keys_of_row: Callable[[Person], Iterable[str]],
    keys_of_student: Callable[[Enrolment], Iterable[str]],
) -> dict[int, str]:
    """Students by line, where one row and one student alone share a key."""
    lines = only_holders((key, one.row.line) for one in people for key in keys_of_row(one))
    students = only_holders((key, s) for s, one in known.items() for key in keys_of_student(one))
    return {line: students[key] for key, line in lines.items() if key in students}


def only_holders(pairs: Iterable[tuple[str, Item]]) -> dict[str, Item]:
    """By key, where just one item has it."""
    holders: dict[str, set[Item]] = {}
    for key, item in pairs:
        holders.setdefault(key, set()).add(item)
    return {key: items.pop() for key, items in holders.items() if key and len(items) == 1}


def _ids(one: Person | Enrolment) -> Iterable[str]:
    return one.other_ids.values()


def _whole_name(one: Person | Enrolment) -> list[str]:
    return [" ".join(name_words(one.name))]


def _renamed(roster: Roster, students: Mapping[int, str]) -> Roster:
    people = [replace(p, student=students.get(p.row.line, p.student)) for p in roster.people]
    return replace(roster, people=people)
