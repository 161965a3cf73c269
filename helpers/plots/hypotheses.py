"""Pictures of an N x N grid, of training samples on it, and of the ways to label it.

A labelling holds one label, 0 or 1, for each grid point. It runs along the bottom row from left
to right, then along the row above, and so on.
"""

import math
from collections.abc import Mapping

import numpy as np
from matplotlib.axes import Axes
from matplotlib.colors import ListedColormap
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.patches import Patch
from matplotlib.ticker import MaxNLocator
from numpy.typing import ArrayLike

from helpers.plots.figures import DescribedFigure, axes_for, new_figure
from helpers.plots.style import GREY, INK, NEGATIVE, POSITIVE, draw_classes

MOST_PANELS = 16
LARGEST_DETAILED_GRID = 10  # beyond this N, a mark in every cell is too small to read
SAMPLE_NAMES = ("sample with label 0", "sample with label 1")


def frame_grid(ax: Axes, N: int) -> None:
    """Make `ax` a square that holds one cell around each grid point."""
    ax.set(xlim=(-0.5, N - 0.5), ylim=(-0.5, N - 0.5), aspect="equal")
    ax.set(xlabel="$x_0$", ylabel="$x_1$")
    for axis in (ax.xaxis, ax.yaxis):
        axis.set_major_locator(MaxNLocator(nbins=5, integer=True, min_n_ticks=1))
    if N <= LARGEST_DETAILED_GRID:
        edges = np.arange(1, N) - 0.5
        ax.hlines(edges, -0.5, N - 0.5, color=GREY, linewidth=0.5)
        ax.vlines(edges, -0.5, N - 0.5, color=GREY, linewidth=0.5)


def draw_labelling(ax: Axes, labels: ArrayLike, X: ArrayLike, y: ArrayLike) -> None:
    """Tint each cell by `labels` (N * N,), under the samples `X` (n, 2) with labels `y` (n,)."""
    N = math.isqrt(np.size(labels))
    table = np.reshape(labels, (N, N)).astype(int)
    tints = ListedColormap([NEGATIVE.tint, POSITIVE.tint])
    ax.imshow(table, origin="lower", cmap=tints, vmin=0, vmax=1, interpolation="nearest")
    frame_grid(ax, N)
    detailed = N <= LARGEST_DETAILED_GRID
    draw_classes(ax, X, y, SAMPLE_NAMES, size=90 if detailed else 45)
    if detailed:
        for (row, column), label in np.ndenumerate(table):
            ax.text(column - 0.43, row + 0.43, str(label), va="top", color=INK, fontsize=9)


def add_legend(figure: Figure, ax: Axes, columns: int) -> None:
    """Under the figure, explain the two tints and whatever else is drawn on `ax`."""
    tints = [
        Patch(facecolor=style.tint, edgecolor=GREY, label=f"hypothesis says {label}")
        for label, style in enumerate((NEGATIVE, POSITIVE))
    ]
    handles = [*tints, *ax.get_legend_handles_labels()[0]]
    figure.legend(handles=handles, loc="outside lower center", ncols=columns, frameon=False)


def plot_grid(points: ArrayLike, ax: Axes | None = None) -> DescribedFigure:
    """Join `points` (N * N, 2) in order, and write each one's index beside it."""
    xy = np.asarray(points)
    N = math.isqrt(len(xy))
    description = (
        f"The {len(xy)} points of a {N} by {N} grid, joined in order of index, "
        f"from {tuple(xy[0].tolist())} to {tuple(xy[-1].tolist())}."
    )
    figure, ax = axes_for(ax, description, size=(3.8, 3.6))
    frame_grid(ax, N)
    ax.add_line(Line2D(xy[:, 0], xy[:, 1], color=GREY, linestyle=":"))
    ax.scatter(xy[:, 0], xy[:, 1], color=INK, s=150 / N, zorder=3)
    if N <= LARGEST_DETAILED_GRID:
        for index, point in enumerate(xy):
            ax.annotate(str(index), point, xytext=(0, 8), textcoords="offset points", ha="center")
    ax.set_title("The index of each grid point")
    return figure


def plot_samples(X: ArrayLike, y: ArrayLike, N: int, ax: Axes | None = None) -> DescribedFigure:
    """The samples `X` (n, 2), with labels `y` (n,), on an otherwise empty N x N grid."""
    samples = ", ".join(
        f"label {label} at {tuple(point)}"
        for point, label in zip(np.asarray(X).tolist(), np.asarray(y).tolist(), strict=True)
    )
    figure, ax = axes_for(ax, f"Training samples on a {N} by {N} grid: {samples}.", (5.8, 3.4))
    frame_grid(ax, N)
    draw_classes(ax, X, y, SAMPLE_NAMES, size=140)
    ax.set_title("The training set")
    ax.legend(loc="center left", bbox_to_anchor=(1, 0.5), frameon=False)
    return figure


def plot_hypotheses(
    labellings: Mapping[int, ArrayLike], X: ArrayLike, y: ArrayLike
) -> DescribedFigure:
    """One panel for each `id: labelling`, under the samples `X` (n, 2) with labels `y` (n,)."""
    shown = list(labellings.items())[:MOST_PANELS]
    if not shown:
        figure = new_figure("There are no hypotheses to draw.", size=(4.0, 0.6))
        figure.suptitle(figure.description)
        return figure

    columns = len(shown) if len(shown) <= 5 else 4
    rows = math.ceil(len(shown) / columns)
    listing = "; ".join(
        f"{name} says {''.join(str(int(label)) for label in np.ravel(labels))}"
        for name, labels in shown
    )
    figure = new_figure(
        f"A small grid for each hypothesis, under the training samples. In grid order: {listing}.",
        size=(8.4, 1.0 + rows * (0.2 + 8.0 / max(columns, 4))),
    )
    figure.set_layout_engine("compressed")  # closes the gaps between square panels
    for position, (name, labels) in enumerate(shown, start=1):
        ax = figure.add_subplot(rows, columns, position)
        draw_labelling(ax, labels, X, y)
        ax.set_title(f"id {name}", fontsize=11)
        ax.label_outer()
    if len(labellings) > len(shown):
        figure.suptitle(f"The first {len(shown)} of {len(labellings)} hypotheses")
    add_legend(figure, figure.axes[0], columns=4)
    return figure
