"""What nbgrader, with the course's settings, leaves of each source cell for students.

nbgrader takes a second to import, so its answer is kept in .course-cache/ until it could differ.
"""

import contextlib
import copy
import json
import logging
from pathlib import Path
from typing import Any

from filelock import FileLock

from grader import files
from grader.course.settings import Course
from grader.hashes import hash_files, hash_values

COMPLETING = ("IncludeHeaderFooter", "InstantiateTests")
STRIPPING = ("ClearSolutions", "ClearHiddenTests", "ClearMarkScheme")


def stripped(course: Course, path: Path) -> dict[str, Any]:
    """The notebook, each cell with its `released` text and its `secret_lines` as [start, stop]."""
    stamp = _stamp(course, path)
    kept = course.root / ".course-cache" / path.parent.name / f"{path.stem}.json"
    with contextlib.suppress(OSError, ValueError):
        if (document := json.loads(kept.read_bytes()))["stamp"] == stamp:
            return document
    text = json.dumps(_ask_nbgrader(course, path) | {"stamp": stamp})
    with FileLock(course.root / ".course-cache.lock"):
        files.write(kept, text)
    return json.loads(text)


def _stamp(course: Course, path: Path) -> str:
    settings = {step: dict(course.config.get(step, {})) for step in (*COMPLETING, *STRIPPING)}
    included = [course.root / name for name in settings["IncludeHeaderFooter"].values()]
    templates = [folder / "autotests.yml" for folder in (course.root, path.parent)]
    inputs = [Path(__file__), path, *filter(Path.is_file, [*included, *templates])]
    return hash_values([settings, hash_files(inputs)])


def _ask_nbgrader(course: Course, path: Path) -> dict[str, Any]:
    """Raises ValueError with nbgrader's complaint."""
    import nbformat
    from nbgrader import preprocessors

    def apply(notebook: Any, names: tuple[str, ...]) -> list[Any]:
        quiet = logging.Logger("nbgrader", logging.CRITICAL)
        steps = [getattr(preprocessors, n)(config=course.config.copy(), log=quiet) for n in names]
        for step in steps:
            step(notebook, {"metadata": {"path": str(path.parent)}})
        return steps

    try:
        with contextlib.chdir(course.root):
            notebook = nbformat.read(path, as_version=4)
            apply(notebook, ("ClearOutput", *COMPLETING))
            # Another kernel is reported later, together with whatever else is not supported.
            language = notebook.metadata.get("kernelspec", {}).pop("language", None)
            solutions, tests, schemes = apply(released := copy.deepcopy(notebook), STRIPPING)
    except Exception as error:  # nbgrader and nbformat raise all kinds
        raise ValueError(" ".join(str(error).split())[:300]) from error
    delimiters = [
        (solutions.begin_solution_delimeter, solutions.end_solution_delimeter),
        (tests.begin_test_delimeter, tests.end_test_delimeter),
        (schemes.begin_mark_scheme_delimeter, schemes.end_mark_scheme_delimeter),
    ]
    if language:
        notebook.metadata.kernelspec.language = language
    for cell, public in zip(notebook.cells, released.cells, strict=True):
        cell["released"] = public.source
        cell["secret_lines"] = sorted(
            region for pair in delimiters for region in _between(cell.source, *pair)
        )
    return dict(notebook)


def _between(source: str, begin: str, end: str) -> list[tuple[int, int]]:
    lines = list(enumerate(source.split("\n")))
    starts = [number + 1 for number, line in lines if begin in line]
    stops = [number for number, line in lines if end in line and begin not in line]
    return list(zip(starts, stops, strict=False))
