"""The three-neuron network in training: one run animated, or the ends of several side by side."""

from collections.abc import Mapping
from typing import Any

import numpy as np
import plotly.graph_objects as go
from matplotlib.artist import Artist
from matplotlib.figure import Figure

from helpers.plots.animation import Animation, controls
from helpers.plots.figures import DescribedFigure, new_figure
from helpers.plots.network_curves import LOSS_LABEL, History, Loss, loss_curve
from helpers.plots.network_plane import (
    CLASS_NAMES,
    Forward,
    Parameters,
    Predict,
    bounds,
    plot_regions,
)
from helpers.plots.style import ACCENT, GREY, INK, NEGATIVE, POSITIVE, mesh

FRAMES = 41
MESH_STEPS = 45  # enough for smooth outlines, because plotly interpolates between the values


def animate_training(
    forward: Forward,
    predict: Predict,
    loss: Loss,
    history: History,
    points: np.ndarray,
    labels: np.ndarray,
) -> Animation:
    """The decision regions beside the loss curve, with a slider over the steps of `history`.

    `history[k]` holds the parameters after k steps. `points` has shape (n, 2), `labels` (n,).
    """
    grid = mesh(*bounds(points), MESH_STEPS)
    frames = []
    for step, loss_now in zip(*loss_curve(loss, history, FRAMES), strict=True):
        S = np.reshape(forward(history[step], *grid.T)["S"], (MESH_STEPS, MESH_STEPS))
        right = np.sum(np.asarray(predict(history[step], points)) == labels)
        title = f"Step {step}: {right} of {len(points)} right, loss {loss_now:.2f}"
        # Single precision halves the size of the saved notebook's largest output.
        changes = [go.Contour(z=S.astype(np.float32)), go.Scatter(x=[step], y=[loss_now])]
        frames.append(
            go.Frame(name=str(step), data=changes, traces=[0, 1], layout={"title_text": title})
        )

    steps, losses = loss_curve(loss, history)
    on_right = {"xaxis": "x2", "yaxis": "y2", "showlegend": False}
    traces = [
        _regions(grid).update(z=frames[0].data[0].z),
        go.Scatter(x=[0], y=losses[:1], marker={"size": 12, "color": INK}, name="now", **on_right),
        go.Scatter(x=steps, y=losses, mode="lines", line_color=ACCENT, name="loss", **on_right),
        *_classes(points, labels),
    ]
    live = go.Figure(traces, _layout(points) | controls(frames, 200), frames)
    live.update_layout(title_text=frames[0].layout.title.text)
    return Animation(live, _still(predict, loss, history, points, labels))


def plot_restarts(
    predict: Predict, ends: Mapping[str, Parameters], points: np.ndarray, labels: np.ndarray
) -> Figure:
    """The decision regions at the end of each named run, three to a row."""
    rows = -(-len(ends) // 3)
    figure = new_figure("", size=(9.6, 2.9 * rows + 0.4))
    titles = _draw_panels(figure, (rows, 3), predict, ends, points, labels)
    figure.description = f"The decision regions after each run. {titles}."
    return figure


def _draw_panels(
    figure: Figure,
    shape: tuple[int, int],
    predict: Predict,
    panels: Mapping[str, Parameters],
    points: np.ndarray,
    labels: np.ndarray,
) -> str:
    """Draw the regions of each of `panels` above one shared legend, and return their titles."""
    titles = []
    key: dict[object, Artist] = {}
    for place, (name, params) in enumerate(panels.items(), start=1):
        ax = figure.add_subplot(*shape, place)
        plot_regions(predict, params, points, labels, ax)
        titles.append(f"{name}: {ax.get_title()}")
        ax.set_title(titles[-1], fontsize=10)
        if legend := ax.get_legend():
            key |= {mark.get_label(): mark for mark in legend.legend_handles if mark}
            legend.remove()
    figure.legend(handles=list(key.values()), loc="outside lower center", ncols=6, frameon=False)
    return "; ".join(titles)


def _still(
    predict: Predict, loss: Loss, history: History, points: np.ndarray, labels: np.ndarray
) -> DescribedFigure:
    """Two moments of the run and its loss curve, for viewers that cannot animate."""
    figure = new_figure("", size=(9.6, 3.3))
    last = len(history) - 1
    moments = {f"Step {step}": history[step] for step in (last // 5, last)}
    titles = _draw_panels(figure, (1, 3), predict, moments, points, labels)
    steps, losses = loss_curve(loss, history)
    figure.add_subplot(1, 3, 3, xlabel="step", ylabel=LOSS_LABEL).plot(steps, losses, color=ACCENT)
    figure.description = (
        f"The decision regions during training, beside the loss, which goes from {losses[0]:.2f} "
        f"to {losses[-1]:.2f}. {titles}."
    )
    return figure


def _regions(grid: np.ndarray) -> Any:
    """A contour plot of S with three bands: below -1, between -1 and 1, and above 1."""
    return go.Contour(
        x=grid[:MESH_STEPS, 0],
        y=grid[::MESH_STEPS, 1],
        contours={"start": -1, "end": 1, "size": 2},
        colorscale=[[0, NEGATIVE.tint], [0.5, "white"], [1, POSITIVE.tint]],
        line_color=GREY,
        showscale=False,
        hovertemplate="S = %{z:.2f}<extra></extra>",
    )


def _classes(points: np.ndarray, labels: np.ndarray) -> list[Any]:
    members = (np.flatnonzero(labels < 0), np.flatnonzero(labels > 0))
    return [
        go.Scatter(
            x=points[rows, 0],
            y=points[rows, 1],
            text=[str(row) for row in rows],
            mode="markers+text",
            textposition="top right",
            marker={"color": style.colour, "symbol": style.symbol, "size": 12},
            name=name,
        )
        for style, name, rows in zip((NEGATIVE, POSITIVE), CLASS_NAMES, members, strict=True)
    ]


def _layout(points: np.ndarray) -> dict[str, Any]:
    x_range, y_range = bounds(points)
    return {
        "template": "simple_white",
        "height": 500,
        "margin": {"l": 60, "r": 20, "t": 80},
        "legend": {"orientation": "h", "x": 0, "y": 1, "yanchor": "bottom"},
        "xaxis": {"domain": [0, 0.52], "title": "X", "range": x_range},
        "yaxis": {"title": "Y", "range": y_range},
        "xaxis2": {"domain": [0.63, 1], "title": "step", "anchor": "y2"},
        "yaxis2": {"title": LOSS_LABEL, "anchor": "x2", "rangemode": "tozero"},
    }
