"""`course demo` and `course grade`."""

from grader.cli.arguments import Commands, add_command, short
from grader.course.settings import Course
from grader.errors import CourseError


def add_commands(commands: Commands) -> None:
    add_command(commands, demo)

    parser = add_command(commands, grade, assignment=True)
    parser.add_argument("--force", action="store_true", help="rerun unchanged submissions too")
    parser.add_argument("--jobs", type=int, default=0, help="how many at once (default: all cores)")
    parser.add_argument(
        "--no-sandbox", action="store_true", help="run students' code with your own rights"
    )


def demo(course: Course) -> None:
    """grade a made-up class in demo/ and say what to open"""
    from grader.cli.demo_class import run_demo

    run_demo(course)


def grade(course: Course, assignment: str, force: bool, jobs: int, no_sandbox: bool) -> None:
    """mark new and changed submissions, and write feedback"""
    from grader.course.sources import load
    from grader.gradebook.connection import open_gradebook
    from grader.gradebook.copies import keep_copy
    from grader.gradebook.owners import owners
    from grader.gradebook.records import class_records
    from grader.grading.batch import grade_class, outdated
    from grader.intake.folder import submitted
    from grader.pages.feedback import refresh
    from grader.pages.terminal import summary

    chosen = load(course, assignment)
    if not (folders := list(submitted(course, chosen.name).values())):
        raise CourseError(f"nothing is in submitted/STUDENT/{chosen.name}/. Run `course collect`.")
    with open_gradebook(course, chosen) as db:
        counting = {one.folder for one in owners(course, chosen.name, db)}  # not the withdrawn
        folders = [folder for folder in folders if folder in counting]
        if todo := outdated(course, chosen, db, folders, force):
            keep_copy(course, db, "grade")
            grade_class(course, chosen, db, todo, course.sandboxed and not no_sandbox, max(jobs, 0))
        print(f"Graded {len(todo)}; {len(folders) - len(todo)} unchanged.")
        records = class_records(course, chosen, db)
        refresh(course, chosen, db, records)
    print(summary(records))
    print(f"Feedback: {short(course.folder('feedback'))}/STUDENT/{chosen.name}/feedback.html")
    print(f"Next: course mark {chosen.name}")
