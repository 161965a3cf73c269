"""Pictures of hypotheses that cut an N x N grid in two with a straight line."""

import math
from collections.abc import Callable

import numpy as np
from matplotlib.axes import Axes
from numpy.typing import ArrayLike

from helpers.plots.figures import DescribedFigure, axes_for
from helpers.plots.hypotheses import add_legend, draw_labelling
from helpers.plots.sliders import Slider, SliderFigure, with_sliders
from helpers.plots.style import INK

# Takes (X, angle, threshold, N) and returns a label, 0 or 1, for each row of X.
LineLabels = Callable[[np.ndarray, float, float, int], ArrayLike]


def draw_line(ax: Axes, angle: float, threshold: float, N: int) -> None:
    """Draw the line, with an arrow towards the side that is labelled 1."""
    across = np.array([math.cos(math.radians(angle)), math.sin(math.radians(angle))])
    along = np.array([-across[1], across[0]])
    foot = (N - 1) / 2 + threshold * across
    ends = np.array([foot - N * along, foot + N * along])
    ax.plot(ends[:, 0], ends[:, 1], color=INK, linewidth=1.5, scalex=False, scaley=False)
    tip = foot + 0.13 * N * across
    arrow = {"arrowstyle": "-|>", "color": INK, "shrinkA": 0, "shrinkB": 0}
    ax.annotate("", xy=tuple(tip), xytext=tuple(foot), arrowprops=arrow, zorder=4)


def plot_line(
    line_labels: LineLabels,
    angle: float,
    threshold: float,
    grid: ArrayLike,
    X: ArrayLike,
    y: ArrayLike,
    ax: Axes | None = None,
) -> DescribedFigure:
    """How one line labels `grid` (N * N, 2), and which of the samples `X` (n, 2) it gets wrong."""
    points, samples = np.asarray(grid), np.asarray(X)
    N = math.isqrt(len(points))
    labels = np.asarray(line_labels(points, angle, threshold, N))
    wrong = np.asarray(line_labels(samples, angle, threshold, N)) != np.asarray(y)
    score = f"{np.sum(~wrong)} of {len(samples)} samples right"
    description = (
        f"A line with angle {angle:g} degrees and threshold {threshold:g} on a {N} by {N} grid. "
        f"It gives label 1 to {int(labels.sum())} of the {N * N} points and gets {score}."
    )
    own_figure = ax is None
    figure, ax = axes_for(ax, description, size=(5.8, 4.8))
    draw_labelling(ax, labels, samples, y)
    draw_line(ax, angle, threshold, N)
    if wrong.any():
        x0, x1 = samples[wrong].T
        ax.scatter(x0, x1, s=260, facecolors="none", edgecolors=INK, label="mistake")
    for marks in ax.collections:
        marks.set_clip_on(False)  # on a large grid, a sample's marker overhangs its cell
    ax.set_title(f"Angle {angle:g}°, threshold {threshold:g}: {score}", fontsize=11)
    if own_figure:
        add_legend(figure, ax, columns=3 if wrong.any() else 2)
    return figure


def explore_lines(
    line_labels: LineLabels, grid: ArrayLike, X: ArrayLike, y: ArrayLike
) -> SliderFigure:
    """`plot_line` under a slider for the angle and a slider for the threshold."""
    N = math.isqrt(len(np.asarray(grid)))

    def draw(angle: float, threshold: float) -> DescribedFigure:
        # A slider's zero can be off by a rounding error, which would move the centre point.
        return plot_line(line_labels, angle, round(threshold, 2) or 0.0, grid, X, y)

    return with_sliders(
        draw,
        angle=Slider("angle (degrees)", low=0, high=359, step=1, start=30),
        threshold=Slider("threshold", low=-0.7 * N, high=0.7 * N, step=N / 60, start=N / 5),
    )
