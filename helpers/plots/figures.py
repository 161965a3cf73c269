"""Figures that carry a description, for screen readers and for viewers that show only text."""

import base64
import io
from functools import cached_property
from typing import Any

from IPython.display import display
from markupsafe import Markup
from matplotlib.axes import Axes
from matplotlib.figure import Figure

DPI = 110


class DescribedFigure(Figure):
    """A matplotlib figure that shows itself when it is the last line of a cell."""

    description = ""

    @cached_property
    def png(self) -> str:
        """The picture as base64 text, drawn once."""
        picture = io.BytesIO()
        self.savefig(picture, format="png", dpi=DPI, facecolor="white")
        return base64.b64encode(picture.getvalue()).decode()

    def bundle(self) -> dict[str, str]:
        """The figure in each form that a notebook viewer may choose."""
        png = self.png
        # JupyterLab gives a plain PNG no alternative text, so the HTML form supplies it.
        tag = Markup('<img src="data:image/png;base64,{}" alt="{}" style="max-width:100%">')
        return {
            "text/html": str(tag.format(png, self.description)),
            "image/png": png,
            "text/plain": f"Figure: {self.description}",
        }

    def _ipython_display_(self) -> None:
        vars(self).pop("png", None)  # the figure may have been changed since it was last shown
        display(self.bundle(), raw=True)


def new_figure(description: str, size: tuple[float, float] = (6.0, 4.2)) -> DescribedFigure:
    """An empty figure, `size` inches wide and high."""
    figure = DescribedFigure(figsize=size, layout="constrained")
    figure.description = description
    return figure


def axes_for(
    ax: Axes | None, description: str, size: tuple[float, float] = (6.0, 4.2)
) -> tuple[Any, Axes]:
    """The caller's `ax` and its figure, or else a new figure with one pair of axes."""
    if ax is not None:
        return ax.figure, ax
    figure = new_figure(description, size)
    return figure, figure.add_subplot()
