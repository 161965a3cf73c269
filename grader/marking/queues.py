"""The lists that markers work through.

A queue is named `attention`, `question:CELL` or `student:SUBMISSION`.
"""

from collections.abc import Collection, Mapping
from dataclasses import dataclass

from grader.marking.likeness import alike_order
from grader.marking.questions import Question
from grader.marking.work import UNCLAIMED, Place, Work

ATTENTION = "attention"


@dataclass(frozen=True)
class Queue:
    name: str
    title: str
    places: list[Place]
    browsing: bool = False  # whether "next" is simply the next, marked or not

    def is_waiting(self, work: Work, cell: str) -> bool:
        if self.name == ATTENTION:
            return cell in work.attention
        return cell != UNCLAIMED and work.is_open(cell)

    def after(self, place: Place | None) -> list[Place]:
        """Every other place, from this one onwards and then from the start."""
        if place not in self.places:
            return self.places
        index = self.places.index(place)
        return self.places[index + 1 :] + self.places[:index]


def question_queue(question: Question, works: Mapping[str, Work]) -> Queue:
    """Like answers are neighbours. Blank ones, which need no marker, come last."""
    by_text: dict[str, list[Place]] = {}
    for submission, work in sorted(works.items()):  # ids are random, so the order tells no names
        by_text.setdefault(work.text(question), []).append(Place(submission, question.cell))
    order = [*alike_order(tuple(filter(None, by_text))), ""]
    places = [place for text in order for place in by_text.get(text, [])]
    browsing = not question.exercise.written
    return Queue(f"question:{question.cell}", question.title, places, browsing)


def student_queue(work: Work) -> Queue:
    places = [Place(work.stored.id, cell) for cell in work.cells]
    return Queue(f"student:{work.stored.id}", "All marks of one student", places, browsing=True)


def attention_queue(works: Mapping[str, Work], earlier: Collection[Place]) -> Queue:
    """What needed attention `earlier` stays in it, so that a marker can go back."""
    places = {Place(key, cell) for key, work in works.items() for cell in work.attention}
    places |= {
        Place(key, cell) for key, cell in earlier if key in works and cell in works[key].cells
    }

    def position(place: Place) -> tuple[str, int]:
        return place.submission, works[place.submission].cells.index(place.cell)

    return Queue(ATTENTION, "Needs attention", sorted(places, key=position))
