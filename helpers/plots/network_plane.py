"""Labelled points in the plane, and how a line or the three-neuron network divides them."""

from collections.abc import Callable, Mapping

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.patches import Patch
from numpy.typing import ArrayLike

from helpers.plots.figures import DescribedFigure, axes_for, new_figure
from helpers.plots.sliders import Slider, SliderFigure, with_sliders
from helpers.plots.style import GREY, INK, NEGATIVE, POSITIVE, draw_classes, draw_regions, mesh

Parameters = Mapping[str, float]
Forward = Callable[..., Mapping[str, np.ndarray]]
Predict = Callable[[Parameters, np.ndarray], ArrayLike]

CLASS_NAMES = ("label −1", "label +1")
REGIONS = (("predicts −1", NEGATIVE.tint), ("undecided", "white"), ("predicts +1", POSITIVE.tint))


def bounds(points: np.ndarray) -> tuple[tuple[float, float], tuple[float, float]]:
    """The ranges of X and of Y that show all of `points` (n, 2) with room to spare."""
    low, high = points.min(axis=0) - 0.8, points.max(axis=0) + 0.8
    return (low[0], high[0]), (low[1], high[1])


def plot_points(points: np.ndarray, labels: np.ndarray, ax: Axes | None = None) -> Figure:
    """`points` (n, 2), numbered by row and marked by their `labels` (n,), each +1 or -1."""
    description = (
        f"{len(points)} numbered points in the plane: {np.sum(labels > 0)} triangles with "
        f"label +1 and {np.sum(labels < 0)} circles with label -1."
    )
    figure, ax = axes_for(ax, description, size=(6.4, 4.0))
    _draw_points(ax, points, labels)
    _draw_legend(ax, regions=())
    return figure


def explore_line(points: np.ndarray, labels: np.ndarray) -> SliderFigure:
    """Sliders for A, B and C, over the two sides of the line A X + B Y + C = 0."""
    grid = mesh(*bounds(points))

    def draw(A: float, B: float, C: float) -> DescribedFigure:
        wrong = labels * (points @ [A, B] + C) <= 0
        score = f"{np.sum(~wrong)} of {len(points)} points on the right side"
        figure = new_figure(f"The line with A = {A:g}, B = {B:g}, C = {C:g}: {score}.", (6.4, 4.2))
        ax = figure.add_subplot(title=score)
        draw_regions(ax, grid, np.sign(grid @ [A, B] + C))
        _draw_points(ax, points, labels)
        _draw_rings(ax, points[wrong])
        _draw_legend(ax, regions=(REGIONS[0], REGIONS[2]))
        return figure

    starts = {"A": 1.0, "B": 0.0, "C": -2.5}
    return with_sliders(draw, **{name: Slider(name, -3, 3, 0.1, at) for name, at in starts.items()})


def plot_regions(
    predict: Predict,
    params: Parameters,
    points: np.ndarray,
    labels: np.ndarray,
    ax: Axes | None = None,
) -> Figure:
    """The plane tinted by `predict(params, points)`, with a ring round each point not right."""
    wrong = np.asarray(predict(params, points)) != labels
    score = f"{np.sum(~wrong)} of {len(points)} points right"
    description = f"The regions where the network predicts +1, -1 or neither, with {score}."
    figure, ax = axes_for(ax, description, size=(6.4, 4.2))
    grid = mesh(*bounds(points))
    draw_regions(ax, grid, predict(params, grid))
    _draw_points(ax, points, labels)
    _draw_rings(ax, points[wrong])
    _draw_legend(ax, REGIONS)
    ax.set_title(score)
    return figure


def plot_hidden_layer(
    forward: Forward, params: Parameters, points: np.ndarray, labels: np.ndarray
) -> Figure:
    """N1 and N2 over the plane, and the points drawn again with (N1, N2) as coordinates."""
    figure = new_figure(
        "Three panels. The first two shade the plane by N1 and by N2, each a soft step across a "
        "line. The third places each point at its N1 and N2, with the line on which S is 0.",
        size=(10.0, 3.5),
    )
    first, second, third = figure.subplots(1, 3, width_ratios=[1.15, 1.15, 1])
    steps = 100
    (left, right), (bottom, top) = ranges = bounds(points)
    over_plane = forward(params, *mesh(*ranges, steps).T)
    for ax, name in ((first, "N1"), (second, "N2")):
        shades = np.reshape(over_plane[name], (steps, steps))
        # The scale runs past 1 so that the points stay visible on the darkest grey.
        extent = (left, right, bottom, top)
        ax.imshow(shades, extent=extent, origin="lower", cmap="Greys", vmin=0, vmax=2.2)
        _draw_points(ax, points, labels)
        ax.set_title(f"{name}: white is 0, grey is 1")

    at_points = forward(params, *points.T)
    square = mesh((-0.1, 1.1), (-0.1, 1.1))
    draw_regions(third, square, np.sign(square @ [params["A3"], params["B3"]] + params["C3"]))
    draw_classes(third, np.column_stack([at_points["N1"], at_points["N2"]]), labels, CLASS_NAMES)
    third.set(xlabel="N1", ylabel="N2", title="What neuron s sees", aspect="equal")
    figure.legend(*third.get_legend_handles_labels(), loc="outside lower center", ncols=2)
    return figure


def _draw_points(ax: Axes, points: np.ndarray, labels: np.ndarray) -> None:
    draw_classes(ax, points, labels, CLASS_NAMES, size=70)
    for row, (x, y) in enumerate(points):
        ax.annotate(str(row), (x, y), xytext=(7, 7), textcoords="offset points", color=INK)
    x_range, y_range = bounds(points)
    ax.set(xlabel="X", ylabel="Y", xlim=x_range, ylim=y_range, aspect="equal")


def _draw_rings(ax: Axes, points: np.ndarray) -> None:
    if len(points):
        xs, ys = points.T
        ax.scatter(xs, ys, s=230, facecolors="none", edgecolors=INK, label="not right")


def _draw_legend(ax: Axes, regions: tuple[tuple[str, str], ...]) -> None:
    markers, _ = ax.get_legend_handles_labels()
    tints = [Patch(facecolor=tint, edgecolor=GREY, label=name) for name, tint in regions]
    ax.legend(
        handles=[*markers, *tints],
        loc="upper left",
        bbox_to_anchor=(1, 1),
        frameon=False,
        labelspacing=0.9,
    )
