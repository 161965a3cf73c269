"""Made-up submissions, put together from the known answers."""

import json
import random
from collections.abc import Mapping
from typing import Any

from grader.course.assignment import Notebook
from grader.course.known_answers import known_answers
from grader.course.settings import Course

MADE_UP = "A made-up answer, written by a model for testing. It has some maths: $x^2 \\le 1$."


def filled_in(course: Course, notebook: Notebook, answers: Mapping[str, str]) -> dict[str, Any]:
    """The released notebook with these texts in its answer cells, by nbgrader id."""
    path = course.folder("release") / notebook.path.parent.name / notebook.path.name
    document: dict[str, Any] = json.loads(path.read_bytes())
    for cell in document["cells"]:
        key = cell["metadata"].get("nbgrader", {}).get("grade_id")
        cell["source"] = answers.get(key, "".join(cell["source"]))
    return document


def right_answers(notebook: Notebook) -> dict[str, str]:
    """The solutions for the coded exercises, and some text for the written ones."""
    return {one.key: MADE_UP if one.written else one.answer.worked for one in notebook.exercises}


def mixed_answers(
    course: Course, notebook: Notebook, chance: random.Random, slips: float
) -> dict[str, str]:
    """Right answers in any style, with about this share wrong and a few left out."""
    answers = right_answers(notebook)
    for exercise in notebook.exercises:
        known = known_answers(course, notebook.path, exercise.key)
        wrong = [one["code"] for one in known.get("wrong", []) if not one.get("hidden")]
        right = [answers[exercise.key], *(one["code"] for one in known.get("right", []))]
        roll = chance.random()
        if roll < slips / 5:
            del answers[exercise.key]
        elif roll < slips and wrong:  # as in a real class, a few mistakes are much the commonest
            answers[exercise.key] = chance.choices(wrong, [3**-i for i in range(len(wrong))])[0]
        else:
            answers[exercise.key] = chance.choice(right)
    return answers
