"""The part of `helpers` that goes out: nothing that only an unpublished lesson uses."""

import re
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path

from grader.course.settings import Course
from grader.publishing.lessons import Lesson, is_clutter

# Read as text, so that a draft need not be valid, and a module named in a message counts too.
MENTION = re.compile(r"(?:helpers|from \.)[\w.]*(?: import (?:\([^)]*\)|[\w, ]+))?")


def helpers_for(course: Course, lessons: Sequence[Lesson]) -> dict[str, bytes]:
    """Each file by its path in the repository."""
    exercises = course.checks_file("any").parent
    # A notebook's checks, and the folder of its assignment's side files.
    ours = {course.checks_file(lesson.notebook.name).name for lesson in lessons}
    ours |= {lesson.assignment for lesson in lessons}
    found = {
        path: path.read_bytes()
        for path in sorted((course.root / "helpers").rglob("*"))
        if path.is_file()
        and not is_clutter(path.relative_to(course.root).parts)
        and (not path.is_relative_to(exercises) or path.relative_to(exercises).parts[0] in ours)
    }
    published = [lesson.notebook.path for lesson in lessons]
    others = set(course.folder("source").glob("[!.]*/*.ipynb")).difference(published)
    theirs = _used_by((path.read_bytes() for path in others), found)
    rest = [found[path] for path in found.keys() - theirs]
    withheld = theirs - _used_by([*rest, *(path.read_bytes() for path in published)], found)
    return {
        path.relative_to(course.root).as_posix(): content
        for path, content in found.items()
        if path not in withheld
    }


def _used_by(texts: Iterable[bytes], files: Mapping[Path, bytes]) -> set[Path]:
    """The modules that these texts mention, and those that they mention in turn."""
    used: set[Path] = set()
    waiting = list(texts)
    while waiting:
        mentions = MENTION.findall(waiting.pop().decode("utf-8", "replace"))
        names = {f"{word}.py" for word in re.findall(r"\w+", " ".join(mentions))}
        new = {path for path in files if path.name in names} - used
        used |= new
        waiting += [files[path] for path in new]
    return used
