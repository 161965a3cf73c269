"""The report's section on submissions that are alike."""

import re
from collections.abc import Sequence
from difflib import SequenceMatcher

from markupsafe import Markup

from grader.course.assignment import Assignment
from grader.gradebook.student_record import StudentRecord
from grader.lookalikes.pairs import lookalikes
from grader.pages.render import render

PIECE = re.compile(r"\s*(?:\w+|\S)")
SHOWN = 3000  # characters of an answer
SHORTEST_MATCH = 3  # words or signs


def lookalikes_section(assignment: Assignment, everyone: Sequence[StudentRecord]) -> Markup:
    found = lookalikes(assignment, everyone)
    return Markup(render("lookalikes", assignment=assignment, found=found, marked=marked))


def marked(answers: tuple[str, str]) -> list[list[tuple[str, bool]]]:
    """Each answer in stretches, with whether the other has that stretch too."""
    pieces = [PIECE.findall(_shortened(answer)) for answer in answers]
    left, right = ([piece.strip().casefold() for piece in side] for side in pieces)
    sides: list[list[tuple[str, bool]]] = [[], []]
    for kind, *ends in SequenceMatcher(None, left, right).get_opcodes():
        shared = kind == "equal" and ends[1] - ends[0] >= SHORTEST_MATCH
        for side, own, start, stop in zip(sides, pieces, ends[::2], ends[1::2], strict=True):
            side.append(("".join(own[start:stop]), shared))
    return sides


def _shortened(answer: str) -> str:
    return answer[:SHOWN].rstrip() + " [...]" * (len(answer) > SHOWN)
