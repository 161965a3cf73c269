"""How a command is declared."""

import argparse
from collections.abc import Callable
from pathlib import Path
from typing import Any

Commands = Any  # what argparse's `add_subparsers` returns, which has no public name


def add_command(
    commands: Commands, function: Callable[..., None], assignment: bool = False
) -> argparse.ArgumentParser:
    """The function gives the command its name and summary, and is called with its arguments."""
    name, summary = function.__name__.rstrip("_"), function.__doc__
    parser: argparse.ArgumentParser = commands.add_parser(name, help=summary, description=summary)
    parser.set_defaults(command=function)
    if assignment:
        parser.add_argument("assignment", metavar="ASSIGNMENT", help="a folder in source/")
    return parser


def short(path: Path) -> Path:
    """A path as the tutor would type it."""
    return path.relative_to(Path.cwd()) if path.is_relative_to(Path.cwd()) else path
