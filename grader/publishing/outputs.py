"""Which outputs of the worked run the website may show.

A figure is shown. Text is shown only if no answer went into it, for then it is what every student
sees on running the released notebook. So no check's card appears, and no printed result of an
exercise, which might be the answer to it or to a written question. Where an answer is a variable,
a figure could show its value, so figures that are made from it are withheld too.
"""

import re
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


def cells_that_use_answers(notebook: Notebook) -> set[Cell]:
    answers = INDIRECT.union(*(exercise.defines for exercise in notebook.exercises))
    code = [cell for cell in notebook.cells if cell.kind == "code"]
    unread = {one for one in code if one.source.startswith("%%") or names_in(one.source) == Names()}
    return _cells_from(code, answers, unread | {one for one in code if one.key or one.secret_lines})


def cells_that_use_values(notebook: Notebook) -> set[Cell]:
    """Those that use an answer which is a variable, and not a function or a class."""
    values = {
        name
        for exercise in notebook.exercises
        for name in exercise.defines
        if not re.search(rf"^(def|class) +{name}\b", exercise.answer.source, re.MULTILINE)
    }
    code = [cell for cell in notebook.cells if cell.kind == "code"]
    return _cells_from(code, values - _imported(code), set())


def _cells_from(code: list[Cell], names: set[str], known: set[Cell]) -> set[Cell]:
    """The known cells, and those that use the names, directly or through other cells' results."""
    found, reached, imported = set(), set(names), _imported(code)
    for cell in code:
        own = names_in(cell.source)
        if cell in known or own.uses & reached:
            reached |= (own.binds | set(CHANGED.findall(cell.source))) - imported
            found.add(cell)
    return found


def _imported(code: list[Cell]) -> set[str]:
    lines = (line for cell in code for line in IMPORT.findall(cell.source))
    return {name for line in lines for name in names_in(line).binds}


def is_figure(output: dict[str, Any]) -> bool:
    return any(kind in output.get("data", {}) for kind in FIGURES)
