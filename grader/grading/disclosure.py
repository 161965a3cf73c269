"""The one way from a test's trial to a result that anyone reads."""

from dataclasses import dataclass

from grader.grading.results import CellResult, CellStatus
from grader.runner.refusals import Refusal

FOR_THE_TUTOR = "Marking could not decide this by itself, so it was left to your tutor."


@dataclass(frozen=True)
class Trial:
    """What one test came to. Only `evidence` and the refusal's detail come from the runner."""

    status: CellStatus
    sentence: str = ""  # one of our own, with nothing filled in that the runner said
    mistake: str = ""  # likewise
    evidence: str = ""  # shown in place of the sentence, where it may be
    refusal: Refusal | None = None
    partial_credit: float = 0.0


def disclosed(trial: Trial, label: str, runner_has_secrets: bool) -> CellResult:
    """A runner that has seen a hidden input or a solution only picks among our own sentences."""
    diagnosis = trial.sentence if runner_has_secrets else trial.evidence or trial.sentence
    if not trial.refusal:
        return CellResult(trial.status, diagnosis, trial.mistake, "", trial.partial_credit)
    cause = f"{label} depends on {trial.refusal.kind.value}"
    if trial.refusal.detail and not runner_has_secrets:
        cause += f" ({' '.join(trial.refusal.detail.split())})"
    return left_open(cause)


def left_open(cause: str) -> CellResult:
    return CellResult(CellStatus.OPEN, FOR_THE_TUTOR, cause=cause)
