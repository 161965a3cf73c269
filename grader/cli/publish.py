"""`course publish` and `course preview`."""

from pathlib import Path
from typing import Any

from grader.cli.arguments import Commands, add_command
from grader.course.settings import Course

NAMES: dict[str, Any] = {"metavar": "ASSIGNMENT", "nargs": "+", "action": "extend", "default": []}


def add_commands(commands: Commands) -> None:
    parser = add_command(commands, publish)
    parser.epilog = "DIR remembers every option, so the next time `course publish DIR` is enough."
    parser.add_argument("folder", metavar="DIR", type=Path)
    parser.add_argument("--repo", metavar="OWNER/REPO", help="its address on GitHub")
    which = parser.add_mutually_exclusive_group()
    which.add_argument("--only", **NAMES, help="publish these, and no others")
    which.add_argument("--all", dest="everything", action="store_true", help="undo --only")
    parser.add_argument("--solutions", **NAMES, help="add worked notebooks, after the deadline")
    parser.add_argument("--no-solutions", action="store_true", help="remove those added before")
    add_command(commands, preview).add_argument("--only", **NAMES, help="show these, and no others")


def publish(course: Course, folder: Path, **options: Any) -> None:
    """write the students' repository and its website"""
    from grader.publishing.choice import Choice
    from grader.publishing.publish import publish

    print(publish(course, folder, Choice(**options)))


def preview(course: Course, only: list[str]) -> None:
    """show the website on this computer, without publishing"""
    from grader.publishing.preview import preview

    preview(course, only)
