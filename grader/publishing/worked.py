"""A worked notebook for students: the released one with answers put in, and so no hidden test."""

import json
import re
from itertools import takewhile

from grader import files
from grader.course.assignment import Cell, Role
from grader.course.settings import Course
from grader.publishing.lessons import Lesson

SOLUTIONS = "solutions"
MODEL_ANSWER = re.compile(r"^\W*model answer", re.IGNORECASE | re.MULTILINE)
# A line that begins a marking guide, or is one of its items.
GUIDE = re.compile(
    r"(marking|grading) (guide|notes?)|mark(ing)? scheme|rubric|^\W*(marking|guide)\W*[.:*]"
    r"|^\W*[\d.,½]+ (points?|marks?)\W*:",
    re.IGNORECASE,
)


def with_solutions(course: Course, lesson: Lesson) -> bytes:
    here, there = f"/blob/main/{lesson.path}", f"/blob/main/{SOLUTIONS}/{lesson.path}"
    document = json.loads(lesson.released.replace(here.encode(), there.encode()))
    cells = {cell.id: cell for cell in lesson.notebook.cells}
    for raw in document["cells"]:
        if not (cell := cells.get(raw.get("id"))) or cell.role is Role.TEST:
            continue
        if cell.key:
            raw["source"] = (public_answer(course, cell) or cell.released).splitlines(keepends=True)
        if cell.kind == "code" and (not cell.secret_lines or cell.role is Role.ANSWER):
            raw["outputs"] = lesson.outputs.get(cell.id, [])
    return files.as_json(document).encode()


def public_answer(course: Course, cell: Cell) -> str:
    """What students may see of an answer cell once its solutions are out.

    Of a written answer, that is the text from "Model answer" to the marking guide. Without that
    heading nothing tells the answer from the guide, so nothing goes out.
    """
    text = _solution(course, cell)
    if cell.kind != "code":
        text = text[found.start() :] if (found := MODEL_ANSWER.search(text)) else ""
    if cell.role is Role.WRITTEN:
        text = "\n".join(takewhile(lambda line: not GUIDE.search(line), text.split("\n")))
    return text.strip("\n")


def _solution(course: Course, cell: Cell) -> str:
    """The cell without nbgrader's delimiters, and without any secret that is not a solution."""
    opener = course.config.ClearSolutions.get("begin_solution_delimeter", "BEGIN SOLUTION")
    lines, dropped = cell.source.split("\n"), set()
    for region in cell.secret_lines:
        dropped |= {region.start - 1, region.stop}
        if opener not in lines[region.start - 1]:
            dropped.update(region)
    return "\n".join(line for number, line in enumerate(lines) if number not in dropped)
