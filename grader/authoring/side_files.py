"""An assignment's data, pictures and modules, in each place where a notebook looks for them."""

import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from grader import files
from grader.course.assignment import Notebook
from grader.course.settings import Course
from grader.course.sources import side_files


def copies(course: Course, notebook: Notebook) -> dict[Path, bytes]:
    """For solutions/ and, since nothing else reaches Colab, for `helpers`."""
    assignment = notebook.path.parent.name
    folders = [course.root / "solutions" / assignment]
    folders += [] if notebook.ordinary else [course.checks_file(notebook.name).parent / assignment]
    contents = side_contents(course, notebook)
    return {folder / name: content for folder in folders for name, content in contents.items()}


@contextmanager
def folder_with_side_files(course: Course, notebook: Notebook) -> Iterator[str]:
    """A scratch folder, so that running a notebook leaves nothing in source/."""
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as scratch:
        folder = Path(scratch, notebook.path.parent.name)
        folder.mkdir()
        for name, content in side_contents(course, notebook).items():
            files.write(folder / name, content)
        yield str(folder)


def side_contents(course: Course, notebook: Notebook) -> dict[str, bytes]:
    folder = notebook.path.parent
    return {name: (folder / name).read_bytes() for name in side_files(course, folder.name)}
