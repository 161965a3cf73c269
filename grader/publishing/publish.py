"""`course publish`: write the students' repository and its website, which hold no answers."""

import shlex
from collections.abc import Iterable, Sequence
from dataclasses import replace
from pathlib import Path

from grader.authoring.build import stale
from grader.course.settings import Course
from grader.course.sources import load
from grader.errors import CourseError
from grader.publishing.choice import Choice, remembered
from grader.publishing.contents import contents
from grader.publishing.folder import Manifest, as_published, read_manifest, update
from grader.publishing.leaks import leaks
from grader.publishing.lessons import Lesson
from grader.publishing.site import SITE, downloads, render, site_sources, stamp
from grader.publishing.worked import public_answer


def publish(course: Course, folder: Path, choice: Choice) -> str:
    """Returns what to tell the tutor. Everything is checked before anything is written."""
    _require_apart(course, folder)
    before = read_manifest(folder)
    manifest = remembered(course, before, choice)
    lessons = _lessons(course, manifest)
    made = contents(course, manifest.repo, lessons, manifest.solutions)
    pages = site_sources(course, manifest.repo, lessons, manifest.solutions)
    _require_no_answers(course, made | pages, lessons, manifest.solutions)
    attached = downloads(made, lessons)
    manifest = replace(manifest, site=stamp(pages, attached))
    site, warnings = as_published(folder, SITE) if manifest.site == before.site else {}, ""
    if not site:
        site, warnings = render(pages, attached)
    changed = update(folder, manifest, made | site)
    withdrawn = [
        one for one in course.assignments if _holds(before.hashes, one) > _holds(made, one)
    ]
    listing = {
        "Assignments": list(dict.fromkeys(lesson.assignment for lesson in lessons)),
        "Solutions": manifest.solutions,
        "Withdrawn, though git's history keeps them": withdrawn,
        "Not published": [one for one in course.assignments if not _holds(made, one)],
    }
    lines = [f"{what}: {', '.join(names)}" for what, names in listing.items() if names]
    return "\n".join(filter(None, [warnings, *lines, _next_step(folder, manifest.repo, changed)]))


def _require_apart(course: Course, folder: Path) -> None:
    """Pushing from a folder that overlaps the course would push the answers."""
    target = folder.resolve()
    if target.is_relative_to(course.root) or course.root.is_relative_to(target):
        raise CourseError(
            f"{folder} overlaps the course, which holds the answers. "
            "Publish to a folder beside it, such as ../students."
        )


def _lessons(course: Course, manifest: Manifest) -> list[Lesson]:
    """Only what is being published has to be built."""
    if paths := stale(course, manifest.only or ()):
        command = shlex.join(["course", "build", *(manifest.only or ())])
        listing = "".join(f"\n  {path.relative_to(course.root)}" for path in paths)
        raise CourseError(f"nothing was published. Run `{command}` to update:{listing}")
    return [
        Lesson.of(course, notebook, manifest.repo)
        for name in manifest.only or course.assignments
        for notebook in load(course, name).notebooks
    ]


def _require_no_answers(
    course: Course, made: dict[str, bytes], lessons: Sequence[Lesson], solved: Sequence[str]
) -> None:
    released = [
        public_answer(course, exercise.answer)
        for lesson in lessons
        if lesson.assignment in solved
        for exercise in lesson.notebook.exercises
    ]
    if found := leaks(course, made, released):
        listing = "".join(f"\n  {line}" for line in found)
        raise CourseError(f"nothing was published, since students would get answers:{listing}")


def _holds(paths: Iterable[str], assignment: str) -> bool:
    return any(path.startswith(f"{assignment}/") for path in paths)


def _next_step(folder: Path, repo: str, changed: Sequence[str]) -> str:
    if not changed:
        return f"{folder} is up to date."
    return (
        f"Updated {len(changed)} file{'s' * (len(changed) > 1)} in {folder}. "
        f"The website begins at {folder / SITE / 'index.html'}.\n"
        f"Commit everything there, and push it to the branch main of https://github.com/{repo}.\n"
        "That repository must be public, with main as its default branch, for Colab to use it.\n"
        f"In its Settings > Pages, choose the branch main and the folder /{SITE}."
    )
