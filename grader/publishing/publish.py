"""`course publish`: write the students' repository, which holds no answers."""

import re
from pathlib import Path

from grader.authoring.build import stale
from grader.course.settings import Course
from grader.errors import CourseError
from grader.publishing.contents import PLACEHOLDER, contents
from grader.publishing.folder import read_manifest, update
from grader.publishing.leaks import leaks

# GitHub's rules for names. They also keep the address harmless in code, JSON and links.
ADDRESS = re.compile(r"[A-Za-z0-9][A-Za-z0-9-]{0,38}/(?!\.+$)[A-Za-z0-9._-]{1,100}(?<!\.git)")


def publish(course: Course, folder: Path, repo: str | None) -> str:
    """Returns what to tell the tutor. Everything is checked before anything is written."""
    _require_apart(course, folder)
    repo = _address(read_manifest(folder).repo if repo is None else repo)
    if paths := stale(course):
        listing = "".join(f"\n  {path.relative_to(course.root)}" for path in paths)
        raise CourseError(f"nothing was published. Run `course build` to update:{listing}")
    made = contents(course, repo)
    if found := leaks(course, made):
        listing = "".join(f"\n  {line}" for line in found)
        raise CourseError(f"nothing was published, since students would get answers:{listing}")
    if not (changed := update(folder, repo, made)):
        return f"{folder} is up to date."
    return (
        f"Updated {len(changed)} file{'s' * (len(changed) > 1)} in {folder}.\n"
        f"Commit everything there, and push it to the branch main of https://github.com/{repo}.\n"
        "That repository must be public, with main as its default branch, for Colab to use it."
    )


def _require_apart(course: Course, folder: Path) -> None:
    """Pushing from a folder that overlaps the course would push the answers."""
    target = folder.resolve()
    if target.is_relative_to(course.root) or course.root.is_relative_to(target):
        raise CourseError(
            f"{folder} overlaps the course, which holds the answers. "
            "Publish to a folder beside it, such as ../students."
        )


def _address(repo: str) -> str:
    if not repo:
        raise CourseError("give the students' repository on GitHub, as --repo OWNER/REPO.")
    if not ADDRESS.fullmatch(repo) or PLACEHOLDER.split("/")[0] in repo:
        raise CourseError(
            f"{repo!r} is not a repository's name. For https://github.com/OWNER/REPO.git, "
            "give --repo OWNER/REPO."
        )
    return repo
