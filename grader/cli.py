"""The `course` command line. It imports little, so that `--help` is instant."""

import argparse
import io
import os
import sys
from collections.abc import Sequence
from pathlib import Path

from grader.errors import CourseError


def parser() -> argparse.ArgumentParser:
    top = argparse.ArgumentParser(
        prog="course", description="Build, grade and publish the course in the current folder."
    )
    commands = top.add_subparsers(dest="command", required=True, metavar="COMMAND")

    def add(name: str, summary: str, assignment: bool = False) -> argparse.ArgumentParser:
        command = commands.add_parser(name, help=summary, description=summary)
        if assignment:
            command.add_argument("assignment", metavar="ASSIGNMENT", help="a folder in source/")
        return command

    add("demo", "grade a made-up class in demo/ and say what to open")

    collect = add("collect", "file an LMS download under submitted/", assignment=True)
    collect.add_argument("path", metavar="PATH", type=Path, help="a zip or a folder")
    collect.add_argument("--roster", metavar="CSV", type=Path, help="the class list or grade sheet")

    grade = add("grade", "mark new and changed submissions, and write feedback", assignment=True)
    grade.add_argument("--force", action="store_true", help="rerun unchanged submissions too")
    grade.add_argument("--jobs", type=int, default=0, help="how many at once (default: all cores)")
    grade.add_argument(
        "--no-sandbox", action="store_true", help="run students' code with your own rights"
    )

    add("report", "write one page on how the class did", assignment=True)

    export = add("export", "write the marks, alone or into the LMS's sheet", assignment=True)
    export.add_argument("-o", "--output", metavar="CSV", type=Path, required=True)
    export.add_argument("--into", metavar="LMS_CSV", type=Path, help="the sheet to fill in")
    export.add_argument(
        "--column", metavar="TITLE", help="the column to fill, if there are several"
    )

    due = add("due", "set an assignment's due date", assignment=True)
    due.add_argument("when", metavar="WHEN", help='such as "2027-03-01 17:00"')

    extend = add("extend", "give one student more time", assignment=True)
    extend.add_argument("student", metavar="STUDENT", help="the student's id")
    extend.add_argument("--days", type=float, required=True, help="0 takes the extension back")

    build = add("build", "make release/ and solutions/ from source/")
    build.add_argument("notebooks", metavar="NOTEBOOK", nargs="*")
    build.add_argument("--check", action="store_true", help="only fail if they are stale")

    verify = add("verify", "test the tests against the known answers")
    verify.add_argument("notebooks", metavar="NOTEBOOK", nargs="*")
    verify.add_argument("--mutants", action="store_true", help="also try mutated solutions")

    publish = add("publish", "write the students' repository")
    publish.add_argument("folder", metavar="DIR", type=Path)
    publish.add_argument("--repo", metavar="OWNER/REPO", help="its address; remembered in DIR")
    return top


def main(argv: Sequence[str] | None = None) -> int:
    options = vars(parser().parse_args(argv))
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="replace")  # a name that the terminal cannot show
    os.environ["COURSE_OFFLINE"] = "1"  # nothing that is built or marked depends on a download
    from grader import commands
    from grader.course import Course, import_helpers

    try:
        course = Course.at(Path.cwd())
        import_helpers(course.root)
        getattr(commands, options.pop("command"))(course, **options)
    except BrokenPipeError:  # the reader, such as `head`, has seen enough
        return 1
    except (CourseError, OSError) as error:
        print(f"course: {error}", file=sys.stderr)
        return 1
    except KeyboardInterrupt:
        print("\ncourse: stopped. Run the same command to carry on.", file=sys.stderr)
        return 130
    return 0
