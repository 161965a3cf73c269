"""Sliders that redraw a figure."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import ipywidgets
from markupsafe import escape

from helpers.plots.figures import DescribedFigure, Interactive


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


def with_sliders(draw: Callable[..., DescribedFigure], **sliders: Slider) -> Interactive:
    """Show `draw(name=value, ...)` under one slider for each name, and redraw when one moves."""
    controls = {name: slider.widget() for name, slider in sliders.items()}

    def current() -> DescribedFigure:
        return draw(**{name: control.value for name, control in controls.items()})

    first = current()
    picture = ipywidgets.HTML(first.bundle()["text/html"])

    def redraw(_change: object) -> None:
        try:
            picture.value = current().bundle()["text/html"]
        except Exception as error:  # a widget's errors would go to a log that nobody reads
            picture.value = str(escape(f"These settings cannot be drawn: {error!r}"))

    for control in controls.values():
        control.observe(redraw, "value")
    return Interactive(ipywidgets.VBox([*controls.values(), picture]), first)
