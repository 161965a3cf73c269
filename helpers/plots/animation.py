"""A plotly animation: how it shows itself, and the controls under it."""

from dataclasses import dataclass
from typing import Any

from IPython.display import display

from helpers.plots.figures import DescribedFigure


@dataclass(frozen=True)
class Animation:
    """A plotly figure, with a still picture for viewers that cannot play it."""

    live: Any
    still: DescribedFigure

    def _ipython_display_(self) -> None:
        # Given both in one output, JupyterLab shows the picture in place of the animation.
        note = {"text/plain": "An animation, which plays in JupyterLab and Colab. Stills follow."}
        display(note | self.live._repr_mimebundle_(), raw=True)
        display(self.still)


def controls(frames: list[Any], milliseconds: int) -> dict[str, Any]:
    """Layout for Play and Pause buttons, and for a slider with one stop for each frame."""

    def control(label: str, target: list[str | None] | None, duration: int = 0) -> dict[str, Any]:
        # Contours change only if the whole plot is redrawn.
        timing = {"frame": {"duration": duration, "redraw": True}, "transition": {"duration": 0}}
        options = timing | {"mode": "immediate", "fromcurrent": True}
        return {"label": label, "method": "animate", "args": [target, options]}

    # To plotly, None means every frame and [None] means stop.
    buttons = [control("Play", None, milliseconds), control("Pause", [None])]
    stops = [control(frame.name, [frame.name]) for frame in frames]
    slider = {"steps": stops, "pad": {"l": 140, "b": 30}, "currentvalue": {"visible": False}}
    below = {"x": 0, "y": -0.2, "yanchor": "top", "xanchor": "left"}
    return {
        "updatemenus": [{"type": "buttons", "direction": "left", "buttons": buttons} | below],
        "sliders": [slider | below],
    }
