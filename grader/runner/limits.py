"""What one student's notebook may use."""

from dataclasses import dataclass
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from grader.course.settings import Course

MB = 2**20
MEMORY_MB = 2048
DISK_MB = 64
FILES = 500
THREADS = 64
OUTPUT_CHARACTERS = 5000  # kept from each cell


@dataclass(frozen=True)
class Limits:
    cell_seconds: float = 10
    notebook_seconds: float = 120

    @classmethod
    def of(cls, course: "Course") -> "Limits":
        return cls(
            course.number("cell_seconds", cls.cell_seconds),
            course.number("notebook_seconds", cls.notebook_seconds),
        )
