"""Find the code and the maths in a Markdown text, as Jupyter does before it reads the rest.

Every mark is looked at once, so the time taken grows only as the text does.
"""

import re
from collections import defaultdict, deque
from collections.abc import Iterator
from dataclasses import dataclass

FENCE = re.compile(r"^ {0,8}(`{3,}(?!.*`)|~{3,})(.*)\n?", re.MULTILINE)
MARK = re.compile(r"\\(?:begin|end)\{[a-zA-Z]{1,20}\*?\}|\\\\?[()\[\]]|\\.|\$\$?|`+|\n[ \t]*(?=\n)")
CLOSERS = {"$": "$", "$$": "$$", r"\(": r"\)", r"\[": r"\]", r"\\(": r"\\)", r"\\[": r"\\]"}


@dataclass(frozen=True)
class Span:
    kind: str  # "prose", "fence", "code", "inline" maths or "block" maths
    typed: str
    content: str = ""  # without its delimiters


def spans(text: str) -> Iterator[Span]:
    """The whole text, in order."""
    position = 0
    while opener := FENCE.search(text, position):
        yield from _within_paragraphs(text[position : opener.start()])
        fences = FENCE.finditer(text, opener.end())
        closer = next((f for f in fences if f[1].startswith(opener[1]) and not f[2].strip()), None)
        end, position = (closer.start(), closer.end()) if closer else (len(text), len(text))
        is_language = re.fullmatch(r"[a-zA-Z]\w*|", opener[2].strip())
        first_line = "" if is_language else f"{opener[2]}\n"
        yield Span("fence", text[opener.start() : position], first_line + text[opener.end() : end])
    yield from _within_paragraphs(text[position:])


def _within_paragraphs(text: str) -> Iterator[Span]:
    marks, paragraph = [], 0
    ahead: defaultdict[tuple[int, str], deque[re.Match[str]]] = defaultdict(deque)
    for mark in MARK.finditer(text):
        paragraph += mark[0].startswith("\n")  # nothing stays open over a blank line
        marks.append((paragraph, mark))
        ahead[paragraph, mark[0]].append(mark)
    position = 0
    for paragraph, mark in marks:
        ahead[paragraph, mark[0]].popleft()
        closers = ahead.get((paragraph, _closer(mark[0])))
        if mark.start() >= position and closers and not _are_prices(mark, closers[0]):
            yield Span("prose", text[position : mark.start()])
            yield _between(mark, closers[0])
            position = closers[0].end()
    yield Span("prose", text[position:])


def _closer(opener: str) -> str:
    if opener.startswith(r"\begin"):
        return opener.replace("begin", "end", 1)
    return opener if opener.startswith("`") else CLOSERS.get(opener, "")


def _are_prices(first: re.Match[str], second: re.Match[str]) -> bool:
    """As in "$5 or $10"."""
    digits = (mark.string[mark.end() : mark.end() + 1].isdigit() for mark in (first, second))
    return first[0] == "$" and all(digits)


def _between(opener: re.Match[str], closer: re.Match[str]) -> Span:
    typed = opener.string[opener.start() : closer.end()]
    content = opener.string[opener.end() : closer.start()]
    if opener[0].startswith(r"\begin"):
        return Span("block", typed, typed)
    if opener[0].startswith("`"):
        return Span("code", typed, content)
    return Span("inline" if opener[0] in ("$", r"\(", r"\\(") else "block", typed, content)
