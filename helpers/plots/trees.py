"""Iris flowers on their grid, and the regions into which decision trees divide it."""

from collections.abc import Sequence

import numpy as np
from matplotlib.axes import Axes
from numpy.typing import ArrayLike
from sklearn.tree import DecisionTreeClassifier

from helpers.plots.figures import DescribedFigure, axes_for, new_figure
from helpers.plots.style import GREY, INK, draw_classes, draw_regions, mesh

SPECIES = ("setosa (0)", "versicolor (1)")


def plot_flowers(
    points: ArrayLike,
    labels: ArrayLike,
    ticks: int,
    flipped: ArrayLike = (),
    ax: Axes | None = None,
) -> DescribedFigure:
    """`points` (n, 2), in tick numbers, with their 0/1 `labels` (n,), over the whole grid.

    A point is ringed if it is also a row of `flipped` (m, 2).
    """
    ringed = _shared_rows(points, flipped)
    counts = np.bincount(np.asarray(labels, dtype=int), minlength=2)
    description = (
        f"Sepal width against sepal length on a {ticks} by {ticks} grid. {counts[0]} grid points "
        f"are labelled setosa (blue circles) and {counts[1]} versicolor (orange triangles)."
        f"{_about_rings(ringed)}"
    )
    figure, ax = axes_for(ax, description, size=(6.6, 5.0))
    grid = mesh((0, ticks - 1), (0, ticks - 1), steps=ticks)
    ax.plot(*grid.T, ".", color=GREY, markersize=1.5, label="grid point")
    _draw_flowers(ax, points, labels, ticks, ringed)
    ax.legend(loc="upper left", bbox_to_anchor=(1, 1), frameon=False)
    return figure


def plot_tree_regions(
    trees: Sequence[DecisionTreeClassifier],
    points: ArrayLike,
    labels: ArrayLike,
    ticks: int,
    flipped: ArrayLike = (),
) -> DescribedFigure:
    """One panel for each fitted tree, tinted by what it predicts at every grid point.

    `points` (n, 2) and `labels` (n,) are drawn on top, as in `plot_flowers`.
    """
    titles = [f"depth limit {tree.max_depth}: {tree.get_n_leaves()} leaves" for tree in trees]
    ringed = _shared_rows(points, flipped)
    description = (
        "The grid of sepal length and width, cut into rectangles that are tinted by the species "
        f"a tree predicts there ({'; '.join(titles)}). The training points are drawn on top."
        f"{_about_rings(ringed)}"
    )
    figure = new_figure(description, size=(0.4 + 4.3 * len(trees), 5.2))
    grid = mesh((0, ticks - 1), (0, ticks - 1), steps=ticks)
    # Each grid point tints the unit square around it, so the picture overhangs by half a tick.
    squares = mesh((-0.5, ticks - 0.5), (-0.5, ticks - 0.5), steps=ticks)
    for panel, (tree, title) in enumerate(zip(trees, titles, strict=True), start=1):
        ax = figure.add_subplot(1, len(trees), panel, title=title)
        draw_regions(ax, squares, 2 * tree.predict(grid) - 1)
        _draw_flowers(ax, points, labels, ticks, ringed)
    entries = figure.axes[0].get_legend_handles_labels()
    figure.legend(*entries, loc="outside lower center", ncols=3, frameon=False)
    return figure


def _shared_rows(points: ArrayLike, others: ArrayLike) -> np.ndarray:
    xy = np.asarray(points)
    same = xy[:, None] == np.reshape(others, (-1, 2))
    return xy[same.all(axis=2).any(axis=1)]


def _about_rings(ringed: np.ndarray) -> str:
    return f" Rings mark the {len(ringed)} whose labels were flipped." if len(ringed) else ""


def _draw_flowers(
    ax: Axes, points: ArrayLike, labels: ArrayLike, ticks: int, ringed: np.ndarray
) -> None:
    draw_classes(ax, points, labels, SPECIES, size=48)
    if len(ringed):
        x, y = ringed.T
        ax.scatter(x, y, s=170, facecolors="none", edgecolors=INK, label="flipped label")
    limits = (-2, ticks + 1)
    ax.set(xlim=limits, ylim=limits, aspect="equal")
    ax.set(xlabel="sepal length (tick number)", ylabel="sepal width (tick number)")
