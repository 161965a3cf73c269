"""What to publish: the tutor's options, on top of those that the folder remembers."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import UTC, datetime

from grader.course.settings import Course
from grader.course.sources import load
from grader.errors import CourseError
from grader.gradebook.last_deadline import last_deadline
from grader.publishing.folder import MANIFEST, Manifest
from grader.publishing.lessons import PLACEHOLDER

# GitHub's rules for names. They also keep the address harmless in code, JSON and links.
ADDRESS = re.compile(r"[A-Za-z0-9][A-Za-z0-9-]{0,38}/(?!\.+$)[A-Za-z0-9._-]{1,100}(?<!\.git)")


@dataclass(frozen=True)
class Choice:
    repo: str | None = None
    only: Sequence[str] = ()
    everything: bool = False
    solutions: Sequence[str] = ()
    no_solutions: bool = False


def remembered(course: Course, before: Manifest, choice: Choice) -> Manifest:
    """`only` replaces the earlier list, and `solutions` adds to it."""
    repo = _address(before.repo if choice.repo is None else choice.repo)
    only = _names(course, choice.only) or (None if choice.everything else before.only)
    if gone := [name for name in only or () if name not in course.assignments]:
        raise CourseError(
            f"{MANIFEST} lists {gone[0]}, which the course no longer has. Give --only or --all."
        )
    published, added = only or course.assignments, _names(course, choice.solutions)
    kept = [] if choice.no_solutions else [name for name in before.solutions if name in published]
    for name in added:
        if name not in published:
            raise CourseError(f"{name} is not published, so its solutions cannot be. See --only.")
        _require_past_deadline(course, name)
    return replace(before, repo=repo, only=only, solutions=sorted({*kept, *added}))


def _names(course: Course, given: Sequence[str]) -> list[str]:
    return sorted({load(course, name).name for name in given})


def _address(repo: str) -> str:
    if not repo:
        raise CourseError("give the students' repository on GitHub, as --repo OWNER/REPO.")
    if not ADDRESS.fullmatch(repo) or PLACEHOLDER.split("/")[0] in repo:
        raise CourseError(
            f"{repo!r} is not a repository's name. For https://github.com/OWNER/REPO.git, "
            "give --repo OWNER/REPO."
        )
    return repo


def _require_past_deadline(course: Course, assignment: str) -> None:
    """Solutions that have been pushed cannot be called back."""
    if (last := last_deadline(course, load(course, assignment))) and last > datetime.now(UTC):
        raise CourseError(
            f"nothing was published. With any extensions, {assignment} can be handed in until "
            f"{last.astimezone(course.timezone):%Y-%m-%d %H:%M}. Publish its solutions after that."
        )
