"""What a tutor decides: due dates, extensions, who has left and what does not count."""

from datetime import datetime
from pathlib import Path

from grader.course.assignment import Assignment, cell_path
from grader.course.dates import as_utc, from_utc
from grader.course.settings import Course
from grader.course.sources import load
from grader.errors import CourseError
from grader.gradebook.connection import open_gradebook
from grader.gradebook.deadlines import due_date, extend, set_due
from grader.gradebook.dropped import counted, set_dropped
from grader.gradebook.people import enrolments, set_withdrawn, update_enrolment
from grader.gradebook.records import class_records
from grader.gradebook.transaction import transaction
from grader.intake.folder import submitted
from grader.lms.headers import words
from grader.lms.joining import class_sheet, known_students, require_same_names
from grader.lms.sheet_times import TIME, take_times
from grader.lms.term_students import TermStudent, find_student, ids_everywhere, term_students
from grader.pages.terminal import listed, who


def give_due_date(course: Course, assignment: Assignment, when: str) -> str:
    with open_gradebook(course, assignment) as db:
        before = due_date(db, assignment.name)
        due = set_due(db, assignment.name, when, course.timezone)
        for student, one in enrolments(db, assignment.name).items():
            if before and one.deadline and before < one.deadline <= as_utc(due):  # overtaken
                update_enrolment(db, assignment.name, student, deadline=None)
        own = sum(bool(one.deadline) for one in enrolments(db, assignment.name).values())
    kept = f" Students who keep a deadline of their own from a sheet: {own}." if own else ""
    return f"{assignment.name} is due on {due:{TIME}}.{kept}"


def give_extension(course: Course, assignment: Assignment, asked: str, days: float) -> str:
    """It replaces any earlier one. A member's extension counts for the whole group."""
    name = assignment.name
    with open_gradebook(course, assignment) as db, transaction(db):
        known = known_students(course, db, name)
        everyone = [TermStudent(e.name, {name: s}, s, e.other_ids) for s, e in known.items()]
        if not (person := find_student(everyone, asked)):
            deadline = extend(db, name, asked, days, course.timezone)
            return (
                f"Nobody has the id {asked!r} yet, so check its spelling. "
                f"Work that comes under it is due on {deadline:{TIME}}."
            )
        label, from_sheet = who(person.id, person.name), known[person.id].deadline
        deadline = extend(db, name, person.id, days, course.timezone)
        if days and from_sheet and from_sheet > as_utc(deadline):
            raise CourseError(
                f"{label} has until {_local(course, from_sheet)} from a sheet, which is longer. "
                "The days count from the class's due date. To give less, first use --days 0."
            )
        update_enrolment(db, name, person.id, deadline=None, unread_deadline="")
    replaced = f" That replaces {_local(course, from_sheet)}, from a sheet." if from_sheet else ""
    return f"{label} now has until {deadline:{TIME}}.{replaced}"


def _local(course: Course, moment: datetime) -> str:
    return f"{from_utc(moment, course.timezone):{TIME}}"


def give_times(course: Course, assignment: Assignment, sheet: Path) -> str:
    with open_gradebook(course, assignment) as db:
        roster = class_sheet(course, db, assignment.name, sheet)
        known = known_students(course, db, assignment.name)
        require_same_names(roster, known)
        lines = take_times(course, db, assignment.name, roster)
    unknown = [who(one.student, one.name) for one in roster.people if one.student not in known]
    lines += listed("Not in the class yet; check these ids", unknown) + roster.sheet.doubts
    return "\n".join([*lines, f"Next: course grade {assignment.name}"])


def withdraw_student(course: Course, asked: str, undo: bool) -> str:
    with_work = [name for name in course.assignments if submitted(course, name)]
    if not with_work:
        raise CourseError("There are no students yet. Run `course collect`.")
    with open_gradebook(course, load(course, with_work[0])) as db:
        if not (found := find_student(term_students(course, db), asked)):
            raise CourseError(f"Nobody has the id, email address or name {asked!r}.")
        set_withdrawn(db, ids_everywhere(found), not undo)
    person = who(found.id, found.name)
    if undo:
        return f"{person} counts again. Run `course grade` for any work that came in meanwhile."
    return f"{person} is withdrawn. Their work and marks are kept, and --undo brings them back."


def drop_exercise(course: Course, assignment: Assignment, asked: str, undo: bool) -> str:
    """The assignment is then out of the points of the other exercises."""
    from grader.pages.feedback import refresh

    path, heading = _find_exercise(assignment, asked)
    with open_gradebook(course, assignment) as db:
        rest = [e for b, e in counted(db, assignment).exercises if cell_path(b.name, e.key) != path]
        if not undo and not any(exercise.points for exercise in rest):
            raise CourseError(f"Without {path}, {assignment.name} would have no points left.")
        set_dropped(db, assignment.name, path, not undo)
        points = counted(db, assignment).points
        refresh(course, assignment, db, class_records(course, assignment, db))
    return (
        f"{heading} ({path}) {'counts again' if undo else 'counts for nobody'}.\n"
        f"{assignment.name} is now out of {points:g} points. Export again, if you have already."
    )


def _find_exercise(assignment: Assignment, asked: str) -> tuple[str, str]:
    """Its `cell_path` and heading, from those or from its id, number or title."""
    everything = {cell_path(book.name, one.key): one for book, one in assignment.exercises}
    found = [
        path
        for path, one in everything.items()
        if words(asked)
        in filter(None, map(words, (path, one.key, one.label, one.title, one.heading)))
    ]
    if len(found) != 1:
        choices = [f"{path} ({everything[path].heading})" for path in found or everything]
        cause = "could be several exercises" if found else f"is no exercise of {assignment.name}"
        raise CourseError("\n".join([f"{asked!r} {cause}.", *listed("Give one of", choices)]))
    return found[0], everything[found[0]].heading
