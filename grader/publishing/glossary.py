"""The terms in source/glossary.toml, which has a table for each notebook."""

import tomllib
from collections import defaultdict
from collections.abc import Sequence

from grader.course.settings import Course
from grader.errors import CourseError
from grader.publishing.lessons import Lesson


def glossary(course: Course, lessons: Sequence[Lesson]) -> dict[str, list[tuple[str, Lesson]]]:
    """The terms of these lessons in alphabetical order, each with its meanings."""
    path = course.folder("source") / "glossary.toml"
    terms = defaultdict(list)
    try:
        tables = tomllib.loads(path.read_text(encoding="utf-8-sig")) if path.exists() else {}
        for lesson in lessons:
            for term, meaning in tables.get(lesson.notebook.name, {}).items():
                terms[term].append((" ".join(meaning.split()), lesson))
    except (ValueError, AttributeError) as error:
        raise CourseError(
            f"{path.relative_to(course.root)} needs lines of \"term\" = 'meaning', under the "
            f"[name] of a notebook: {error}"
        ) from error
    return {term: terms[term] for term in sorted(terms, key=str.casefold)}
