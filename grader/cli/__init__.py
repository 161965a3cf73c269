"""The `course` command line. A command imports what it needs as it runs, so `--help` is instant."""

import argparse
import io
import os
import sys
from collections.abc import Sequence
from pathlib import Path

from grader.cli import authoring, grade, marking, publish, term
from grader.course.settings import Course, import_helpers
from grader.errors import CourseError


def parser() -> argparse.ArgumentParser:
    top = argparse.ArgumentParser(
        prog="course", description="Build, grade and publish the course in the current folder."
    )
    commands = top.add_subparsers(required=True, metavar="COMMAND")
    for group in (grade, marking, term, authoring, publish):
        group.add_commands(commands)
    return top


def main(argv: Sequence[str] | None = None) -> int:
    options = vars(parser().parse_args(argv))
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="replace")  # a name that the terminal cannot show
    os.environ["COURSE_OFFLINE"] = "1"  # nothing that is built or marked depends on a download
    # nbformat would spend half a second on this optional checker of web addresses.
    sys.modules.setdefault("rfc3987_syntax", None)  # type: ignore[arg-type]
    try:
        course = Course.at(Path.cwd())
        import_helpers(course.root)
        options.pop("command")(course, **options)
    except BrokenPipeError:  # the reader, such as `head`, has seen enough
        return 1
    except (CourseError, OSError) as error:
        print(f"course: {error}", file=sys.stderr)
        return 1
    except KeyboardInterrupt:
        print("\ncourse: stopped. Run the same command to carry on.", file=sys.stderr)
        return 130
    return 0
