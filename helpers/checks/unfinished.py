"""Say in one line that a cell needs an exercise that is not finished."""

import dis
import traceback
from types import TracebackType
from typing import Any

from helpers.checks.exercise import exercises
from helpers.checks.notebook import CheckFailed, shell

# Names that a cell would have defined, had it not needed the exercise given here.
_waiting: dict[str, str] = {}


def start() -> None:
    """Replace the long traceback from an unfinished exercise with one line."""
    if ipython := shell():
        ipython.set_custom_exc((NotImplementedError, NameError), _report)


def _report(
    ipython: Any, kind: type, error: Exception, trace: TracebackType, tb_offset: int | None = None
) -> None:
    if need := _need(error, trace):
        _waiting.update(dict.fromkeys(_names_left_undefined(ipython), need))
        brief = CheckFailed(f"○ This cell needs {need}")
        ipython.showtraceback((CheckFailed, brief, None))
    else:
        ipython.showtraceback((kind, error, trace), tb_offset=tb_offset)


def _need(error: Exception, trace: TracebackType) -> str:
    if isinstance(error, NameError):
        name, action = error.name or "", "Run its cell first."
        if name in _waiting:
            return _waiting[name].removesuffix(".") + ", then run the cells in between."
    else:
        frame, _ = list(traceback.walk_tb(trace))[-1]
        name, action = frame.f_code.co_qualname.split(".")[0], "Finish that first."
    defined = shell().user_ns
    owners = [exercise for exercise in exercises().values() if name in exercise.defines]
    # Two notebooks may use one name, so prefer the one whose other answers are here.
    owners.sort(key=lambda owner: -_answers_present(owner.notebook, defined))
    return f"{owners[0].label}, {owners[0].title}. {action}" if owners else ""


def _answers_present(notebook: str, defined: dict[str, Any]) -> int:
    own = [exercise for exercise in exercises().values() if exercise.notebook == notebook]
    return sum(name in defined for exercise in own for name in exercise.defines)


def _names_left_undefined(ipython: Any) -> list[str]:
    steps = dis.get_instructions(ipython.user_ns["In"][-1] + "\n")
    stored = [step.argval for step in steps if step.opname in ("STORE_NAME", "STORE_GLOBAL")]
    return [name for name in stored if name not in ipython.user_ns]
