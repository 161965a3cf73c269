"""A lesson's own data files and pictures.

They lie beside the notebook. On Colab only the notebook arrives, so copies come with these helpers.
"""

import base64
import mimetypes
import shutil
from dataclasses import dataclass
from html import escape
from pathlib import Path

from helpers.checks.exercise import FOLDER


def copy_files(assignment: str) -> None:
    """Put an assignment's files in the working folder. One that is there already is left alone."""
    if Path.cwd().name == assignment:  # the notebook is at home, among the originals
        return
    for copy in (FOLDER / assignment).rglob("*"):
        place = copy.relative_to(FOLDER / assignment)
        if copy.is_file() and not place.exists() and "__pycache__" not in place.parts:
            place.parent.mkdir(parents=True, exist_ok=True)
            shutil.copyfile(copy, place)


@dataclass(frozen=True, repr=False)
class Picture:
    kind: str
    content: bytes
    description: str

    def _repr_mimebundle_(self, **_options: object) -> dict[str, str]:
        data = base64.b64encode(self.content).decode()
        source = f"data:{self.kind};base64,{data}"
        html = f'<img src="{source}" alt="{escape(self.description)}" style="max-width:100%">'
        return {self.kind: data, "text/html": html, "text/plain": f"Figure: {self.description}"}


def picture(file: str, description: str) -> Picture:
    """A PNG or JPEG file, which shows when this is the last line of a cell."""
    kind = mimetypes.guess_type(file)[0]
    if kind is None or kind not in ("image/png", "image/jpeg"):
        raise ValueError(f"{file} is neither a PNG nor a JPEG file. Save it as one of those.")
    return Picture(kind, Path(file).read_bytes(), description)
