"""A perceptron's errors, against the size of its training set and against time spent training."""

from collections.abc import Sequence
from itertools import cycle

import numpy as np
from matplotlib.ticker import PercentFormatter
from numpy.typing import ArrayLike

from helpers.plots.figures import DescribedFigure
from helpers.plots.images import sourced_figure
from helpers.plots.style import ACCENT, GREY, INK


def plot_learning_curve(
    sizes: Sequence[int], errors: ArrayLike, source: str = ""
) -> DescribedFigure:
    """`errors` has shape (rounds, len(sizes)): one test error for each round and training size."""
    table = np.asarray(errors, dtype=float)
    means = table.mean(axis=0)
    listed = ", ".join(f"{mean:.1%} at N = {n}" for n, mean in zip(sizes, means, strict=True))
    figure = sourced_figure(
        f"Test error against training size, with a dot for each of {len(table)} rounds. "
        f"The mean is {listed}.",
        source,
        (6.4, 4.2),
    )
    ax = figure.add_subplot()
    sideways = np.linspace(-1.5, 1.5, len(table))[:, None]  # so that equal errors stay visible
    ax.scatter(sideways + sizes, table, s=8, color=GREY, alpha=0.5, lw=0, label="one round")
    ax.plot(sizes, means, "s-", color=ACCENT, linewidth=2, label="mean")
    ax.set(xlabel="training size $N$", ylabel=r"test error $E_\mathrm{test}$", xticks=sizes)
    ax.yaxis.set_major_formatter(PercentFormatter(1, decimals=0))
    ax.legend()
    return figure


def plot_training_errors(curves: dict[str, Sequence[float]], source: str = "") -> DescribedFigure:
    """One curve for each `name: errors`, where `errors[k]` is the training error with cap k."""
    listed = " ".join(
        f"For {name} it starts at {errors[0]:.0%}, is {min(errors):.0%} at best "
        f"and ends at {errors[-1]:.0%}."
        for name, errors in curves.items()
    )
    figure = sourced_figure(
        f"Training error against the number of updates allowed. {listed}", source, (7.0, 3.8)
    )
    ax = figure.add_subplot()
    looks = cycle([(".-", INK, 0.8), ("-", ACCENT, 2.5)])
    for (name, errors), (pattern, colour, width) in zip(curves.items(), looks, strict=False):
        ax.plot(errors, pattern, color=colour, linewidth=width, label=name)
    ax.set(xlabel="updates allowed", ylabel=r"training error $E_\mathrm{in}$")
    ax.set_ylim(bottom=0)
    ax.yaxis.set_major_formatter(PercentFormatter(1, decimals=0))
    ax.legend(loc="lower right", ncols=2)
    return figure
