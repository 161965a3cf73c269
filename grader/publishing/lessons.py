"""A notebook that is being published, with what `course build` made of it."""

import json
import re
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from grader.course.assignment import Notebook, Role
from grader.course.settings import Course

PLACEHOLDER = "YOUR_ORG/YOUR_REPO"
TITLE = re.compile(r"^# +(.+)", re.MULTILINE)
TOPIC = re.compile(r"^## +\d+\. +(.+)", re.MULTILINE)
TIME = re.compile(r"\*\*Time:?\*\*:? *(.+?(?:hours?|minutes))")


@dataclass(frozen=True)
class Lesson:
    notebook: Notebook
    path: str  # in the students' repository
    released: bytes  # with that repository's address
    outputs: dict[str, list[dict[str, Any]]]  # of the worked run, by the cell's id

    @classmethod
    def of(cls, course: Course, notebook: Notebook, repo: str) -> "Lesson":
        path = f"{notebook.path.parent.name}/{notebook.path.name}"
        released = (course.folder("release") / path).read_bytes()
        worked = json.loads((course.root / "solutions" / path).read_bytes())["cells"]
        outputs = {cell.get("id"): cell.get("outputs", []) for cell in worked}
        return cls(notebook, path, released.replace(PLACEHOLDER.encode(), repo.encode()), outputs)

    @property
    def assignment(self) -> str:
        return self.notebook.path.parent.name

    @property
    def page(self) -> str:
        """Its name on the website."""
        return self.path.removesuffix(".ipynb")

    @cached_property
    def prose(self) -> str:
        return "\n\n".join(one.released for one in self.notebook.cells if one.role is Role.PROSE)

    @property
    def title(self) -> str:
        return found[1] if (found := TITLE.search(self.prose)) else self.notebook.name

    @property
    def topics(self) -> list[str]:
        """The titles of its numbered sections."""
        return TOPIC.findall(self.prose)

    @property
    def time(self) -> str:
        return found[1] if (found := TIME.search(self.prose)) else ""


def side_files(course: Course, assignment: str) -> dict[str, bytes]:
    """What an assignment's release holds besides its notebooks, by path in the repository."""
    release = course.folder("release")
    paths = (path.relative_to(release) for path in sorted((release / assignment).rglob("*")))
    return {
        path.as_posix(): (release / path).read_bytes()
        for path in paths
        if (release / path).is_file()
        and not is_clutter(path.parts)
        and not (path.suffix == ".ipynb" and len(path.parts) == 2)
    }


def is_clutter(parts: tuple[str, ...]) -> bool:
    """Whether a path is one that editors and Python leave behind."""
    return any(part.startswith((".", "__pycache__")) for part in parts)
