"""What each command calls and prints. Each imports only what it needs."""

from collections.abc import Sequence
from pathlib import Path

from grader.assignment import load
from grader.course import Course
from grader.errors import CourseError
from grader.store.gradebook import open_gradebook

TIME = "%A %d %B %Y at %H:%M %Z"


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


def grade(course: Course, assignment: str, force: bool, jobs: int, no_sandbox: bool) -> None:
    from grader.grade import grade_all, outdated
    from grader.pages.feedback import refreshed
    from grader.pages.marking import write_marking_page
    from grader.submissions.folder import submitted
    from grader.summary import summary

    chosen = load(course, assignment)
    if not (folders := list(submitted(course, chosen.name).values())):
        raise CourseError(f"nothing is in submitted/STUDENT/{chosen.name}/. Run `course collect`.")
    with open_gradebook(course, chosen) as db:
        if todo := outdated(course, chosen, db, folders, force):
            grade_all(course, chosen, db, todo, course.sandboxed and not no_sandbox, max(jobs, 0))
        print(f"Graded {len(todo)}; {len(folders) - len(todo)} unchanged.")
        print(summary(refreshed(course, chosen, db)))
    print(f"Feedback: {_short(course.folder('feedback'))}/STUDENT/{chosen.name}/feedback.html")
    print(f"Marking guides: {_short(write_marking_page(course, chosen))}")


def report(course: Course, assignment: str) -> None:
    from grader.pages.feedback import refreshed
    from grader.pages.report import write_report

    chosen = load(course, assignment)
    with open_gradebook(course, chosen) as db:
        print(
            f"Report: {_short(write_report(course, chosen, list(refreshed(course, chosen, db))))}"
        )


def collect(course: Course, assignment: str, path: Path, roster: Path | None) -> None:
    from grader.lms.collect import collect

    print(collect(course, load(course, assignment), path, roster))


def export(
    course: Course, assignment: str, output: Path, into: Path | None, column: str | None
) -> None:
    from grader.lms.export import export

    print(export(course, load(course, assignment), output, into, column))


def publish(course: Course, folder: Path, repo: str | None) -> None:
    from grader.authoring.publish import publish

    print(publish(course, folder, repo))


def demo(course: Course) -> None:
    from grader.demo import demo

    demo(course)


def due(course: Course, assignment: str, when: str) -> None:
    from grader.store.deadlines import set_due

    chosen = load(course, assignment)
    with open_gradebook(course, chosen) as db:
        print(f"{chosen.name} is due on {set_due(db, chosen.name, when, course.timezone):{TIME}}.")


def extend(course: Course, assignment: str, student: str, days: float) -> None:
    from grader.store import deadlines
    from grader.store.people import class_list
    from grader.submissions.folder import submitted

    chosen = load(course, assignment)
    with open_gradebook(course, chosen) as db:
        deadline = deadlines.extend(db, chosen.name, student, days, course.timezone)
        print(f"{student} now has until {deadline:{TIME}}.")
        if student not in class_list(db, chosen.name) | submitted(course, chosen.name):
            print(f"Nobody has the id {student!r} yet. If it is mistyped, the extension is unused.")


def _short(path: Path) -> Path:
    return path.relative_to(Path.cwd()) if path.is_relative_to(Path.cwd()) else path
