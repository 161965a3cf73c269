"""Run a source notebook to make the worked one that tutors read and nbval reruns."""

import os
import re
from typing import Any

from grader.authoring.side_files import folder_with_side_files
from grader.course.assignment import Notebook
from grader.course.settings import Course
from grader.course.stripping import stripped

MARKER = re.compile(r"^.*(BEGIN|END) SOLUTION.*\n?", re.MULTILINE)
WIDGET = "application/vnd.jupyter.widget-view+json"
CELL_SECONDS = 300


def worked(course: Course, notebook: Notebook, stamp: str) -> tuple[str, dict[int, str]]:
    """The notebook as Jupyter runs it, and the error of each cell that has one, by its place."""
    import nbformat
    from nbclient import NotebookClient
    from nbclient.exceptions import DeadKernelError

    document = nbformat.from_dict(stripped(course, notebook.path))  # with its header, if any
    del document["stamp"]
    for cell in document.cells:
        del cell["released"], cell["secret_lines"]
    # Under this name a failing check raises, as it does for nbgrader.
    environment = os.environ | {"NBGRADER_EXECUTION": "build", "PYTHONPATH": str(course.root)}
    client = NotebookClient(document, kernel_name="python3", allow_errors=True)
    client.timeout, client.record_timing, client.store_widget_state = CELL_SECONDS, False, False
    client.coalesce_streams = True
    client.extra_arguments = ["--IPKernelApp.log_level=ERROR"]
    begun, errors = [0], {}
    client.on_cell_execute = lambda cell, cell_index: begun.append(cell_index)
    try:
        with folder_with_side_files(course, notebook) as folder:
            client.execute(env=environment, cwd=folder)
    except (DeadKernelError, TimeoutError) as error:
        errors[begun[-1]] = f"{type(error).__name__}: {str(error).splitlines()[0]}"
    for index, cell in enumerate(document.cells):
        cell.source = MARKER.sub("", cell.source).rstrip("\n")
        meant = "raises-exception" in cell.metadata.get("tags", [])
        for output in cell.get("outputs", []):
            _keep_what_viewers_show(output.get("data", {}))
            if output.output_type == "error" and not meant:
                errors[index] = f"{output.ename}: {output.evalue}".removesuffix(": ")
    document.metadata = notebook.metadata | {"built_from": stamp}
    return nbformat.writes(document) + "\n", dict(sorted(errors.items()))


def _keep_what_viewers_show(data: dict[str, Any]) -> None:
    """A widget dies with its kernel, and a figure's HTML only repeats its picture."""
    data.pop(WIDGET, None)
    if "image/png" in data or "image/jpeg" in data:
        data.pop("text/html", None)
