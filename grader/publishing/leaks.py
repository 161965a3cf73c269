"""Find answers in files that are meant for students.

It finds copied text, however that is indented, wrapped, commented out or escaped for JSON. It does
not find an answer that has been reworded or has other variable names.
"""

import contextlib
import re
from collections.abc import Iterable, Iterator, Mapping

from grader.course.assignment import Exercise, Notebook
from grader.course.known_answers import known_answers
from grader.course.settings import Course
from grader.course.sources import load
from grader.errors import CourseError

MARKERS = ("BEGIN SOLUTION", "BEGIN HIDDEN TESTS")
# In characters that count. Lessons and answers share shorter passages by chance.
TELLING = 100  # a passage that gives itself away without the rest of its answer
SHORTEST = 16  # an answer that is shorter is sought together with the line that defines it
PIECE = 8

PICTURE = re.compile(r"[A-Za-z0-9+/]{200,}")  # as base64, which is long to search and hides nothing
UNICODE_ESCAPE = re.compile(r"\\+u([0-9a-fA-F]{4})")
LAYOUT = re.compile(r"""\\+[nrt]?|[\s"',#`]+""")
WORDS = re.compile(r"[^\W\d]{3}")
SENTENCE_END = re.compile(r"(?<=[.?])\s+")


def leaks(course: Course, contents: Mapping[str, bytes], released: Iterable[str] = ()) -> list[str]:
    """A line for each answer that one of these files holds, other than the `released` answers."""
    secrets = {_bare(marker): f"the marker {marker}" for marker in MARKERS}
    public = "\n".join(map(_bare, released))
    for assignment in course.assignments:
        # What is published has been read already. A draft that cannot be read holds nothing up.
        with contextlib.suppress(CourseError):
            for passage, what in _passages_of(course, assignment):
                if passage not in public:
                    secrets.setdefault(passage, what)
    texts = {
        name: _bare(PICTURE.sub("", content.decode("utf-8", "replace")))
        for name, content in contents.items()
    }
    suspects = _held_by("\n".join(texts.values()), secrets)
    found = (
        f"{name} holds {secrets[passage]}"
        for name, text in texts.items()
        for passage in suspects
        if passage in text
    )
    return list(dict.fromkeys(found))


def _held_by(text: str, passages: Iterable[str]) -> list[str]:
    """The passages that may be in a text. Seeking each one in a large data file takes too long.

    With the text cut into pieces, one of a passage's first few characters begins a whole piece.
    """
    pieces = {text[start : start + PIECE] for start in range(0, len(text), PIECE)}

    def fits(passage: str, offset: int) -> bool:
        starts = range(offset, len(passage) - PIECE + 1, PIECE)
        return all(passage[start : start + PIECE] in pieces for start in starts)

    return [one for one in passages if any(fits(one, offset) for offset in range(PIECE))]


def _passages_of(course: Course, assignment: str) -> Iterator[tuple[str, str]]:
    for notebook, exercise in load(course, assignment).exercises:
        for what, passages in _secrets(course, notebook, exercise):
            yield from ((passage, f"{what} of {exercise.key}") for passage in passages)


def _secrets(
    course: Course, notebook: Notebook, exercise: Exercise
) -> Iterator[tuple[str, list[str]]]:
    answer = exercise.answer
    for region in answer.secrets or [answer.source]:
        if answer.kind == "code":
            yield "the solution", _code_passages(region, answer.released)
        else:
            for paragraph in region.split("\n\n"):
                yield "the model answer or marking guide", _passages(SENTENCE_END.split(paragraph))
    for test in exercise.tests:
        for hidden in test.secrets:
            yield "a hidden test", _passages(hidden.splitlines())
    known = known_answers(course, notebook.path, exercise.key)
    for kind in ("right", "wrong"):
        for one in known.get(kind, []):
            what = f"the {kind} answer {one['name']!r}"
            yield what, _code_passages(one["code"], answer.released)


def _code_passages(code: str, stub: str) -> list[str]:
    """What students are given in the stub is no secret."""
    given = {_bare(line) for line in stub.splitlines()}
    lines = code.splitlines()
    own = [line for line in lines if _bare(line) not in given]
    if not own:
        return []
    if len(_bare("".join(own))) < SHORTEST:
        definitions = re.findall(r"^ *def .*", stub, re.MULTILINE)
        found = [_bare(start + "\n".join(own)) for start in [*definitions, stub.split("# YOUR")[0]]]
        return [passage for passage in found if len(passage) >= PIECE]  # `k = 3` is everywhere
    return [_bare(code), *_passages(own)]


def _passages(parts: list[str]) -> list[str]:
    """The whole text, and each run of its lines or sentences that is just long enough to tell."""
    parts = [_bare(part) for part in parts]
    found = [whole] if len(whole := "".join(parts)) >= SHORTEST else []
    for start in range(len(parts)):
        passage = ""
        for part in parts[start:]:
            # Numbers alone are data, which an answer may share with a check's examples.
            if len(passage := passage + part) >= TELLING and WORDS.search(passage):
                found.append(passage)
                break
    return found


def _bare(text: str) -> str:
    """Only what stays the same when text is laid out anew or put into a JSON string."""
    return LAYOUT.sub("", UNICODE_ESCAPE.sub(lambda code: chr(int(code[1], 16)), text))
