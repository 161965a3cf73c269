"""The commands that deal with the LMS, with deadlines and with the term as a whole."""

from pathlib import Path

from grader.cli.arguments import Commands, add_command
from grader.course.settings import Course
from grader.errors import CourseError


def add_commands(commands: Commands) -> None:
    parser = add_command(commands, collect, assignment=True)
    parser.add_argument("path", metavar="PATH", type=Path, help="a zip or a folder")
    parser.add_argument("--roster", metavar="SHEET", type=Path, help="a class list or grade sheet")
    parser.add_argument("--groups", metavar="SHEET", type=Path, help="who worked in which group")

    parser = add_command(commands, export)
    parser.add_argument(
        "assignment", metavar="ASSIGNMENT", nargs="?", help="leave it out for the term's totals"
    )
    parser.add_argument(
        "-o", "--output", metavar="FILE", type=Path, required=True, help=".csv or .xlsx"
    )
    parser.add_argument("--into", metavar="SHEET", type=Path, help="the LMS's sheet to fill in")
    parser.add_argument("--column", metavar="TITLE", help="the column to fill; it is remembered")

    parser = add_command(commands, due, assignment=True)
    parser.add_argument("when", metavar="WHEN", nargs="+", help='such as "1 March 2027 5pm"')

    parser = add_command(commands, extend, assignment=True)
    parser.add_argument("student", metavar="STUDENT", help="an id, email address or full name")
    parser.add_argument("--days", type=float, required=True, help="0 takes the extension back")

    parser = add_command(commands, times, assignment=True)
    parser.add_argument(
        "sheet", metavar="SHEET", type=Path, help='with ids, and "Submitted at" or "Extension"'
    )

    parser = add_command(commands, withdraw)
    parser.add_argument("student", metavar="STUDENT", help="an id, email address or full name")
    parser.add_argument("--undo", action="store_true", help="count the student again")

    parser = add_command(commands, drop, assignment=True)
    parser.add_argument("exercise", metavar="EXERCISE", help='its id, or such as "Exercise 3"')
    parser.add_argument("--undo", action="store_true", help="count the exercise again")

    parser = add_command(commands, archive)
    parser.add_argument("folder", metavar="FOLDER", type=Path, help="a new or empty folder")


def collect(
    course: Course, assignment: str, path: Path, roster: Path | None, groups: Path | None
) -> None:
    """file an LMS download under submitted/"""
    from grader.course.sources import load
    from grader.lms.collect import collect

    print(collect(course, load(course, assignment), path, roster, groups))


def export(
    course: Course, assignment: str | None, output: Path, into: Path | None, column: str | None
) -> None:
    """write the marks, alone or into the LMS's sheet"""
    from grader.course.sources import load
    from grader.lms.export import export, export_term

    if assignment:
        print(export(course, load(course, assignment), output, into, column))
    elif into or column:
        raise CourseError("--into fills in one assignment's marks. Name the assignment.")
    else:
        print(export_term(course, output))


def due(course: Course, assignment: str, when: list[str]) -> None:
    """set an assignment's due date"""
    from grader.course.sources import load
    from grader.lms.rulings import give_due_date

    print(give_due_date(course, load(course, assignment), " ".join(when)))


def extend(course: Course, assignment: str, student: str, days: float) -> None:
    """give one student more time"""
    from grader.course.sources import load
    from grader.lms.rulings import give_extension

    print(give_extension(course, load(course, assignment), student, days))


def times(course: Course, assignment: str, sheet: Path) -> None:
    """take times of handing in, and extensions, from a sheet"""
    from grader.course.sources import load
    from grader.lms.rulings import give_times

    print(give_times(course, load(course, assignment), sheet))


def withdraw(course: Course, student: str, undo: bool) -> None:
    """leave a student out of every assignment"""
    from grader.lms.rulings import withdraw_student

    print(withdraw_student(course, student, undo))


def drop(course: Course, assignment: str, exercise: str, undo: bool) -> None:
    """let an exercise count for nobody"""
    from grader.course.sources import load
    from grader.lms.rulings import drop_exercise

    print(drop_exercise(course, load(course, assignment), exercise, undo))


def archive(course: Course, folder: Path) -> None:
    """put the term away, and leave the course ready for the next"""
    from grader.lms.put_away import archive

    print(archive(course, folder))
