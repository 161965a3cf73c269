"""What the lessons import: checks here, data in `helpers.data` and figures in `helpers.plots`."""

from helpers.checks.notebook import check, hint
from helpers.checks.progress import progress
from helpers.checks.unfinished import start
from helpers.files import copy_files, picture

__all__ = ["check", "copy_files", "hint", "picture", "progress", "start"]
