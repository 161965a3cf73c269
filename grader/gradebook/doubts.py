"""The reasons for which a student has no total until the tutor has looked."""

from collections.abc import Collection, Iterable, Mapping
from datetime import datetime

from grader.gradebook.marks import Mark
from grader.gradebook.people import Enrolment
from grader.gradebook.submissions import StoredSubmission
from grader.grading.results import SubmissionResult
from grader.intake.folder import Receipt
from grader.intake.origin import A_TERM


def causes_of_open_marks(
    waiting: Iterable[str], result: SubmissionResult, written: Collection[str]
) -> list[str]:
    """A written answer that only waits for its mark is no cause."""
    causes = []
    for key in waiting:
        if key in result.cells and result.cells[key].cause:
            causes.append(result.cells[key].cause)
        elif not (key in written and key in result.answers):
            causes += result.problems
    return list(dict.fromkeys(causes))


def changed_since_marking(stored: StoredSubmission, marks: Mapping[str, Mark]) -> list[str]:
    changed = [
        key
        for key, earlier in stored.changed.items()
        if key in marks and marks[key].needs_tutor and marks[key].manual == earlier
    ]
    others = f" (and so did {len(changed) - 1} more)" * (len(changed) > 1)
    advice = f"changed after you marked it{others}: look again with `course mark`"
    return [f"{key} {advice}" for key in changed[:1]]


def marks_out_of_range(marks: Mapping[str, Mark], points: Mapping[str, float]) -> list[str]:
    return [
        f"{key} has the mark {mark.manual:g}, but is out of {points[key]:g}: "
        "correct it with `course mark`"
        for key, mark in marks.items()
        if mark.manual is not None and not 0 <= mark.manual <= points[key]
    ]


def unread_times(
    enrolled: Iterable[Enrolment], stored: StoredSubmission, is_late: bool
) -> list[str]:
    """Times in a sheet that could not be read, where the penalty hangs on them."""
    found = []
    for one in enrolled:
        if one.unread_time and not stored.handed_in:
            found.append(f"the sheet's time {one.unread_time!r} is unclear: use `course times`")
        if one.unread_deadline and is_late and not stored.extension:
            found.append(
                f"the sheet's deadline {one.unread_deadline!r} is unclear: use `course extend`"
            )
    return list(dict.fromkeys(found))


def late_again(from_lms: Receipt, stored: StoredSubmission, deadline: datetime) -> list[str]:
    """An attempt that follows a late one is late too, but by how much?"""
    if stored.handed_in or not from_lms.not_before:
        return []
    is_late = datetime.fromisoformat(from_lms.not_before) > deadline
    return ["late work was handed in again, at an unknown time: use `course times`"] * is_late


def from_an_earlier_term(enrolment: Enrolment, stored: StoredSubmission) -> list[str]:
    day = enrolment.left_over_from
    if not day or (stored.due and stored.due - day <= A_TERM):
        return []
    return [
        f"the work is from {day:%d %B %Y}, which may be an earlier term: "
        "see `course archive`, or collect it again if it counts"
    ]
