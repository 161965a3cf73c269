"""`course collect`: file a download under submitted/, and say what was found."""

import sqlite3
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from grader.course.assignment import Assignment
from grader.course.settings import Course
from grader.course.sources import notebooks_besides
from grader.errors import CourseError
from grader.gradebook import people
from grader.gradebook.connection import open_gradebook
from grader.gradebook.copies import keep_copy
from grader.gradebook.lateness import LatePolicy
from grader.gradebook.renaming import rename_student
from grader.gradebook.transaction import transaction
from grader.intake.download import open_download
from grader.intake.filing import Destination, Filed, file_attempts
from grader.intake.folder import submitted
from grader.intake.origin import Origin
from grader.intake.safe_names import person_name
from grader.intake.versions import finish_interrupted
from grader.lms import collect_summary
from grader.lms.groups import record_groups
from grader.lms.joining import Known, known_students
from grader.lms.ownership import Ownership, work_out_owners
from grader.lms.roster import read_roster
from grader.lms.sheet_times import handed_in, take_deadlines
from grader.lms.system import Layout
from grader.lms.term_students import keep_withdrawn
from grader.lms.which_system import sort_by_student, system_named
from grader.pages.terminal import listed

THREADS = 3  # unzipping, hashing and writing overlap with parsing


def collect(
    course: Course,
    assignment: Assignment,
    path: Path,
    roster: Path | None,
    groups: Path | None = None,
) -> str:
    _require_outside_submitted(course, path)
    name, policy = assignment.name, LatePolicy.of(course)
    with open_download(path) as entries, open_gradebook(course, assignment) as db:
        finish_interrupted(course, name)
        known = known_students(course, db, name)
        expected = [one.given for one in read_roster(roster, known).people] if roster else []
        layout = sort_by_student(entries, assignment, {*known, *expected})
        _require_work(layout, path)
        ids = [*known, *layout.handins]
        sheets = [read_roster(one, ids) if one else None for one in (roster, groups)]
        owners = work_out_owners(course, db, name, layout, known, sheets)

        _rename(course, db, name, owners.renames)
        from_sheet = _enrol(course, db, name, owners, layout.system, known)
        filed, failed = _file_all(course, assignment, owners, layout.system)
        earlier = _note_earlier_work(course, db, name, owners)
        keep_withdrawn(course, db)
        lines = collect_summary.lines(course, db, name, layout.system, owners, filed, earlier)
    lines += collect_summary.late_flags(owners, policy) + from_sheet
    if failed:
        raise CourseError("\n".join([*listed("Could not be collected", failed), *lines]))
    return "\n".join([*lines, f"Next: course grade {name}"])


def _require_outside_submitted(course: Course, path: Path) -> None:
    store, given = course.folder("submitted").resolve(), path.resolve()
    if store.is_relative_to(given) or (path.is_dir() and given.is_relative_to(store)):
        raise CourseError(f"{path} overlaps {store.name}/. Give the download's own zip or folder.")


def _require_work(layout: Layout, path: Path) -> None:
    if not layout.handins:
        advice = (
            f"{path} holds no student's work. It should be a Canvas, Moodle, Blackboard or "
            "Brightspace download, or have a folder or a file named after each student."
        )
        raise CourseError("\n".join([advice, *listed("Passed over", layout.strays[:5])]))


def _rename(
    course: Course, db: sqlite3.Connection, assignment: str, renames: dict[str, str]
) -> None:
    if renames:
        keep_copy(course, db, "collect")
    for old, new in renames.items():
        rename_student(course, db, assignment, old, new)


def _enrol(
    course: Course,
    db: sqlite3.Connection,
    assignment: str,
    owners: Ownership,
    system: str,
    known: Known,
) -> list[str]:
    """Store who is in the class, and what the sheet says of them. Returns lines for the tutor."""
    # A file's name is a poor source, so it is used only for those who have no name yet.
    named = {student for student, one in known.items() if one.name}
    named |= people.students_with_names(db) if system_named(system).ids_last else set()
    names = {s: "" if s in named else person_name(one.name) for s, one in owners.handins.items()}
    listed_people = owners.roster.people if owners.roster else []
    names = dict.fromkeys(owners.groups.of_student, "") | names
    names |= {one.student: one.name or names.get(one.student, "") for one in listed_people}
    numbers = {s: one.student_number for s, one in owners.handins.items() if one.student_number}
    other_ids = {student: {"number": number.lower()} for student, number in numbers.items()}
    other_ids |= {one.student: one.other_ids for one in listed_people}
    with transaction(db):
        people.enrol(db, assignment, names)
        record_groups(db, assignment, owners.groups, known)
        for student, ids in other_ids.items():
            before = known[student].other_ids if student in known else {}
            people.update_enrolment(db, assignment, student, other_ids=before | ids)
        return take_deadlines(course, db, assignment, owners.roster) if owners.roster else []


def _file_all(
    course: Course, assignment: Assignment, owners: Ownership, system: str
) -> tuple[dict[str, Filed], list[str]]:
    """Whatever one student's files do, the rest are collected."""
    elsewhere = notebooks_besides(course, assignment.name)
    times = {
        owners.groups.of_student.get(person.student, person.student): moment
        for person in (owners.roster.people if owners.roster else [])
        if (moment := handed_in(person, course.timezone))
    }
    filed, failed, jobs = {}, [], {}
    pool = ThreadPoolExecutor(THREADS)
    try:
        for owner, handin in sorted(owners.handins.items()):
            attempts = [one for _, one in sorted(handin.attempts.items())]
            attempts[-1].time = attempts[-1].time or times.get(owner)
            members = owners.groups.members(owner)
            to = Destination(course, assignment, elsewhere, system, owner, members)
            jobs[owner] = pool.submit(file_attempts, to, attempts)
        for owner, job in jobs.items():
            if error := job.exception():
                failed.append(f"{owner}: {error!r}")
            else:
                filed[owner] = job.result()
    finally:
        pool.shutdown(cancel_futures=True)
    return filed, failed


def _note_earlier_work(
    course: Course, db: sqlite3.Connection, assignment: str, owners: Ownership
) -> dict[str, Origin]:
    """The work that this download lacks. What is a term older than it will need attention."""
    origins = {s: Origin.of(folder) for s, folder in submitted(course, assignment).items()}
    fresh = sorted((origins[s] for s in owners.handins if s in origins), key=lambda o: str(o.day))
    typical = fresh[len(fresh) // 2] if fresh else Origin()
    earlier = {student: one for student, one in origins.items() if student not in owners.handins}
    with transaction(db):
        for student, origin in origins.items():
            if student not in earlier:
                people.update_enrolment(db, assignment, student, left_over_from=None)
            elif origin.is_a_term_before(typical):
                people.update_enrolment(db, assignment, student, left_over_from=origin.day)
    return earlier
