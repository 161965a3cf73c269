"""Work out which system a download or a sheet comes from."""

from collections.abc import Collection, Sequence
from dataclasses import replace

from grader.course.assignment import Assignment
from grader.course.settings import Course
from grader.intake.download import Entry
from grader.intake.folder import submitted
from grader.intake.origin import Origin
from grader.lms import plain
from grader.lms.blackboard import BLACKBOARD
from grader.lms.brightspace import BRIGHTSPACE
from grader.lms.canvas import CANVAS
from grader.lms.moodle import MOODLE
from grader.lms.plain import PLAIN
from grader.lms.system import Layout, Matches, System

SYSTEMS = (MOODLE, BRIGHTSPACE, BLACKBOARD, CANVAS, PLAIN)  # the most distinctive first


def system_named(name: str) -> System:
    return next((system for system in SYSTEMS if system.name == name), PLAIN)


def system_of_sheet(header: Sequence[str]) -> System | None:
    return next((system for system in SYSTEMS if system.id_columns(header)), None)


def system_of_work(course: Course, assignment: str) -> System:
    """The LMS that an assignment's work was collected from."""
    folders = submitted(course, assignment).values()
    systems = (system_named(Origin.of(folder).system) for folder in folders)
    return next((system for system in systems if system is not PLAIN), PLAIN)


def sort_by_student(entries: list[Entry], assignment: Assignment, known: Collection[str]) -> Layout:
    """Whose each file is. `known` are students' ids, which settle what the names leave open."""
    inner = _inside_only_folder(entries)
    if layout := _from_an_lms(entries, known) or _from_an_lms(inner, known):
        return layout
    is_wrapped = inner and not plain.is_one_student(entries, inner, assignment, known)
    return plain.sort_files(inner if is_wrapped else entries, assignment)


def _from_an_lms(entries: list[Entry], known: Collection[str]) -> Layout | None:
    """Sorted by the system whose way of naming fits most files, if it fits enough."""
    options = [(system, _matches(system, entries)) for system in SYSTEMS]
    system, matches = max(options, key=lambda option: len(option[1]))
    strays = sorted({entry.path for entry in entries} - {entry.path for entry, _ in matches})
    other_owners = {path.split("/")[0] for path in strays if not plain.is_paperwork(path)}
    if not matches or len(matches) < len(other_owners):
        return None
    layout = system.sort_files(matches, known)
    return layout and replace(layout, strays=[*layout.strays, *strays])


def _matches(system: System, entries: list[Entry]) -> Matches:
    if not (pattern := system.file_name):
        return []
    return [(entry, hit) for entry in entries if (hit := pattern.fullmatch(entry.path))]


def _inside_only_folder(entries: list[Entry]) -> list[Entry]:
    """What is in the one folder that holds all the work, or nothing if there is no such folder."""
    work = [entry for entry in entries if not plain.is_paperwork(entry.path)]
    if len({entry.path.partition("/")[:2] for entry in work}) != 1 or "/" not in work[0].path:
        return []
    return [replace(entry, path=entry.path.split("/", 1)[-1]) for entry in entries]
