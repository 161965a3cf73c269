"""What one student's notebook may use. Seconds are those of the runner's own CPU time."""

from dataclasses import dataclass

from grader.course.settings import Course

MB = 2**20
MEMORY_MB = 2048
DISK_MB = 64
FILES = 500
THREADS = 64
OUTPUT_CHARACTERS = 5000  # kept from each cell
PICTURES = 10  # likewise
SLEEP_RATE = 1 / 6  # code that only waits uses up its time this slowly
IMPORT_SECONDS = 60  # for large libraries, which are loaded before the first cell
NBGRADER_CELL_SECONDS = 30
ALL = 10**9  # of a cell's statements are safe to run
NONE = -1


@dataclass(frozen=True)
class Limits:
    cell_seconds: float = 10
    notebook_seconds: float = 120

    @classmethod
    def of(cls, course: Course, ordinary: bool = False) -> "Limits":
        """For an `ordinary` notebook, nbgrader's own setting comes first."""
        cell = course.number(
            "cell_seconds", NBGRADER_CELL_SECONDS if ordinary else cls.cell_seconds
        )
        for section in ("ExecutePreprocessor", "Execute") if ordinary else ():
            cell = course.config.get(section, {}).get("timeout", cell)
        cell = 3600 if cell is None or cell < 0 else cell  # nbgrader's ways to say "no limit"
        notebook = max(cls.notebook_seconds, 10 * cell) if ordinary else cls.notebook_seconds
        return cls(float(cell), float(course.number("notebook_seconds", notebook)))

    @property
    def example_seconds(self) -> float:
        """For one call in a visible check. The student's own check allows less."""
        return min(self.cell_seconds, max(5, self.cell_seconds / 2))

    @property
    def brief_seconds(self) -> float:
        """For one call, where the function has hung already or will get another try."""
        return min(self.cell_seconds, max(1, self.cell_seconds / 10))
