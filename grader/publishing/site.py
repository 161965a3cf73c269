"""The website: its pages as Sphinx's sources, and Sphinx's run over them."""

import os
import re
import subprocess
import sys
import tempfile
from collections.abc import Collection, Mapping, Sequence
from importlib import metadata, resources
from pathlib import Path

from grader import files
from grader.course.settings import Course
from grader.errors import CourseError
from grader.hashes import hash_bytes, hash_files, hash_values
from grader.publishing.contents import fill, students_guide
from grader.publishing.glossary import glossary
from grader.publishing.lesson_page import lesson_page
from grader.publishing.lessons import Lesson, side_files
from grader.publishing.worked import SOLUTIONS

SITE = "docs"  # the one folder that GitHub Pages will serve
THEME = Path(__file__).with_name("theme")
GENERATORS = ("sphinx", "myst-nb", "sphinx-book-theme", "plotly", "latex2mathml")
UNUSED = re.compile(r"\.map$|macros\.html$|^_static/locales/|^_sources/|^\.buildinfo|^objects\.inv")


def site_sources(
    course: Course, repo: str, lessons: Sequence[Lesson], solved: Collection[str]
) -> dict[str, bytes]:
    """The pages, by path under the website's folder. All that they show can be read here."""
    values = {"repo": repo, "lessons": lessons, "solved": solved}
    values |= {"guide": students_guide(course, repo), "terms": glossary(course, lessons)}
    pages = {
        name: fill(name, course, **values).encode()
        for name in ("index.md", "getting-started.md", "glossary.md", "settings.json")
    }
    for lesson in lessons:
        others = side_files(course, lesson.assignment)
        buttons = fill("buttons.html", course, lesson=lesson, side_files=others, **values)
        pages[lesson.path] = lesson_page(lesson, buttons)
    return {f"{SITE}/{name}": content for name, content in pages.items()}


def downloads(repository: Mapping[str, bytes], lessons: Sequence[Lesson]) -> dict[str, bytes]:
    """The notebooks and their side files again, since only the website's folder is served."""
    folders = {SOLUTIONS, *(lesson.assignment for lesson in lessons)}
    return {
        f"{SITE}/{name}": content
        for name, content in repository.items()
        if name.split("/")[0] in folders
    }


def stamp(pages: Mapping[str, bytes], attached: Mapping[str, bytes]) -> str:
    """While this stays the same, the website need not be made again."""
    made_from = [
        (name, hash_bytes([content])) for name, content in [*pages.items(), *attached.items()]
    ]
    code = hash_files([Path(__file__), *sorted(THEME.glob("*.*"))])
    return hash_values([made_from, code, [metadata.version(name) for name in GENERATORS]])


def render(
    pages: Mapping[str, bytes], attached: Mapping[str, bytes]
) -> tuple[dict[str, bytes], str]:
    """The website's files by path in the repository, and Sphinx's warnings."""
    with tempfile.TemporaryDirectory() as scratch:
        root = Path(scratch).resolve()
        for name, content in {**attached, **pages}.items():
            files.write(root / name, content)
        for path in [*THEME.glob("*.*"), resources.files("plotly") / "package_data/plotly.min.js"]:
            files.write(root / "theme" / path.name, path.read_bytes())
        options = ["--quiet", "--no-color", "--conf-dir=theme", "--doctree-dir=trees"]
        command = [sys.executable, "-m", "sphinx", *options, SITE, "built"]
        done = subprocess.run(command, cwd=root, capture_output=True, text=True, errors="replace")
        warnings = done.stderr.replace(f"{root / SITE}{os.sep}", "On the website, ").strip()
        if done.returncode:
            raise CourseError(f"nothing was published, since Sphinx failed:\n{warnings}")
        built = {
            f"{SITE}/{name}": path.read_bytes()
            for path in sorted((root / "built").rglob("*"))
            if path.is_file()
            and not UNUSED.search(name := path.relative_to(root / "built").as_posix())
        }
    # Without .nojekyll, GitHub Pages drops the folders whose names begin with an underscore.
    return {**attached, **built, f"{SITE}/.nojekyll": b""}, warnings
