"""Compare what an answer returned with what was expected, and put the difference in words."""

import math
from collections.abc import Mapping
from typing import Any

import numpy as np

OTHER = "<other>"  # the key that marks a value with no plain form


def plain(value: Any) -> Any:
    """`value` as nested lists, dictionaries, numbers and text, so that containers compare alike."""
    if value is None or type(value) in (bool, int, float, str):
        return value
    if isinstance(value, list | tuple | range):
        return [plain(item) for item in value]
    if isinstance(value, Mapping):
        return {str(plain(key)): plain(item) for key, item in value.items()}
    if isinstance(value, np.ndarray | np.generic) and value.dtype.kind in "biufUO":
        return plain(value.tolist())
    if type(value).__name__ == "Tensor" and hasattr(value, "tolist"):
        return value.tolist()
    return {OTHER: type(value).__name__}


def same(expected: Any, actual: Any) -> bool:
    """Whole numbers must be equal; others must agree to about five digits, which float32 does."""
    if isinstance(expected, list) and isinstance(actual, list):
        return len(expected) == len(actual) and all(map(same, expected, actual))
    if isinstance(expected, dict) and isinstance(actual, dict):
        return expected.keys() == actual.keys() and all(
            same(expected[key], actual[key]) for key in expected
        )
    if isinstance(expected, float) and isinstance(actual, int | float):
        if isinstance(actual, int) and actual.bit_length() > 1000:
            return False
        both_nan = math.isnan(expected) and math.isnan(actual)
        return both_nan or math.isclose(expected, actual, rel_tol=2e-5, abs_tol=2e-6)
    if isinstance(expected, int) and isinstance(actual, float):
        return abs(expected) < 2**53 and math.isclose(expected, actual, rel_tol=0, abs_tol=2e-6)
    return bool(expected == actual)


def kind(value: Any) -> str:
    if isinstance(value, dict):
        return f"a {value[OTHER]} object" if OTHER in value else "a dictionary"
    if isinstance(value, list):
        return "a list or array"
    if isinstance(value, str):
        return "text"
    return "None" if value is None else "a single number"


def shape(value: Any) -> tuple[int, ...]:
    """The shape that NumPy would give, as far down as the rows are alike."""
    if not isinstance(value, list):
        return ()
    inner = {shape(item) for item in value}
    return (len(value), *(inner.pop() if len(inner) == 1 else ()))


def show(value: Any, limit: int = 240) -> str:
    """A plain value as short text."""
    if isinstance(value, float):
        return f"{value:.6g}"
    if isinstance(value, int) and value.bit_length() > 1000:
        return "a number of over 300 digits"
    if isinstance(value, list):
        text = "[" + ", ".join(show(item) for item in value[:limit]) + "]"
    elif isinstance(value, dict) and OTHER in value:
        text = kind(value)
    elif isinstance(value, dict):
        text = "{" + ", ".join(f"{key!r}: {show(item)}" for key, item in value.items()) + "}"
    else:
        text = repr(value)
    return text if len(text) <= limit else text[:limit] + " ..."


def listing(names: list[str]) -> str:
    return " and ".join(filter(None, [", ".join(names[:-1]), names[-1]]))


def difference(expected: Any, actual: Any) -> str:
    """The first way in which two values that are not the same differ: type, shape, then content."""
    if kind(expected) != kind(actual):
        return f"the result should be {kind(expected)}, but it is {kind(actual)}."
    if isinstance(expected, dict):
        if missing := [key for key in expected if key not in actual]:
            return f"the dictionary lacks {listing(missing)}."
        if extra := [key for key in actual if key not in expected]:
            return f"the dictionary should not hold {listing(extra[:10])}."
        right = [key for key in expected if same(expected[key], actual[key])]
        wrong = [key for key in expected if key not in right]
        if right:
            return f"{_are(right)} right; {_are(wrong)} not."
        return f"{_are(wrong)} not right."
    if shape(expected) != shape(actual):
        if len(shape(expected)) == len(shape(actual)) == 1:
            return f"the result should have length {len(expected)}, but has length {len(actual)}."
        return f"the result should have shape {shape(expected)}, but has shape {shape(actual)}."
    if isinstance(expected, list) and len(expected) > 4:
        index = next(i for i in range(len(expected)) if not same(expected[i], actual[i]))
        return f"the result first differs at position {index}."
    return "the result is not the expected one."


def _are(names: list[str]) -> str:
    return listing(names) + (" is" if len(names) == 1 else " are")
