"""Text and pictures of a student's that are no exercise's answer. A tutor may find one there."""

import re

from grader.course.assignment import Notebook, Role
from grader.course.names import is_python
from grader.grading.results import Unclaimed
from grader.intake.answers import Answer, additions, fenced
from grader.intake.notebook_file import SubmittedCell
from grader.intake.pictures import embedded, png_url

TAG = re.compile(r"<[^<>]*>")
COMMENT = re.compile(r"#(.*)")
STRING = re.compile(r'"""(?:[^"]|"(?!""))*"""|"[^"\n]*"|\'[^\'\n]*\'')
DEFINITION = re.compile(r"^(?:def|class) \w", re.MULTILINE)
NAMES_A_QUESTION = re.compile(r"\b(?:question|q) ?\d", re.IGNORECASE)
# Fewer words than these are a label or a remark, not an answer.
COMMENT_WORDS, STRING_WORDS, WORDS_WITHIN_AN_ANSWER = 2, 5, 25


def find_unclaimed(
    cells: list[SubmittedCell],
    answers: dict[str, Answer],
    notebook: Notebook,
    pictures: dict[str, str],
) -> list[Unclaimed]:
    """Saved figures that it shows are added to `pictures`."""
    claimed = {index for answer in answers.values() for index in answer.cells}
    found, number, is_below_blank = [], 0, False
    for index, cell in enumerate(cells):
        number += not cell.restored
        if cell.known:
            is_below_blank = cell.known.role is Role.WRITTEN and cell.known.key not in answers
        text = _text(cell, index in claimed, notebook, pictures) if cell.own else ""
        if is_below_blank and cell.own and cell.kind == "code" and _has_arithmetic(cell.source):
            text = text or fenced(cell.source)
        if text:
            found.append(Unclaimed(f"{notebook.name}, cell {number}", text))
    return found


def _has_arithmetic(code: str) -> bool:
    """A formula or a calculation may be the whole of an answer."""
    return bool(re.search(r"[=+*/^]", code))


def _text(cell: SubmittedCell, claimed: bool, notebook: Notebook, pictures: dict[str, str]) -> str:
    if cell.kind != "code":
        added = "" if claimed else additions(cell, notebook)
        return added if len(re.findall(r"\w", TAG.sub("", added))) > 3 else ""
    if claimed:  # a written answer may have been typed into a coded one
        comments = (
            " ".join(COMMENT.findall(additions(cell, notebook))) if "#" in cell.source else ""
        )
        is_aside = NAMES_A_QUESTION.search(comments) or _words(comments) >= WORDS_WITHIN_AN_ANSWER
        is_tested = not cell.known or cell.known.role is not Role.WRITTEN
        return fenced(cell.source) if is_aside and is_tested else ""
    figures = [data for kind, data in cell.saved if kind == "png" and cell.known is None]
    if not figures and not _says_something(additions(cell, notebook), cell):
        return ""
    return "\n\n".join([fenced(cell.source), *(embedded(png_url(f), pictures) for f in figures)])


def _says_something(code: str, cell: SubmittedCell) -> bool:
    """Whether code holds sentences or a function, and does not merely try something out."""
    return (
        _words(" ".join(COMMENT.findall(code))) >= COMMENT_WORDS
        or any(_words(text) >= STRING_WORDS for text in STRING.findall(code))
        or bool(DEFINITION.search(code))
        or (_words(code) >= COMMENT_WORDS and not is_python(cell.source))
    )


def _words(text: str) -> int:
    return len(re.findall(r"\w+", text))
