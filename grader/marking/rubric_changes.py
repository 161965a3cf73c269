"""Change a rubric, and with it every mark that used it."""

from dataclasses import replace

from grader.errors import CourseError
from grader.gradebook import rubrics
from grader.gradebook.decisions import rescored, ticked_items, write_decision
from grader.gradebook.history import add_step
from grader.gradebook.transaction import transaction
from grader.marking.classroom import Classroom
from grader.marking.questions import Question
from grader.marking.saving import Overtaken, decision_at
from grader.marking.typed import number, words
from grader.marking.work import Place


def follow_guides(room: Classroom) -> int:
    """Bring the rubrics in step with the guides in source/. Returns how many marks changed."""
    name, changed = room.assignment.name, 0
    with transaction(room.db):
        before = rubrics.read_rubrics(room.db, name)
        for cell, question in room.questions.items():
            used = {item for items in ticked_items(room.db, name, cell).values() for item in items}
            rubrics.follow_guide(room.db, name, cell, question.guide.items, used)
            if rubrics.read_rubrics(room.db, name).get(cell) != before.get(cell):
                changed += rescore(room, question)
    return changed


def change_item(
    room: Classroom, marker: str, place: Place, was: rubrics.Item | None, points: str, sentence: str
) -> tuple[int, int]:
    """Add an item, or change the one that the marker saw as `was`; no sentence removes it.

    Returns the item's id, and how many marks changed.
    """
    name, question = room.assignment.name, room.questions[place.cell]
    value = number(points, "An item's points", -question.points, question.points)
    sentence = words(sentence, "A sentence")
    if value is None or not (sentence or was):
        raise CourseError("An item needs points, which may be 0, and a sentence for the student.")
    with transaction(room.db):
        if was and was not in rubrics.read_rubrics(room.db, name).get(place.cell, []):
            raise Overtaken("Another marker has just changed that item. Look at it again.")
        if was:
            new = replace(
                was, points=value, sentence=sentence or was.sentence, removed=not sentence
            )
            rubrics.write_item(room.db, new)
        else:
            added = rubrics.add_item(room.db, name, place.cell, value, sentence)
            new = rubrics.read_item(room.db, added)
            was = replace(new, removed=True)
        add_step(room.db, name, marker, "item", [(place, was, new)])
        return new.id, rescore(room, question)


def rescore(room: Classroom, question: Question) -> int:
    """Work out again each mark that was given by ticks. Returns how many changed."""
    name, changed = room.assignment.name, []
    rubric = rubrics.read_rubrics(room.db, name).get(question.cell, [])
    for submission in ticked_items(room.db, name, question.cell):
        before = decision_at(room, Place(submission, question.cell))
        if (after := rescored(before, rubric, question.points)) != before:
            write_decision(room.db, submission, question.cell, question.answer, after)
            changed.append(submission)
    room.note_new_marks(changed)
    room.note_new_wording()
    return len(changed)
