"""nbgrader's own `generate_assignment`, pointed away from the course's release folder."""

import contextlib
import logging
import tempfile
from pathlib import Path
from unittest import mock

from grader.course.settings import Course
from grader.errors import CourseError


def generate(
    course: Course, assignment: str, notebook: str = "*", database: Path | None = None
) -> dict[str, bytes]:
    """The released files by name. With a `database`, their cells are recorded in it too."""
    from nbgrader.converters import GenerateAssignment, NbGraderException
    from nbgrader.coursedir import CourseDirectory

    class Complaints(logging.Handler):
        def emit(self, record: logging.LogRecord) -> None:
            complaints.append(record.getMessage().strip().splitlines()[-1])

    complaints: list[str] = []
    log = logging.Logger("generate_assignment", logging.ERROR)
    log.addHandler(Complaints())
    # To learn its schema's version nbgrader would start a program, which takes a second.
    version = mock.patch("nbgrader.api.get_alembic_version", _schema_version)
    with tempfile.TemporaryDirectory() as scratch, version, contextlib.chdir(course.root):
        directory = CourseDirectory(config=course.config, log=log)
        directory.root, directory.release_directory = str(course.root), scratch
        directory.assignment_id, directory.notebook_id = assignment, notebook
        directory.db_url = f"sqlite:///{database or Path(scratch, 'gradebook.db')}"
        converter = GenerateAssignment(coursedir=directory, config=course.config.copy(), log=log)
        if database is None:
            converter.no_database = True
            steps = converter.preprocessors
            converter.preprocessors = [step for step in steps if "SaveCells" not in str(step)]
        try:
            converter.start()
        except NbGraderException as error:
            cause = "; ".join(complaints[:2])
            raise CourseError(f"nbgrader cannot release {assignment}: {cause}") from error
        released = Path(scratch, assignment)
        paths = filter(Path.is_file, sorted(released.rglob("*")))
        return {path.relative_to(released).as_posix(): path.read_bytes() for path in paths}


def _schema_version() -> str | None:
    from alembic.script import ScriptDirectory
    from nbgrader.dbutil import ALEMBIC_DIR

    return ScriptDirectory(ALEMBIC_DIR).get_current_head()
