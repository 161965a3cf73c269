"""Sliders that redraw a figure."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import ipywidgets
from IPython.display import display
from markupsafe import Markup, escape

from helpers.plots.figures import DescribedFigure

# Sliders die with their kernel, so a still picture is saved beside them. The live picture carries
# the style that hides the still. The still carries one that hides JupyterLab's "model not found".
HIDE_STILL = Markup("<style>#still-{} {{display: none}}</style>")
STILL = Markup(
    "<style>.jp-OutputArea:has(#still-{0}) .jp-OutputArea-output.jupyter-widgets {{display: none}}"
    '</style><div id="still-{0}">{1}<p>To bring back its sliders, run all cells to here.</p></div>'
)


@dataclass(frozen=True)
class Slider:
    """A slider's range. It moves in whole numbers if `step` is an int."""

    label: str
    low: float
    high: float
    step: float
    start: float

    def widget(self) -> Any:
        kind = ipywidgets.IntSlider if isinstance(self.step, int) else ipywidgets.FloatSlider
        return kind(
            value=self.start,
            min=self.low,
            max=self.high,
            step=self.step,
            description=self.label,
            continuous_update=False,
            style={"description_width": "9em"},
            layout={"width": "32em", "max_width": "95%"},
        )


@dataclass(frozen=True)
class SliderFigure:
    """A box of sliders and their picture, with a still for when no kernel is running."""

    live: Any
    still: DescribedFigure

    def _ipython_display_(self) -> None:
        note = "Sliders, which work in a running notebook. A still picture follows."
        view = {"version_major": 2, "version_minor": 0, "model_id": self.live.model_id}
        display({"text/plain": note, "application/vnd.jupyter.widget-view+json": view}, raw=True)
        still = self.still.bundle()
        html = STILL.format(self.live.model_id, Markup(still["text/html"]))
        display(still | {"text/html": str(html)}, raw=True)


def with_sliders(draw: Callable[..., DescribedFigure], **sliders: Slider) -> SliderFigure:
    """Show `draw(name=value, ...)` under one slider for each name, and redraw when one moves."""
    controls = {name: slider.widget() for name, slider in sliders.items()}
    picture = ipywidgets.HTML()
    box = ipywidgets.VBox([*controls.values(), picture])

    def current() -> DescribedFigure:
        return draw(**{name: control.value for name, control in controls.items()})

    def show(html: str) -> None:
        picture.value = html + str(HIDE_STILL.format(box.model_id))

    def redraw(_change: object) -> None:
        try:
            show(current().bundle()["text/html"])
        except Exception as error:  # a widget's errors would go to a log that nobody reads
            show(str(escape(f"These settings cannot be drawn: {error!r}")))

    first = current()
    show(first.bundle()["text/html"])
    for control in controls.values():
        control.observe(redraw, "value")
    return SliderFigure(box, first)
