"""`course publish`."""

from pathlib import Path

from grader.cli.arguments import Commands, add_command
from grader.course.settings import Course


def add_commands(commands: Commands) -> None:
    parser = add_command(commands, publish)
    parser.add_argument("folder", metavar="DIR", type=Path)
    parser.add_argument("--repo", metavar="OWNER/REPO", help="its address; remembered in DIR")


def publish(course: Course, folder: Path, repo: str | None) -> None:
    """write the students' repository"""
    from grader.publishing.publish import publish

    print(publish(course, folder, repo))
