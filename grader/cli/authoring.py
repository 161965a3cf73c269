"""The commands for writing lessons."""

from collections.abc import Sequence

from grader.cli.arguments import Commands, add_command, short
from grader.course.settings import Course
from grader.errors import CourseError


def add_commands(commands: Commands) -> None:
    parser = add_command(commands, new)
    parser.add_argument("name", metavar="NAME", help="its folder in source/, such as 03-means")

    parser = add_command(commands, build)
    parser.add_argument("notebooks", metavar="NOTEBOOK", nargs="*")
    parser.add_argument("--check", action="store_true", help="only fail if they are stale")

    parser = add_command(commands, verify)
    parser.add_argument("notebooks", metavar="NOTEBOOK", nargs="*")
    parser.add_argument("--mutants", action="store_true", help="also try mutated solutions")


def new(course: Course, name: str) -> None:
    """write a small working assignment to start from"""
    from grader.authoring.new import new

    listing = "".join(f"\n  {short(path)}" for path in new(course, name))
    print(f"Written:{listing}\nEdit them, then run `course build {name}`.")


def build(course: Course, notebooks: Sequence[str], check: bool) -> None:
    """make release/ and solutions/ from source/"""
    from grader.authoring import build

    paths = (build.stale if check else build.build)(course, notebooks)
    listing = "".join(f"\n  {short(path)}" for path in paths)
    if check and paths:
        raise CourseError(f"these files are stale. Run `course build`.{listing}")
    print(f"Updated:{listing}" if paths else "Everything is up to date.")


def verify(course: Course, notebooks: Sequence[str], mutants: bool) -> None:
    """test the tests against the known answers"""
    from grader.authoring.verify import verify

    if faults := verify(course, notebooks, mutants):
        raise CourseError(f"{len(faults)} to put right:\n" + "\n".join(faults))
