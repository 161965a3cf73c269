"""What each command calls and prints. Each imports only what it needs."""

from collections.abc import Sequence

from grader.course import Course
from grader.errors import CourseError


def build(course: Course, notebooks: Sequence[str], check: bool) -> None:
    from grader.authoring import build

    paths = (build.stale if check else build.build)(course, notebooks)
    listing = "".join(f"\n  {path.relative_to(course.root)}" for path in paths)
    if check and paths:
        raise CourseError(f"these files are stale. Run `course build`.{listing}")
    print(f"Updated:{listing}" if paths else "Everything is up to date.")


def verify(course: Course, notebooks: Sequence[str], mutants: bool) -> None:
    from grader.authoring.verify import verify

    if faults := verify(course, notebooks, mutants):
        raise CourseError(f"{len(faults)} to put right:\n" + "\n".join(faults))
