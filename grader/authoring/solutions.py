"""Run a source notebook to make the worked one that tutors read and nbval reruns."""

import os
import re
import tempfile
from typing import Any

from grader.course.assignment import Notebook
from grader.course.settings import Course
from grader.errors import CourseError

MARKER = re.compile(r"^.*(BEGIN|END) SOLUTION.*\n?", re.MULTILINE)
WIDGET = "application/vnd.jupyter.widget-view+json"


def worked(course: Course, notebook: Notebook, stamp: str) -> str:
    import nbformat
    from nbclient import NotebookClient
    from nbclient.exceptions import CellExecutionError

    document = nbformat.read(notebook.path, as_version=4)
    # Under this name a failing check raises, as it does for nbgrader.
    environment = os.environ | {"NBGRADER_EXECUTION": "build", "PYTHONPATH": str(course.root)}
    client = NotebookClient(document, timeout=300, record_timing=False, store_widget_state=False)
    client.coalesce_streams = True
    client.extra_arguments = ["--IPKernelApp.log_level=ERROR"]
    try:
        with tempfile.TemporaryDirectory() as scratch:
            client.execute(env=environment, cwd=scratch)
    except CellExecutionError as error:
        raise CourseError(f"{notebook.name} does not run to its end.\n{error}") from error
    for cell in document.cells:
        cell.source = MARKER.sub("", cell.source).rstrip("\n")
        for output in cell.get("outputs", []):
            _keep_what_viewers_show(output.get("data", {}))
    document.metadata = notebook.metadata | {"built_from": stamp}
    return nbformat.writes(document) + "\n"


def _keep_what_viewers_show(data: dict[str, Any]) -> None:
    """A widget dies with its kernel, and a figure's HTML only repeats its picture."""
    data.pop(WIDGET, None)
    if "image/png" in data:
        data.pop("text/html", None)
