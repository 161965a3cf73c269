"""One person across the term's assignments, even where the LMS gives them a new id in each."""

import sqlite3
from dataclasses import dataclass, field

from grader.course.settings import Course
from grader.errors import CourseError
from grader.gradebook.people import EVERY_ASSIGNMENT, Enrolment, set_withdrawn, withdrawn
from grader.intake.folder import submitted
from grader.lms.joining import known_students, name_words, only_holders
from grader.lms.which_system import system_of_work
from grader.pages.terminal import listed, who


@dataclass(eq=False)
class TermStudent:
    name: str = ""
    ids: dict[str, str] = field(default_factory=dict)  # by assignment
    lasting_id: str = ""  # if the LMS keeps to one
    other_ids: dict[str, str] = field(default_factory=dict)
    is_unsure: bool = False  # some of their work may stand under a namesake

    @property
    def id(self) -> str:
        return self.lasting_id or self.other_ids.get("email") or " ".join(self.ids.values())


def term_students(course: Course, db: sqlite3.Connection) -> list[TermStudent]:
    """Joined by an id that lasts, such as an email address, or else by a name that only one has."""
    found: list[TermStudent] = []
    renumbered = set()
    for assignment in course.assignments:
        ids_last = system_of_work(course, assignment).ids_last
        if not ids_last:
            renumbered.add(assignment)
        _add_assignment(found, assignment, _students(course, db, assignment), ids_last)
    if renumbered:
        _mark_namesakes(found, [one for one in course.assignments if submitted(course, one)])
    return found


def find_student(everyone: list[TermStudent], asked: str) -> TermStudent | None:
    """`asked` is an id, an email address or a full name."""
    found = [one for one in everyone if asked in (one.id, *one.ids.values())]
    found = found or [one for one in everyone if asked.lower() in one.other_ids.values()]
    found = found or [one for one in everyone if name_words(asked) == name_words(one.name) != ()]
    if len(found) > 1:
        choices = listed("Give the id of one", [who(one.id, one.name) for one in found])
        raise CourseError("\n".join([f"{asked!r} could be several students.", *choices]))
    part = set(name_words(asked))
    like = [who(one.id, one.name) for one in everyone if part and part < set(name_words(one.name))]
    if like and not found:
        choices = listed("Give the id or the full name", like)
        raise CourseError("\n".join([f"{asked!r} is only part of a name.", *choices]))
    return found[0] if found else None


def keep_withdrawn(course: Course, db: sqlite3.Connection) -> None:
    """Withdrawn students stay so under the ids that a new assignment gives them."""
    gone = {assignment: withdrawn(db, assignment) for assignment in course.assignments}
    for one in term_students(course, db) if any(gone.values()) else []:
        if any(student in gone[assignment] for assignment, student in one.ids.items()):
            set_withdrawn(db, ids_everywhere(one), True)


def ids_everywhere(one: TermStudent) -> list[tuple[str, str]]:
    """Each assignment with the student's id in it, and those to come if the id lasts."""
    return [*one.ids.items(), *([(EVERY_ASSIGNMENT, one.lasting_id)] if one.lasting_id else [])]


def _students(course: Course, db: sqlite3.Connection, assignment: str) -> dict[str, Enrolment]:
    known = known_students(course, db, assignment)
    groups = {one.group_id for one in known.values()}
    return {student: one for student, one in known.items() if student not in groups}


def _add_assignment(
    found: list[TermStudent], assignment: str, students: dict[str, Enrolment], ids_last: bool
) -> None:
    arrivals = [
        TermStudent(one.name, {assignment: student}, student * ids_last, one.other_ids)
        for student, one in students.items()
    ]
    earlier = only_holders((key, one) for one in found for key in _keys(one))
    unique = only_holders((key, one) for one in arrivals for key in _keys(one))
    for new in arrivals:
        sharing = [(key, earlier[key]) for key in _keys(new) if key in unique and key in earlier]
        same = (one for key, one in sharing if not (key.startswith("name") and _differ(one, new)))
        if (person := next(same, None)) and assignment not in person.ids:
            person.ids |= new.ids
            person.other_ids = new.other_ids | person.other_ids
            person.name = max(person.name, new.name, key=lambda name: len(name.split()))
            person.lasting_id = person.lasting_id or new.lasting_id
        else:
            found.append(new)


def _keys(one: TermStudent) -> list[str]:
    """The surest first."""
    keys = [f"own {one.lasting_id}"] * bool(one.lasting_id)
    keys += [f"other {kind} {value}" for kind, value in one.other_ids.items()]
    return keys + [f"name {name_words(one.name)}"] * bool(one.name)


def _differ(one: TermStudent, other: TermStudent) -> bool:
    """Whether their ids show that two who have the same name are two people."""
    shared = one.other_ids.keys() & other.other_ids.keys()
    return bool(one.lasting_id and other.lasting_id) or any(
        one.other_ids[kind] != other.other_ids[kind] for kind in shared
    )


def _mark_namesakes(found: list[TermStudent], assignments: list[str]) -> None:
    """Whoever is not on every list may be there as a namesake, or without a name."""
    partial = [one for one in found if not all(name in one.ids for name in assignments)]
    names = only_holders((str(name_words(one.name)), one) for one in partial)
    has_nameless = any(not one.name for one in partial)
    for one in partial:
        one.is_unsure = has_nameless or str(name_words(one.name)) not in names
