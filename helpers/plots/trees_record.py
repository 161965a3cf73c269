"""The experiment record: a plain-text table that compares a simple and a complex tree."""

from collections.abc import Mapping

import numpy as np
from numpy.typing import ArrayLike

HEADER = (
    "                 simple tree           complex tree\n"
    "   N     η    E_in E_test    gap    E_in E_test    gap   lower E_test"
)


def print_record(runs: Mapping[tuple[int, float], tuple[ArrayLike, ArrayLike]]) -> None:
    """Print a row of means for each setting.

    `runs` maps (N, η) to the simple and the complex tree's errors on the same rounds. Each has
    shape (rounds, 2), with E_in and then E_test in a row.
    """
    print(HEADER)
    for (n_train, noise), (simple, complex_) in runs.items():
        verdict = winner(simple, complex_)
        print(f"{n_train:4d} {noise:5.2f} {_means(simple)} {_means(complex_)}   {verdict}")


def winner(simple: ArrayLike, complex_: ArrayLike) -> str:
    """The tree with the lower mean test error, unless the luck of the rounds could explain it."""
    lead = np.asarray(complex_)[:, 1] - np.asarray(simple)[:, 1]
    # Luck alone moves a mean by more than two standard errors about one time in twenty.
    if len(lead) < 2 or abs(lead.mean()) <= 2 * lead.std(ddof=1) / np.sqrt(len(lead)):
        return "too close to call"
    return "simple" if lead.mean() > 0 else "complex"


def _means(errors: ArrayLike) -> str:
    e_in, e_test = np.asarray(errors).mean(axis=0)
    return f"{e_in:7.3f}{e_test:7.3f}{e_test - e_in:7.3f}"
