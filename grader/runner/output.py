"""What a cell prints, shows and gives as its value."""

import io
from dataclasses import dataclass, field
from typing import Any

from IPython.core.displayhook import DisplayHook
from IPython.core.displaypub import DisplayPublisher

from grader.runner import limits
from helpers.checks.runaway import CappedText


@dataclass
class Output:
    text: CappedText = field(default_factory=lambda: CappedText(limits.OUTPUT_CHARACTERS))
    pictures: list[Any] = field(default_factory=list)  # PNG, as bytes or base64
    value: str | None = None  # of the last line
    complaint: str = ""  # what it wrote to stderr before that, which nbgrader takes as failure

    def show(self, forms: dict[str, Any]) -> None:
        if "image/png" not in forms:
            self.text.write(f"{forms.get('text/plain', '')}\n")
        elif len(self.pictures) < limits.PICTURES:
            self.pictures.append(forms["image/png"])


class Stream(io.TextIOBase):
    """Stands for stdout or stderr for good, since loggers and progress bars keep hold of it."""

    encoding = "utf-8"

    def __init__(self, shell: Any, is_stderr: bool) -> None:
        self.shell, self.is_stderr = shell, is_stderr

    def write(self, text: str) -> int:
        output = self.shell.output
        if self.is_stderr and output.value is None:
            output.complaint += text[: limits.OUTPUT_CHARACTERS - len(output.complaint)]
        return int(output.text.write(text))


class ValueKeeper(DisplayHook):
    def write_output_prompt(self) -> None:
        pass

    def write_format_data(self, forms: dict[str, Any], _metadata: Any = None) -> None:
        self.shell.output.value = str(forms.get("text/plain", ""))[:100]
        self.shell.output.show(forms)


class DisplayKeeper(DisplayPublisher):
    def publish(self, data: dict[str, Any], *_args: Any, **_kwargs: Any) -> None:
        self.shell.output.show(data)

    def clear_output(self, wait: bool = False) -> None:
        pass
