"""A course folder and its settings, read from `nbgrader_config.py`."""

import importlib
import sys
from dataclasses import dataclass
from datetime import tzinfo
from pathlib import Path
from typing import TYPE_CHECKING
from zoneinfo import ZoneInfo, ZoneInfoNotFoundError

from grader.errors import CourseError

if TYPE_CHECKING:  # `course --help` imports this module, and needs none of the libraries
    from traitlets.config import Config

CONFIG = "nbgrader_config.py"


@dataclass(frozen=True)
class Course:
    root: Path
    config: "Config"

    @classmethod
    def at(cls, root: Path) -> "Course":
        from traitlets.config.loader import Config, PyFileConfigLoader

        root = root.resolve()
        try:
            exists = (root / CONFIG).exists()
            config = PyFileConfigLoader(CONFIG, str(root)).load_config() if exists else Config()
        except Exception as error:
            raise CourseError(f"{CONFIG} cannot be read: {error!r}") from error
        course = cls(root, config)
        if not course.folder("source").is_dir():
            raise CourseError(f"{root} has no source folder. Run this in the course's folder.")
        return course

    def folder(self, step: str) -> Path:
        """One of nbgrader's folders: source, release, submitted, autograded or feedback."""
        return self.root / self.config.CourseDirectory.get(f"{step}_directory", step)

    @property
    def assignments(self) -> list[str]:
        found = self.folder("source").glob("[!.]*/*.ipynb")
        return sorted({path.parent.name for path in found})

    def assignments_besides(self, name: str) -> list[str]:
        return [other for other in self.assignments if other != name]

    def checks_file(self, notebook: str) -> Path:
        """What `course build` ships to students about a notebook's exercises."""
        return self.root / "helpers" / "exercises" / f"{notebook}.json"

    @property
    def database(self) -> Path:
        url = self.config.CourseDirectory.get("db_url") or "sqlite:///gradebook.db"
        if not url.startswith("sqlite:///"):
            raise CourseError("`course` needs an SQLite gradebook, but db_url names another kind.")
        return self.root / url.removeprefix("sqlite:///")

    @property
    def timezone(self) -> tzinfo:
        """The zone of every time that is given without one."""
        from dateutil import tz

        name = self.config.Course.get("timezone") or self.config.Exchange.get("timezone")
        try:
            return ZoneInfo(name) if name else tz.tzlocal()
        except (ZoneInfoNotFoundError, ValueError) as error:
            raise CourseError(
                f"{CONFIG}: {name!r} is not a time zone. Use a name such as 'Europe/Berlin'."
            ) from error

    @property
    def sandboxed(self) -> bool:
        return self.config.Course.get("sandbox") is not False

    def number(self, setting: str, default: float) -> float:
        """A `c.Course` setting that is a number."""
        value = self.config.Course.get(setting, default)
        if not isinstance(value, int | float) or value < 0:
            raise CourseError(f"{CONFIG}: c.Course.{setting} must be a number, 0 or more.")
        return value


def import_helpers(root: Path) -> None:
    """Load the `helpers` of the course at `root`, even if another copy is installed."""
    if not (root / "helpers" / "checks").is_dir():  # another course, perhaps with its own helpers
        return
    sys.path.insert(0, str(root))
    try:
        importlib.import_module("helpers")
    finally:
        sys.path.remove(str(root))
