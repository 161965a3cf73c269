"""A perceptron as it learns: one step, and then all of them as an animation."""

from typing import Any

import numpy as np
import plotly.graph_objects as go

from helpers.plots.animation import Animation, controls
from helpers.plots.figures import DescribedFigure, new_figure
from helpers.plots.perceptron import (
    EDGE,
    X_LABEL,
    Y_LABEL,
    Line,
    Predict,
    boundary,
    mistakes_of,
    plot_perceptrons,
)
from helpers.plots.perceptron_history import is_one_run
from helpers.plots.style import ACCENT, GREY, INK, NEGATIVE, POSITIVE

MOST_FRAMES = 60
APART = "Each line is from a separate run of your fit."


def plot_step_choices() -> DescribedFigure:
    """A plane's features x, weights w that get it wrong, and three equally long steps for w."""
    figure = new_figure(
        "Arrows from the origin to x = (0.8, 0.6) and to w = (−1, 0.5). Three steps of length 0.5 "
        "leave the tip of w: A = (0, 0.5), B = (0.4, 0.3) and C = (0.3, −0.4).",
        (5.6, 3.9),
    )
    ax = figure.add_subplot()
    origin, x, w = np.zeros(2), np.array([0.8, 0.6]), np.array([-1.0, 0.5])
    arrows = [("x", origin, x, POSITIVE.colour), ("w", origin, w, ACCENT)]
    for name, step in {"A": (0.0, 0.5), "B": (0.4, 0.3), "C": (0.3, -0.4)}.items():
        arrows.append((name, w, np.array(step), INK))
    for name, start, arrow, colour in arrows:
        ax.arrow(
            *start, *arrow, width=0.01, head_width=0.05, color=colour, length_includes_head=True
        )
        beyond = start + arrow + 0.09 * arrow / np.linalg.norm(arrow)
        ax.annotate(name, beyond, ha="center", va="center", fontsize=12)
    angles = np.linspace(0, 2 * np.pi, 100)
    ax.plot(w[0] + 0.5 * np.cos(angles), w[1] + 0.5 * np.sin(angles), ":", color=GREY)
    ax.set(xlim=(-1.6, 1.1), ylim=(-0.2, 1.25), aspect="equal", axisbelow=True)
    ax.set(xlabel="first component (green)", ylabel="second component (blue)")
    ax.grid(color="#E5E5E5")
    return figure


def animate_training(
    predict: Predict, X: np.ndarray, y: np.ndarray, history: list[Line], source: str = ""
) -> Animation:
    """Play `history`, whose item k is (w, b) after k updates, up to the first perfect line."""
    wrong = [mistakes_of(predict, X, y, line) for line in history]
    last = next((k for k, rows in enumerate(wrong) if not rows.any()), len(history) - 1)
    shown = np.unique(np.linspace(0, last, MOST_FRAMES).round().astype(int))
    frames = [_frame(k, history[k], X[wrong[k]]) for k in shown]
    points = [
        go.Scatter(
            x=X[chosen, 0],
            y=X[chosen, 1],
            name=name,
            mode="markers",
            marker={"color": style.colour, "symbol": style.symbol, "size": 10},
            text=[f"row {row}" for row in np.flatnonzero(chosen)],
        )
        for style, name, chosen in ((NEGATIVE, "bird (−1)", y < 0), (POSITIVE, "plane (+1)", y > 0))
    ]
    live = go.Figure([*frames[0].data, *points], _layout(frames) | controls(frames, 600), frames)
    if not is_one_run(history[: last + 1], X, y):
        live.add_annotation(text=APART, xref="paper", yref="paper", x=0, y=1, bgcolor="white")
        live.update_annotations(showarrow=False)
        source = f"{APART} {source}"
    stills = {f"Update {k}": history[k] for k in (min(1, last), (last + 1) // 2, last)}
    return Animation(live, plot_perceptrons(predict, X, y, stills, source))


def _plane_side(line: Line) -> np.ndarray:
    """The corners (4, 2) of a rectangle that covers the side of the line to which `w` points."""
    w, b = np.asarray(line[0], dtype=float), line[1]
    if not w.any():  # no line: the bias decides everywhere
        return EDGE * np.array([[-1, -1], [1, -1], [1, 1], [-1, 1]]) * (b > 0)
    ends, length = boundary(line), np.linalg.norm(w)
    reach = (4 * EDGE + abs(b) / length) * w / length
    return np.vstack([ends, ends[::-1] + reach])


def _frame(updates: int, line: Line, mistakes: np.ndarray) -> Any:
    corners = _plane_side(line)
    region = go.Scatter(
        x=corners[:, 0],
        y=corners[:, 1],
        name="predicted plane",
        mode="lines",
        line={"color": INK, "width": 1.2},
        fill="toself",
        fillcolor=POSITIVE.tint,
        hoverinfo="skip",
    )
    rings = go.Scatter(
        x=mistakes[:, 0],
        y=mistakes[:, 1],
        name="mistake",
        mode="markers",
        marker={"symbol": "circle-open", "size": 19, "color": INK},
        hoverinfo="skip",
    )
    title = {"text": f"Update {updates}: {len(mistakes)} wrong", "x": 0.15, "xanchor": "left"}
    return go.Frame(data=[region, rings], name=str(updates), layout={"title": title})


def _layout(frames: list[Any]) -> dict[str, Any]:
    axis = {"range": [-EDGE, EDGE], "showgrid": False, "zeroline": False, "constrain": "domain"}
    return {
        "template": "none",
        "width": 640,
        "height": 580,
        "title": frames[0].layout.title,
        "paper_bgcolor": "white",
        "plot_bgcolor": NEGATIVE.tint,
        "margin": {"t": 50, "l": 70},
        "xaxis": axis | {"title": {"text": X_LABEL}},
        "yaxis": axis | {"title": {"text": Y_LABEL}, "scaleanchor": "x"},
    }
