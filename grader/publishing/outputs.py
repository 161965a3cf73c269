"""Which outputs of the worked run the website may show.

A figure is shown. Text is shown only if no answer went into it, for then it is what every student
sees on running the released notebook. So no check's card appears, and no printed result of an
exercise, which might be the answer to it or to a written question.
"""

import re
from collections.abc import Iterator
from typing import Any

from grader.course.assignment import Cell, Notebook
from grader.course.names import Names, names_in

ANIMATION = "application/vnd.plotly.v1+json"
FIGURES = (ANIMATION, "image/png", "image/jpeg", "image/svg+xml")
# Names through which a cell can reach an answer without naming it.
INDIRECT = {"helpers", "globals", "vars", "eval", "exec"}
# A statement that may change an object in place: `x.append(1)`, `x[0] = 1` or `x.a += 1`.
CHANGED = re.compile(r"(?:^|:)[ \t]*(\w+)[.\[]", re.MULTILINE)
IMPORT = re.compile(r"^(?:from \S+ )?import (?:\([^)]*\)|.*)", re.MULTILINE)


def cells_that_use_answers(notebook: Notebook) -> Iterator[Cell]:
    """Directly, or through what other cells have computed."""
    answers = INDIRECT.union(*(exercise.defines for exercise in notebook.exercises))
    code = [cell for cell in notebook.cells if cell.kind == "code"]
    imports = (line for cell in code for line in IMPORT.findall(cell.source))
    imported = {name for line in imports for name in names_in(line).binds}
    computed: set[str] = set()
    for cell in code:
        names = names_in(cell.source)
        unread = cell.source.startswith("%%") or names == Names()
        if cell.key or cell.secret_lines or unread or names.uses & (answers | computed):
            computed |= (names.binds | set(CHANGED.findall(cell.source))) - imported
            yield cell


def is_figure(output: dict[str, Any]) -> bool:
    return any(kind in output.get("data", {}) for kind in FIGURES)
