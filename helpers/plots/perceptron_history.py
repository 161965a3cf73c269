"""Follow one run of a perceptron's `fit`, which itself returns only its last line."""

import sys
from collections.abc import Callable
from itertools import pairwise
from types import FrameType
from typing import Any

import numpy as np

from helpers.plots.perceptron import Line

Fit = Callable[[np.ndarray, np.ndarray, int], Line]


def lines_visited(fit: Fit, X: np.ndarray, y: np.ndarray, max_updates: int = 99) -> list[Line]:
    """Item k is (w, b) after k updates of one run of `fit(X, y, max_updates)`.

    A `fit` that picks its mistakes at random takes a new path each time, so we watch a single run.
    If its `w` and `b` cannot be seen, item k comes from a run of its own, with a cap of k.
    """
    history: list[Line] = [(np.zeros(X.shape[1]), 0.0)]

    def watch(frame: FrameType, _event: str, _value: Any) -> None:
        if frame.f_globals is getattr(fit, "__globals__", None):
            w, b = frame.f_locals.get("w", []), frame.f_locals.get("b", np.nan)
            if _follows(history[-1], (w, b), X, y):
                history.append((np.array(w, dtype=float), float(b)))

    usual = sys.getprofile()
    sys.setprofile(watch)  # Python now calls `watch` whenever a function starts or ends
    try:
        last = fit(X, y, max_updates)
    finally:
        sys.setprofile(usual)
    if np.allclose(np.append(*history[-1]), np.append(*last), atol=1e-4):
        return history
    return [fit(X, y, cap) for cap in range(max_updates + 1)]


def is_one_run(history: list[Line], X: np.ndarray, y: np.ndarray) -> bool:
    """Whether each line is one update on from the line before it."""
    return all(_follows(before, after, X, y) for before, after in pairwise(history))


def _follows(before: Line, after: tuple[Any, Any], X: np.ndarray, y: np.ndarray) -> bool:
    try:
        change = np.append(*after) - np.append(*before)
        updates = y[:, None] * np.column_stack([X, np.ones(len(X))])
        return bool((abs(updates - change) < 1e-4).all(axis=1).any())
    except (TypeError, ValueError):  # what we saw was no line
        return False
