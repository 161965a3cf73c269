"""See which written questions have an answer. Only the saved file can tell: a kernel gets code."""

import json
import os
import re
from pathlib import Path

PLACEHOLDER = "YOUR ANSWER HERE"
HEADING = re.compile(r"^#+ (.+)", re.MULTILINE)


def saved_notebook() -> Path:
    """The file that Jupyter started this kernel for. On Colab there is none."""
    return Path(os.environ.get("JPY_SESSION_NAME", ""))


def written_answers(path: Path) -> dict[str, bool] | None:
    """Whether each question has an answer, by its heading. None if the file cannot be read."""
    try:
        cells = json.loads(path.read_bytes())["cells"]
    except (OSError, ValueError, KeyError):
        return None
    answered, heading = {}, ""
    for cell in (cell for cell in cells if cell["cell_type"] == "markdown"):
        text = "".join(cell["source"])
        if cell["metadata"].get("nbgrader", {}).get("solution"):
            answered[heading] = bool(text.replace(PLACEHOLDER, "").strip())
        elif headings := HEADING.findall(text):
            heading = headings[-1].replace(": ", ", ", 1).rstrip("?")
    return answered or None  # a file that has lost its cells' metadata tells nothing either
