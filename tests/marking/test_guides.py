"""Marking guides, and the order of answers."""

import pytest
from support.neurons import COURSE, LESSONS

from grader.course.assignment import Cell, Exercise, Role
from grader.course.sources import select
from grader.marking.guide import Guide, read_guide
from grader.marking.likeness import alike_order


def guide_of(text):
    source = f"### BEGIN SOLUTION\n{text}\n### END SOLUTION"
    inside = range(1, source.count("\n"))
    cell = Cell("id", "markdown", Role.WRITTEN, source, "", "key", 3, secret_lines=(inside,))
    return read_guide(Exercise("Question 1", "", "Why?", cell))


def test_the_items_of_each_of_our_guides_add_up_to_its_points():
    written = [one for book in select(COURSE, LESSONS) for one in book.exercises if one.written]
    assert written
    for exercise in written:
        guide = read_guide(exercise)
        assert sum(points for points, _ in guide.items) == exercise.points, exercise.key
        assert guide.model and "Marking guide" not in guide.model + guide.notes


@pytest.mark.parametrize(
    ("text", "guide"),
    [
        ("Because.", Guide("Because.")),
        ("Because.\n\n**Marking guide.** 3 for why.", Guide("Because.", [], "3 for why.")),
        ("- **1 point:** In the model answer.", Guide("- **1 point:** In the model answer.")),
        (
            "**Model answer.** So.\n\n**Marking guide.** Be kind.\n- **2.5 points:** One\n"
            "  item.\n* **0.5 point**: Two.\n\nA note.",
            Guide("So.", [(2.5, "One item."), (0.5, "Two.")], "Be kind.\n\nA note."),
        ),
    ],
)
def test_a_guide_may_be_items_prose_or_absent(text, guide):
    assert guide_of(text) == guide


def test_like_answers_are_neighbours():
    lines = ["the boundary is a straight line", "a straight line is the boundary here"]
    curves = ["more neurons give some curve", "some curve, with more neurons"]
    order = alike_order((lines[0], curves[0], "???", lines[1], curves[1]))
    assert len(set(order)) == 5
    for first, second in (lines, curves):
        assert abs(order.index(first) - order.index(second)) == 1
