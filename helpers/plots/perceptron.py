"""Planes and birds as points, and a perceptron's line between them.

Throughout, `X` (n, 2) holds scaled green and blue sums, `y` (n,) holds +1 for a plane and -1 for a
bird, `predict` is your function predict(X, w, b), and `source` says where the images come from.
"""

from collections.abc import Callable

import numpy as np
from matplotlib.axes import Axes
from numpy.typing import ArrayLike

from helpers.plots.figures import DescribedFigure
from helpers.plots.images import class_name, draw_image, sourced_figure
from helpers.plots.sliders import Slider, SliderFigure, with_sliders
from helpers.plots.style import ACCENT, INK, draw_classes, draw_regions, mesh

Predict = Callable[[np.ndarray, np.ndarray, float], ArrayLike]
Line = tuple[ArrayLike, float]  # the weights w, shape (2,), and the bias b

EDGE = 1.15  # every figure shows the square from -EDGE to EDGE
X_LABEL, Y_LABEL = "x₀: green (scaled)", "x₁: blue (scaled)"


def draw_points(ax: Axes, X: np.ndarray, y: np.ndarray) -> None:
    draw_classes(ax, X, y, ("bird (−1)", "plane (+1)"), size=55 if len(X) <= 100 else 18)
    ax.set(xlim=(-EDGE, EDGE), ylim=(-EDGE, EDGE), xlabel=X_LABEL, ylabel=Y_LABEL, aspect="equal")
    ax.set(xticks=[-1, 0, 1], yticks=[-1, 0, 1])


def draw_rings(ax: Axes, points: np.ndarray, name: str) -> None:
    xs, ys = points.T
    ax.scatter(xs, ys, s=190, facecolors="none", edgecolors=INK, label=name, zorder=4)


def boundary(line: Line) -> np.ndarray:
    """Two far-apart points (2, 2) at which the score is 0, or none (0, 2) if `w` is zero."""
    w, b = np.asarray(line[0], dtype=float), line[1]
    if not w.any():
        return np.empty((0, 2))
    nearest = -b * w / (w @ w)
    along = 4 * EDGE * np.array([-w[1], w[0]]) / np.linalg.norm(w)
    return np.array([nearest - along, nearest + along])


def mistakes_of(predict: Predict, X: np.ndarray, y: np.ndarray, line: Line) -> np.ndarray:
    """True for each row on which `predict` disagrees with `y`, shape (n,)."""
    return np.asarray(predict(X, np.asarray(line[0], dtype=float), line[1])) != y


def draw_perceptron(
    ax: Axes, predict: Predict, X: np.ndarray, y: np.ndarray, line: Line, title: str
) -> None:
    """The points, the two regions, the direction of `w` and, among few points, the mistakes."""
    w, b = np.asarray(line[0], dtype=float), line[1]
    grid = mesh((-EDGE, EDGE), (-EDGE, EDGE), steps=150)
    draw_regions(ax, grid, predict(grid, w, b))
    draw_points(ax, X, y)
    wrong = mistakes_of(predict, X, y, line)
    if len(X) <= 100:
        draw_rings(ax, X[wrong], "mistake")
    if w.any():
        ax.plot(*boundary(line).T, color=INK, linewidth=1.2)
        _draw_arrow(ax, line, X)
    numbers = f"w = ({w[0]:.2f}, {w[1]:.2f}), b = {b:.2f}"
    ax.set_title(f"{title}: {wrong.sum()} of {len(y)} wrong\n{numbers}", fontsize=10)


