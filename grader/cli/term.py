"""The commands that deal with the LMS and with deadlines."""

from pathlib import Path

from grader.cli.arguments import Commands, add_command
from grader.course.settings import Course

TIME = "%A %d %B %Y at %H:%M %Z"


def add_commands(commands: Commands) -> None:
    parser = add_command(commands, collect, assignment=True)
    parser.add_argument("path", metavar="PATH", type=Path, help="a zip or a folder")
    parser.add_argument("--roster", metavar="CSV", type=Path, help="the class list or grade sheet")

    parser = add_command(commands, export, assignment=True)
    parser.add_argument("-o", "--output", metavar="CSV", type=Path, required=True)
    parser.add_argument("--into", metavar="LMS_CSV", type=Path, help="the sheet to fill in")
    parser.add_argument(
        "--column", metavar="TITLE", help="the column to fill, if there are several"
    )

    parser = add_command(commands, due, assignment=True)
    parser.add_argument("when", metavar="WHEN", help='such as "2027-03-01 17:00"')

    parser = add_command(commands, extend, assignment=True)
    parser.add_argument("student", metavar="STUDENT", help="the student's id")
    parser.add_argument("--days", type=float, required=True, help="0 takes the extension back")


def collect(course: Course, assignment: str, path: Path, roster: Path | None) -> None:
    """file an LMS download under submitted/"""
    from grader.course.sources import load
    from grader.intake.collect import collect

    print(collect(course, load(course, assignment), path, roster))


def export(
    course: Course, assignment: str, output: Path, into: Path | None, column: str | None
) -> None:
    """write the marks, alone or into the LMS's sheet"""
    from grader.course.sources import load
    from grader.lms.export import export

    print(export(course, load(course, assignment), output, into, column))


def due(course: Course, assignment: str, when: str) -> None:
    """set an assignment's due date"""
    from grader.course.sources import load
    from grader.gradebook.connection import open_gradebook
    from grader.gradebook.deadlines import set_due

    chosen = load(course, assignment)
    with open_gradebook(course, chosen) as db:
        print(f"{chosen.name} is due on {set_due(db, chosen.name, when, course.timezone):{TIME}}.")


def extend(course: Course, assignment: str, student: str, days: float) -> None:
    """give one student more time"""
    from grader.course.sources import load
    from grader.gradebook import deadlines
    from grader.gradebook.connection import open_gradebook
    from grader.gradebook.people import class_list
    from grader.intake.folder import submitted

    chosen = load(course, assignment)
    with open_gradebook(course, chosen) as db:
        deadline = deadlines.extend(db, chosen.name, student, days, course.timezone)
        print(f"{student} now has until {deadline:{TIME}}.")
        if student not in class_list(db, chosen.name) | submitted(course, chosen.name):
            print(f"Nobody has the id {student!r} yet. If it is mistyped, the extension is unused.")
