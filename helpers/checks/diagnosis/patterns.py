"""What the wrong results of all the examples have in common."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from helpers.checks.attempt import Attempt, attempt
from helpers.checks.exercise import Example
from helpers.checks.values import leaves, listing, plain, same, shape, show
from helpers.checks.verdict import Failure

SECONDS = 0.05


def pattern(
    tried: list[tuple[Example, Attempt]], answers: Mapping[str, Any], failure: Failure
) -> str:
    """One number can be off by anything, so a pattern has to hold on every example."""
    direct = [(example, one) for example, one in tried if _is_the_result(one)]
    if _right_row_by_row(failure, answers):
        return (
            "Each row is right when it is passed in alone, but not together with the others. "
            "Something is carried over from one row to the next, or computed across the rows."
        )
    if len(direct) < 2 or all(same(example.expected, one.value) for example, one in direct):
        return ""
    if all(any(same(plain(arg), one.value) for arg in one.calls[0].args) for _, one in direct):
        return "Your function gives back its input unchanged. Is the new value what you return?"
    if all(same(direct[0][1].value, one.value) for _, one in direct):
        return "Your function returns this same result on every example."
    if any(shape(example.expected) != shape(one.value) for example, one in direct):
        return ""
    expected = list(leaves([example.expected for example, _ in direct]))
    actual = list(leaves([one.value for _, one in direct]))
    numbers = all(isinstance(n, int | float) and not abs(n) > 1e100 for n in expected + actual)
    if not numbers or len(expected) != len(actual) or same(expected, actual):
        return ""
    return _between_numbers(np.array(expected, float), np.array(actual, float))


def _between_numbers(expected: np.ndarray, actual: np.ndarray) -> str:
    if np.isnan(actual).any():
        return "nan means 'not a number'. It often comes from 0 / 0, or from the mean of nothing."
    if len(set(expected)) < 2:
        return ""
    if set(expected) <= {-1, 0, 1} and set(actual) != set(expected) and len(expected) > 5:
        return _among_labels(set(expected.tolist()), set(actual.tolist()))
    largest = np.argmax(abs(expected))
    factor, offset = actual[largest] / expected[largest], actual[0] - expected[0]
    slope, shift = np.polyfit(expected, actual, 1) if len(set(expected)) > 2 else (1, 0)
    relations = [
        (-expected, "has the wrong sign"),
        (1 - expected, "is 1 minus the expected one: you have its opposite"),
        (expected + offset, f"is too {'large' if offset > 0 else 'small'} by {abs(offset):.6g}"),
        (np.trunc(expected), "has lost its fraction, as with `//`, `int` or an array of integers"),
        (expected * 0, "is 0"),
        (expected * factor, f"is {show(float(factor))} times the expected one"),
        ((expected + 1) / 2, "is on a scale from 0 to 1, where the expected runs from -1 to 1"),
        (slope * expected + shift, f"is {slope:.4g} times the expected one, plus {shift:.4g}"),
        *((expected.round(n), f"is rounded to {n} decimals. Do not round") for n in range(6)),
    ]
    fits = (words for values, words in relations if same(values.tolist(), actual.tolist()))
    near = "Your values are close, but not exact. Is something rounded, or typed with few digits?"
    otherwise = near if np.allclose(expected, actual, rtol=0.003, atol=0.001) else ""
    return next((f"On all the examples, each of your values {words}." for words in fits), otherwise)


def _among_labels(expected: set[float], actual: set[float]) -> str:
    labels = listing([f"{label:g}" for label in sorted(expected)])
    if others := [f"{one:g}" for one in sorted(actual - expected, key=abs)[:3]]:
        return f"Only {labels} should occur, but over all examples you also give {listing(others)}."
    return (
        f"Your function never gives {min(expected - actual):g}, on any example. It needs {labels}."
    )


def _right_row_by_row(failure: Failure, answers: Mapping[str, Any]) -> bool:
    expected = failure.example.expected
    if not _is_the_result(failure.tried) or not isinstance(expected, list) or len(expected) < 2:
        return False
    call = failure.tried.calls[0]
    by_row = [isinstance(arg, np.ndarray) and len(arg) == len(expected) for arg in call.args]

    def alone(row: int) -> Any:
        args = [a[row : row + 1] if cut else a for a, cut in zip(call.args, by_row, strict=True)]
        return attempt("f(*args)", {"f": answers[call.name], "args": args}, SECONDS).value

    return any(by_row) and all(same([one], alone(row)) for row, one in enumerate(expected))


def _is_the_result(tried: Attempt) -> bool:
    """Whether the example's value is simply what one call returned."""
    return not tried.error and len(tried.calls) == 1 and plain(tried.calls[0].result) == tried.value
