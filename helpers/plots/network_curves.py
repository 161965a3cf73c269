"""Curves for the three-neuron lesson: the activation, the hinge loss and the loss in training."""

from collections.abc import Callable, Mapping, Sequence
from itertools import cycle

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from numpy.typing import ArrayLike

from helpers.plots.figures import axes_for
from helpers.plots.network_plane import CLASS_NAMES, Parameters
from helpers.plots.style import ACCENT, GREY, INK, NEGATIVE, POSITIVE

History = Sequence[Parameters]
Loss = Callable[[Parameters], float]

LOSS_LABEL = "mean hinge loss"


def plot_activation(
    activation: Callable[[np.ndarray], ArrayLike], ax: Axes | None = None
) -> Figure:
    """The curve of `activation`, which takes an array, from -8 to 8."""
    z = np.linspace(-8, 8, 161)
    heights = np.asarray(activation(z))
    description = (
        f"The activation against z: {heights[0]:.2f} at z = -8, {heights[80]:.2f} at z = 0 "
        f"and {heights[-1]:.2f} at z = 8."
    )
    figure, ax = axes_for(ax, description, size=(5.6, 2.8))
    ax.plot(z, heights, color=ACCENT, linewidth=2.5)
    ax.set(xlabel="z", ylabel="σ(z)", yticks=[0, 0.5, 1])
    ax.grid(alpha=0.3)
    return figure


def plot_hinge(hinge: Callable[[int, np.ndarray], ArrayLike], ax: Axes | None = None) -> Figure:
    """`hinge(label, S)` against S, once for each label."""
    description = (
        "The hinge loss against S. For label +1 it falls in a straight line to zero at S = 1 and "
        "stays there. For label -1 it is the mirror image, zero up to S = -1."
    )
    figure, ax = axes_for(ax, description, size=(5.6, 3.0))
    S = np.linspace(-3, 3, 61)
    ax.plot(S, hinge(-1, S), "--", color=NEGATIVE.colour, linewidth=2.5, label=CLASS_NAMES[0])
    ax.plot(S, hinge(+1, S), "-", color=POSITIVE.colour, linewidth=2.5, label=CLASS_NAMES[1])
    ax.set(xlabel="output S", ylabel="hinge loss L")
    ax.grid(alpha=0.3)
    ax.legend(loc="upper center")
    return figure


def loss_curve(loss: Loss, history: History, samples: int = 201) -> tuple[list[int], list[float]]:
    """Up to `samples` evenly spaced steps, from the first to the last, and the loss at each."""
    steps = np.unique(np.linspace(0, len(history) - 1, samples).round().astype(int)).tolist()
    return steps, [float(loss(history[step])) for step in steps]


def plot_losses(loss: Loss, runs: Mapping[str, History], ax: Axes | None = None) -> Figure:
    """One curve of `loss(params)` for each named run, which lists the parameters at every step."""
    curves = {name: loss_curve(loss, history) for name, history in runs.items()}
    ends = "; ".join(f"{name}, {losses[-1]:.1f}" for name, (_, losses) in curves.items())
    figure, ax = axes_for(ax, f"The loss against the step. Final losses: {ends}.", (7.2, 3.6))
    looks = cycle([(INK, "--", 2.0), (ACCENT, "-", 2.5), (GREY, "-", 0.9), (INK, ":", 2.0)])
    for (name, curve), (colour, dashes, width) in zip(curves.items(), looks, strict=False):
        ax.plot(*curve, color=colour, linestyle=dashes, linewidth=width, label=name)
    ax.set(xlabel="step", ylabel=LOSS_LABEL)
    ax.legend(loc="upper left", bbox_to_anchor=(1, 1), frameon=False)
    return figure
