"""`course return`: everyone's feedback in one zip, as the LMS takes it."""

import io
import re
import sqlite3
import zipfile
from collections.abc import Iterator
from pathlib import Path

from grader import files
from grader.course.assignment import Assignment
from grader.course.settings import Course
from grader.errors import CourseError
from grader.gradebook.connection import open_gradebook
from grader.gradebook.records import class_records
from grader.gradebook.rubrics import read_rubrics
from grader.gradebook.student_record import Status, StudentRecord
from grader.lms.feedback_names import FeedbackTarget, feedback_target
from grader.pages.feedback import PAGE, feedback_folder, page_values, refresh
from grader.pages.feedback_notebook import feedback_notebook
from grader.pages.terminal import listed, who

OURS = b"Feedback from `course return`"  # the zip's comment
Addressed = list[tuple[StudentRecord, FeedbackTarget | None]]


def hand_back(course: Course, assignment: Assignment, output: Path) -> str:
    """Returns what to tell the tutor."""
    _require_free(output)
    with open_gradebook(course, assignment) as db:
        everyone = class_records(course, assignment, db)
        refresh(course, assignment, db, everyone)
        addressed = [
            (one, feedback_target(course.folder("submitted") / one.student / assignment.name))
            for one in everyone
            if one.total is not None and one.result
        ]
        if not addressed:
            first = "Nobody has a total yet. Run `course grade`, then `course mark`."
            raise CourseError("\n".join([first, *_held_back(everyone)]))
        content = io.BytesIO()
        with zipfile.ZipFile(content, "w", zipfile.ZIP_DEFLATED) as archive:
            archive.comment = OURS
            for name, data in _entries(course, assignment, db, addressed):
                archive.writestr(name, data)
    files.write(output, content.getvalue())
    wrote = f"Wrote {output}, with feedback on {len(addressed)} submissions."
    return "\n".join([*_held_back(everyone), wrote, *_advice(addressed)])


def _require_free(output: Path) -> None:
    """A slip of the hand must not cost the LMS's download, which is a zip in the same folder."""
    if output.suffix.lower() != ".zip":
        raise CourseError(f"-o names a zip, such as feedback.zip, which {output} is not.")
    if output.exists() and not (output.is_file() and output.read_bytes().endswith(OURS)):
        raise CourseError(
            f"{output} exists, and `course return` did not write it. Use another name."
        )


def _entries(
    course: Course, assignment: Assignment, db: sqlite3.Connection, addressed: Addressed
) -> Iterator[tuple[str, bytes]]:
    rubrics = read_rubrics(db, assignment.name)
    for record, target in addressed:
        if target and target.is_notebook:
            data = feedback_notebook(page_values(db, assignment, rubrics, record)).encode(
                errors="replace"
            )
        else:
            data = (feedback_folder(course, assignment, record.student) / PAGE).read_bytes()
        people = record.members or {record.student: record.name}
        for name in target.paths if target else map(_file_name, people, people.values()):
            yield name, data


def _file_name(student: str, name: str) -> str:
    """The id, which names a folder already, keeps namesakes apart."""
    return who(student, re.sub(r'[\x00-\x1f<>:"/\\|?*_]+', " ", name)[:60].strip(" .")) + ".html"


def _held_back(everyone: list[StudentRecord]) -> list[str]:
    waiting = [one for one in everyone if one.total is None]
    waiting.sort(key=lambda one: one.status is Status.NOT_SUBMITTED)
    lines = [
        f"{who(one.student, one.name)}: {'; '.join(one.reasons) or one.status}" for one in waiting
    ]
    return listed("Held back, without a total", lines)


def _advice(addressed: Addressed) -> list[str]:
    advice = list(dict.fromkeys(target.advice for _, target in addressed if target))
    if not advice:
        return ["It holds a page named for each student. Send each their own."]
    by_hand = [who(one.student, one.name) for one, target in addressed if not target]
    return advice + listed(
        "The LMS takes no file in bulk for these; send them their own page from the zip", by_hand
    )
