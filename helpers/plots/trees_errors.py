"""Training and test errors over many rounds.

Errors come as arrays of shape (rounds, 2): a row for each round, holding E_in and then E_test.
"""

from collections.abc import Sequence

import numpy as np
from matplotlib.axes import Axes
from numpy.typing import ArrayLike

from helpers.plots.figures import DescribedFigure, axes_for
from helpers.plots.style import ACCENT, GREY, INK

E_IN, E_TEST = r"$E_\mathrm{in}$", r"$E_\mathrm{test}$"


def plot_rounds(simple: ArrayLike, complex_: ArrayLike, ax: Axes | None = None) -> DescribedFigure:
    """One dot a round: the complex tree's test error against the simple tree's."""
    across, up = np.asarray(simple)[:, 1], np.asarray(complex_)[:, 1]
    wins, losses = np.sum(across < up), np.sum(across > up)
    description = (
        f"The two trees' test errors in {len(up)} rounds, one dot a round. The simple tree has "
        f"the lower error in {wins} rounds, above the diagonal, and the complex tree in {losses}."
    )
    figure, ax = axes_for(ax, description, size=(5.0, 4.8))
    top = max(across.max(), up.max()) + 0.05
    ax.plot([0, top], [0, top], color=GREY, linewidth=1)
    ax.scatter(across, up, s=36, color=ACCENT, alpha=0.45, linewidths=0)
    ax.text(0.03, 0.97, f"simple tree wins: {wins}", transform=ax.transAxes, va="top")
    ax.text(0.97, 0.03, f"complex tree wins: {losses}", transform=ax.transAxes, ha="right")
    ax.set(xlim=(0, top), ylim=(0, top), aspect="equal")
    ax.set(xlabel=f"{E_TEST} of the simple tree", ylabel=f"{E_TEST} of the complex tree")
    return figure


def plot_error_against_depth(
    depths: Sequence[int], errors: ArrayLike, noise: float, ax: Axes | None = None
) -> DescribedFigure:
    """Mean errors at each depth limit. `errors` has shape (len(depths), rounds, 2)."""
    e_in, e_test = np.asarray(errors).mean(axis=1).T
    description = (
        f"Mean error against the depth limit, from {depths[0]} to {depths[-1]}. The training error "
        f"goes from {e_in[0]:.2f} to {e_in[-1]:.2f}. The test error starts at {e_test[0]:.2f}, is "
        f"lowest at depth {depths[e_test.argmin()]} ({e_test.min():.2f}) and ends at "
        f"{e_test[-1]:.2f}. A dotted line marks the noise level, {noise:g}."
    )
    figure, ax = axes_for(ax, description, size=(7.2, 4.0))
    ax.plot(depths, e_test, "s-", color=ACCENT, label=f"{E_TEST}, test error")
    ax.plot(depths, e_in, "D--", color=INK, markersize=5, label=f"{E_IN}, training error")
    ax.fill_between(depths, e_in, e_test, color=GREY, alpha=0.15, linewidth=0, label="gap")
    ax.axhline(noise, color=INK, linestyle=":", linewidth=1, label=f"noise level η = {noise:g}")
    ax.set(xlabel="depth limit", ylabel="mean error rate", xticks=depths, ylim=(-0.01, None))
    ax.legend(loc="upper left", bbox_to_anchor=(1, 1), frameon=False)
    return figure
