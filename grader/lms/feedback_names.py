"""What a feedback file has to be called for the LMS to take it in bulk."""

from dataclasses import dataclass
from pathlib import Path

from grader.intake.origin import Origin
from grader.lms.which_system import system_named


@dataclass(frozen=True)
class FeedbackTarget:
    system: str
    paths: tuple[str, ...]  # inside the zip; several only if each member of a group needs a copy
    is_notebook: bool  # or else HTML
    advice: str  # where to upload the zip


def feedback_target(folder: Path) -> FeedbackTarget | None:
    """For submitted/STUDENT/ASSIGNMENT. None if its system takes no file for this work."""
    origin = Origin.of(folder)
    system = system_named(origin.system)
    if not (paths := system.feedback_paths(folder.parent.name, origin)):
        return None
    return FeedbackTarget(
        system.name, tuple(paths), system.feedback_is_notebook, system.feedback_advice
    )
