"""Read a written question's model answer, rubric items and notes from its source cell."""

import re
from dataclasses import dataclass, field

from grader.course.assignment import Exercise

START = re.compile(r"^\*\*Marking guide[.:]?\*\*[.:]?", re.MULTILINE | re.IGNORECASE)
LABEL = re.compile(r"\A\*\*Model answer[.:]?\*\*")
ITEM = re.compile(
    r"^[-*+] +\*\*([-+]?\d+(?:\.\d+)?) (?:point|mark)s?:?\*\*:? *(.+(?:\n +\S.*)*)\n?", re.MULTILINE
)


@dataclass(frozen=True)
class Guide:
    """Students see the items' sentences, and nothing else of it."""

    model: str
    items: list[tuple[float, str]] = field(default_factory=list)  # points and sentence
    notes: str = ""


def read_guide(exercise: Exercise) -> Guide:
    cell = exercise.answer
    if cell.task:  # nbgrader promises that students never see a mark scheme
        return Guide("", notes="\n\n".join(cell.secrets))
    if cell.kind == "code":
        return Guide(cell.worked)
    model, *guide = START.split("\n\n".join(cell.secrets) or cell.worked, maxsplit=1)
    text = "".join(guide)
    items = [(float(points), " ".join(words.split())) for points, words in ITEM.findall(text)]
    return Guide(LABEL.sub("", model.strip()).strip(), items, ITEM.sub("", text).strip())
