"""Time what a student waits for: each cell in a real kernel, and the plots on more data."""

import inspect
import io
import time
from argparse import Namespace
from collections.abc import Callable
from contextlib import redirect_stdout
from datetime import datetime
from pathlib import Path
from typing import Any

import nbformat
import numpy as np
from nbclient import NotebookClient

from grader.course.assignment import Assignment, Notebook, Role
from grader.course.settings import Course

# The arguments of the plots that grow with the data.
DRAWING = ("plot_", "animate_")  # how the names of plots begin
DATA = {"points", "labels", "X", "y", "pixels", "history", "simple", "complex_", "samples"}


def time_lessons(course: Course, assignment: Assignment, folder: Path, options: Namespace) -> None:
    for notebook in assignment.notebooks:
        start = time.perf_counter()
        cells = _cell_seconds(notebook)
        print(f"  {notebook.name}: {time.perf_counter() - start:.1f} s with the kernel's start")
        checks = {cell.id: cells[cell.id] for cell in notebook.cells if cell.role is Role.TEST}
        plots = _plot_seconds(notebook)
        for what, seconds in (("cells", cells), ("checks", checks), ("plots, data x10", plots)):
            slowest = sorted(seconds, key=seconds.__getitem__, reverse=True)[:3]
            print(f"    slowest {what}:", ", ".join(f"{n} {seconds[n]:.2f} s" for n in slowest))


def _cell_seconds(notebook: Notebook) -> dict[str, float]:
    document = nbformat.read(notebook.path, as_version=4)
    for cell, known in zip(document.cells, notebook.cells, strict=True):
        cell.source = known.released if known.role is Role.TEST else cell.source
    NotebookClient(document, extra_arguments=["--IPKernelApp.log_level=ERROR"]).execute()
    seconds = {}
    for cell in document.cells:
        if times := cell.metadata.get("execution"):
            busy, idle = (
                datetime.fromisoformat(times[f"iopub.status.{s}"]) for s in ("busy", "idle")
            )
            seconds[cell.id] = (idle - busy).total_seconds()
    return seconds


def _plot_seconds(notebook: Notebook) -> dict[str, float]:
    """Run the lesson with each plot's rows repeated ten times, and time drawing it."""
    seconds: dict[str, float] = {}

    def enlarged(plot: Callable[..., Any]) -> Callable[..., None]:
        def timed(*args: Any, **kwargs: Any) -> None:
            call = inspect.signature(plot).bind(*args, **kwargs)
            for name in DATA & call.arguments.keys():
                if name != "pixels" or "labels" in call.arguments or "X" in call.arguments:
                    call.arguments[name] = _tenfold(call.arguments[name])
            start = time.perf_counter()
            shown = plot(*call.args, **call.kwargs)
            if shown is not None:
                getattr(shown, "still", shown).bundle()
            seconds[plot.__name__] = max(seconds.get(plot.__name__, 0), time.perf_counter() - start)

        return timed

    names: dict[str, Any] = {}
    with redirect_stdout(io.StringIO()):
        for cell in notebook.cells:
            if cell.role in (Role.SETUP, Role.LESSON, Role.ANSWER, Role.DEMO):
                exec(cell.source, names)
            if cell.role is Role.SETUP:
                for name, value in names.items():
                    module = getattr(value, "__module__", "") if inspect.isfunction(value) else ""
                    if module.startswith("helpers.plots") and name.startswith(DRAWING):
                        names[name] = enlarged(value)
            names["with_sliders"] = lambda *_args, **_kwargs: None  # its plot is timed by itself
    return seconds


def _tenfold(rows: Any) -> Any:
    if isinstance(rows, dict):
        return {name: tuple(map(_tenfold, pair)) for name, pair in rows.items()}
    return rows * 10 if isinstance(rows, list) else np.concatenate([rows] * 10)
