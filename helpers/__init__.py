"""What the lessons import: checks here, data in `helpers.data` and figures in `helpers.plots`."""

from helpers.checks.notebook import check, hint
from helpers.checks.progress import progress
from helpers.checks.unfinished import start

__all__ = ["check", "hint", "progress", "start"]