def _draw_arrow(ax: Axes, line: Line, X: np.ndarray) -> None:
    """Stand the direction of `w` on the line, wholly in view and as far as can be from `X`."""
    arrow = 0.3 * np.asarray(line[0]) / np.linalg.norm(line[0])
    start, end = boundary(line)
    feet = np.linspace(start, end, 200)
    feet = feet[(np.maximum(abs(feet), abs(feet + 1.65 * arrow)) < 0.92 * EDGE).all(axis=1)]
    if len(feet):  # otherwise the line is out of sight, or only cuts a corner
        foot = feet[np.linalg.norm(feet[:, None] + arrow - X, axis=2).min(axis=1).argmax()]
        ax.arrow(*foot, *arrow, width=0.012, head_width=0.06, color=ACCENT, zorder=5)
        ax.annotate("w", foot + 1.65 * arrow, ha="center", va="center", zorder=5)


def side_by_side(description: str, source: str, panels: int) -> tuple[DescribedFigure, list[Axes]]:
    """A figure with a row of square panels, and room on the right for `add_legend`."""
    side = {1: 4.3, 2: 3.6}.get(panels, 2.6)
    figure = sourced_figure(description, source, (side * panels + 1.5, side + 0.5))
    return figure, list(figure.subplots(1, panels, squeeze=False)[0])


def add_legend(ax: Axes) -> None:
    ax.legend(loc="upper left", bbox_to_anchor=(1.0, 1.0), frameon=False, labelspacing=0.9)


def plot_features(
    samples: dict[str, tuple[np.ndarray, np.ndarray]], source: str = ""
) -> DescribedFigure:
    """One scatter plot for each `title: (X, y)`."""
    figure, axes = side_by_side(
        f"Blue against green, one point for each image: {'; '.join(samples)}. "
        "The points follow the diagonal, with planes mostly above birds.",
        source,
        len(samples),
    )
    for ax, (title, (X, y)) in zip(axes, samples.items(), strict=True):
        draw_points(ax, X, y)
        ax.set_title(f"{title} ({len(y):,} images)", fontsize=10)
    add_legend(axes[-1])
    return figure


def plot_perceptrons(
    predict: Predict, X: np.ndarray, y: np.ndarray, lines: dict[str, Line], source: str = ""
) -> DescribedFigure:
    """One panel for each `title: (w, b)`, all on the same points."""
    counts = [f"{name}: {mistakes_of(predict, X, y, lines[name]).sum()} wrong" for name in lines]
    figure, axes = side_by_side(
        f"{len(y)} planes and birds as points, over the regions in which a perceptron predicts "
        f"each class. {'. '.join(counts)}.",
        source,
        len(lines),
    )
    for ax, (title, line) in zip(axes, lines.items(), strict=True):
        draw_perceptron(ax, predict, X, y, line, title)
    add_legend(axes[-1])
    return figure


def perceptron_sliders(
    predict: Predict, X: np.ndarray, y: np.ndarray, source: str = ""
) -> SliderFigure:
    """A perceptron whose two weights and bias you set by hand."""

    def draw(w0: float, w1: float, b: float) -> DescribedFigure:
        return plot_perceptrons(predict, X, y, {"By hand": ([w0, w1], b)}, source)

    return with_sliders(
        draw,
        w0=Slider("w₀ (green)", -2.0, 2.0, 0.05, 1.0),
        w1=Slider("w₁ (blue)", -2.0, 2.0, 0.05, 0.0),
        b=Slider("b (bias)", -1.0, 1.0, 0.02, 0.0),
    )


def image_behind_point(
    X: np.ndarray, y: np.ndarray, pixels: np.ndarray, source: str = ""
) -> SliderFigure:
    """A slider picks a row of `X`, and shows the same row of `pixels` (n, height, width, 3)."""

    def draw(row: int) -> DescribedFigure:
        title = f"row {row}: a {class_name(y[row])} at ({X[row, 0]:.2f}, {X[row, 1]:.2f})"
        figure, (left, right) = side_by_side(
            f"The points with one of them ringed, beside its image. It is {title}.", source, 2
        )
        draw_points(left, X, y)
        draw_rings(left, X[[row]], f"row {row}")
        add_legend(left)
        draw_image(right, pixels[row], title)
        return figure

    return with_sliders(draw, row=Slider("row", 0, len(X) - 1, 1, 0))
