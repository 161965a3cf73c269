"""The made-up class's written answers, and the marks that the demo gives most of them."""

import random
import re
from collections.abc import Collection

from grader.course.assignment import Assignment, Notebook
from grader.course.settings import Course
from grader.gradebook.connection import open_gradebook
from grader.gradebook.rubrics import read_rubrics
from grader.marking.classroom import Classroom
from grader.marking.guide import read_guide
from grader.marking.rubric_changes import follow_guides
from grader.marking.saving import save, stamp
from grader.marking.typed import Draft, figure
from grader.marking.work import Place

COMMENTS = ["Right as far as it goes. Now say why.", "Show the step in between."]


def written_answers(notebook: Notebook, chance: random.Random, whole: bool) -> dict[str, str]:
    """The model answers, some broken off after a sentence unless they are to be `whole`."""
    answers = {}
    for exercise in (one for one in notebook.exercises if one.written):
        model = read_guide(exercise).model or "A made-up answer."
        ends = [stop.end() for stop in re.finditer(r"(?<=\S\S)\.(?=\s)", model)]
        answers[exercise.key] = (
            model if whole else model[: chance.choice([*ends[-3:], *[None] * 5])]
        )
    return answers


def mark_most(course: Course, assignment: Assignment, leave: Collection[str]) -> None:
    """Tick as large a share of each rubric as the answer is of the model answer."""
    print("\n(A tutor would now run `course mark`. The demo makes most of the marks up.)")
    chance = random.Random(4)
    with open_gradebook(course, assignment) as db:
        room = Classroom(course, assignment, db)
        follow_guides(room)
        rubrics = read_rubrics(db, assignment.name)
        for work in [one for one in room.works.values() if one.record.student not in leave]:
            for cell in filter(work.is_open, room.questions):
                question, items = room.questions[cell], [item.id for item in rubrics.get(cell, [])]
                share = min(len(work.text(question)) / max(len(question.guide.model), 1), 1)
                mark = "" if items else figure(round(share * question.points))
                comment = chance.choice(["", *COMMENTS]) if share < 0.9 else ""
                draft = Draft(items[: max(round(share * len(items)), 1)], mark, "", comment)
                save(room, "demo", Place(work.stored.id, cell), stamp(room, work, cell), draft, [])
