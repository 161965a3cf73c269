"""How the two classes look in every figure: they differ by shape as well as by colour."""

from dataclasses import dataclass

import numpy as np
from matplotlib.axes import Axes
from matplotlib.colors import ListedColormap
from numpy.typing import ArrayLike


@dataclass(frozen=True)
class ClassStyle:
    colour: str
    tint: str  # for the region in which the class is predicted
    marker: str  # matplotlib's name for the shape
    symbol: str  # plotly's name for it


# Okabe and Ito's palette, which colour-blind readers can tell apart.
NEGATIVE = ClassStyle(colour="#0072B2", tint="#CFE4F1", marker="o", symbol="circle")
POSITIVE = ClassStyle(colour="#D55E00", tint="#FBE0C8", marker="^", symbol="triangle-up")
ACCENT = "#009E73"
INK = "#222222"
GREY = "#8C8C8C"


def draw_classes(
    ax: Axes, points: ArrayLike, labels: ArrayLike, names: tuple[str, str], size: float = 60
) -> None:
    """Scatter `points` (n, 2). Label 1 is `names[1]`; label 0 or -1 is `names[0]`."""
    xy, positive = np.asarray(points), np.asarray(labels) > 0
    for style, name, chosen in ((NEGATIVE, names[0], ~positive), (POSITIVE, names[1], positive)):
        ax.scatter(
            xy[chosen, 0],
            xy[chosen, 1],
            s=size,
            color=style.colour,
            marker=style.marker,
            edgecolors="white",
            linewidths=0.6,
            label=name,
            zorder=3,
        )


def mesh(
    x_range: tuple[float, float], y_range: tuple[float, float], steps: int = 200
) -> np.ndarray:
    """Points that cover a rectangle, shape (steps * steps, 2), with x changing fastest."""
    xs, ys = np.meshgrid(np.linspace(*x_range, steps), np.linspace(*y_range, steps))
    return np.column_stack([xs.ravel(), ys.ravel()])


def draw_regions(ax: Axes, points: np.ndarray, signs: ArrayLike) -> None:
    """Tint the plane by `signs` (-1, +1, or 0 for white), given at the `points` of a `mesh`."""
    steps = round(len(points) ** 0.5)
    (left, bottom), (right, top) = points[0], points[-1]
    ax.imshow(
        np.reshape(signs, (steps, steps)),
        extent=(left, right, bottom, top),
        origin="lower",
        aspect="auto",
        cmap=ListedColormap([NEGATIVE.tint, "white", POSITIVE.tint]),
        vmin=-1,
        vmax=1,
        interpolation="nearest",
        zorder=0,
    )
