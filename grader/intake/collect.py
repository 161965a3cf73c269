"""`course collect`: file a download under submitted/, and say what was found."""

from collections import Counter
from collections.abc import Collection
from concurrent.futures import ThreadPoolExecutor
from datetime import datetime
from pathlib import Path

from grader.course.assignment import Assignment
from grader.course.settings import Course
from grader.course.sources import notebooks_besides
from grader.errors import CourseError
from grader.gradebook.connection import open_gradebook
from grader.gradebook.people import class_list, enrol
from grader.intake.filing import Cabinet, Change, Filed
from grader.intake.folder import submitted
from grader.intake.safe_names import person_name, student_ids
from grader.lms.download import open_download
from grader.lms.layouts import Layout, sort_out
from grader.lms.roster import Roster, read_roster
from grader.pages.terminal import briefly, listed, who

THREADS = 3  # unzipping, hashing and writing overlap with parsing


def collect(course: Course, assignment: Assignment, path: Path, roster: Path | None) -> str:
    store = course.folder("submitted").resolve()
    if store.is_relative_to(path.resolve()) or (
        path.is_dir() and path.resolve().is_relative_to(store)
    ):
        raise CourseError(f"{path} overlaps {store.name}/. Give the download's own zip or folder.")
    course.timezone  # noqa: B018 - a bad setting stops the command, not each student in turn
    with open_download(path) as entries, open_gradebook(course, assignment) as db:
        enrolled = class_list(db, assignment.name)
        known = [*enrolled, *submitted(course, assignment.name)]
        expected = [one.given for one in read_roster(roster, known).people] if roster else []
        layout = sort_out(entries, assignment, {*known, *expected})
        if not layout.handins:
            raise CourseError(
                f"{path} holds no student's work. It should be a Canvas, Moodle or Blackboard "
                "download, or have a folder or a file named after each student."
            )
        ids = student_ids(layout.handins, known)
        names = {
            student: enrolled.get(student) or person_name(layout.handins[given].name)
            for given, student in ids.items()
        }
        listing = _roster(roster, [*known, *names]) if roster else None
        times, unclear = listing.times() if listing else ({}, [])
        names |= {
            one.student: one.name or names.get(one.student, "")
            for one in (listing.people if listing else [])
        }
        # A name that is stored already may not survive being split into first and last again.
        enrol(db, assignment.name, {s: n * (n != enrolled.get(s)) for s, n in names.items()})
        elsewhere = notebooks_besides(course, assignment.name)
        cabinet = Cabinet(course, assignment, elsewhere, layout.system)
        filed, failed = _file_all(cabinet, layout, ids, times, names)
    lines = _outcome(course, layout, filed, names)
    if listing:
        lines += _against_roster(listing, submitted(course, assignment.name).keys(), ids, names)
    lines += listed("No time taken, as it is neither year-first nor in English words", unclear)
    if failed:
        raise CourseError("\n".join([*listed("Could not be collected", failed), *lines]))
    return "\n".join([*lines, f"Next: course grade {assignment.name}"])


def _file_all(
    cabinet: Cabinet,
    layout: Layout,
    ids: dict[str, str],
    times: dict[str, datetime],
    names: dict[str, str],
) -> tuple[dict[str, Filed], list[str]]:
    """Whatever one student's files do, the rest are collected."""
    filed, failed, jobs = {}, [], {}
    pool = ThreadPoolExecutor(THREADS)
    try:
        for given, student in sorted(ids.items()):
            attempts = [one for _, one in sorted(layout.handins[given].attempts.items())]
            attempts[-1].time = attempts[-1].time or times.get(student)
            jobs[student] = pool.submit(cabinet.file, student, attempts)
        for student, job in jobs.items():
            if error := job.exception():
                failed.append(f"{who(student, names[student])}: {error!r}")
            else:
                filed[student] = job.result()
    finally:
        pool.shutdown(cancel_futures=True)
    return filed, failed


def _roster(path: Path, known: list[str]) -> Roster:
    roster = read_roster(path, known)
    if not {person.student for person in roster.people}.intersection(known):
        raise CourseError(
            f"{path} has none of these students: its ids are like {roster.people[0].given!r}, "
            f"and the download's like {known[-1]!r}. Give this assignment's roster, or none."
        )
    return roster


def _outcome(
    course: Course, layout: Layout, filed: dict[str, Filed], names: dict[str, str]
) -> list[str]:
    counts = Counter(one.change for one in filed.values())
    tally = ", ".join(f"{counts[change]} {change}" for change in Change if counts[change])
    lines = [f"Found {len(filed)} student{'s' * (len(filed) != 1)} ({layout.system}): {tally}."]
    if late := sum(a.late for one in layout.handins.values() for a in one.attempts.values()):
        lines.append(f"{late} flagged LATE. Canvas gives no time, so no penalty is applied.")
    replaced, older, faults, notes = (list[str]() for _ in range(4))
    for student, one in filed.items():
        person = who(student, names[student])
        if one.aside:
            place = f"{person}: {one.aside.relative_to(course.root).as_posix()}"
            (older if one.change is Change.OLDER else replaced).append(place)
        if one.faults:
            faults.append(f"{person}: {'; '.join(one.faults)}")
        elif one.notes:
            notes.append(f"{person}: {'; '.join(one.notes)}")
    return [
        *lines,
        *listed("Could not be used", faults),
        *listed("Replaced; the earlier version is kept in", replaced),
        *listed("Not taken, as the work already here is newer; this version is kept in", older),
        *briefly("Notes", notes),
        *listed("Passed over, as the name does not say whose it is", layout.strays),
    ]


def _against_roster(
    roster: Roster, handed_in: Collection[str], ids: dict[str, str], names: dict[str, str]
) -> list[str]:
    expected = dict.fromkeys(person.student for person in roster.people)
    missing = [who(one, names[one]) for one in expected if one not in handed_in]
    unknown = [who(one, names[one]) for one in sorted(ids.values()) if one not in expected]
    return [
        *(listed("Missing", missing) or ["Everyone on the roster has handed in."]),
        *listed("Not on the roster, but collected", unknown),
        *listed("Roster rows without an id", roster.warnings),
    ]
