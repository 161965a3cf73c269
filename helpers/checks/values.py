"""Turn what an answer returned into plain data, and compare it with what was expected."""

import datetime
import math
import sys
from collections.abc import Iterable, Iterator, Mapping, MappingView
from itertools import chain, repeat
from typing import Any

import numpy as np

# A value that JSON has no form for becomes a dictionary with its type's name under one of these.
OTHER = "<other>"  # nothing is known of its contents
TYPE = "<type>"  # the other keys hold its contents


class _Tuple(list[Any]):
    """It is compared and stored as a list, but shown in round brackets."""


class _Key(str):
    """A key such as 3 or (0, 1). It is compared and stored as text, but shown without quotes."""

    def __repr__(self) -> str:
        return self.replace("[", "(").replace("]", ")")


def plain(value: Any) -> Any:
    """`value` as nested lists, dictionaries, numbers and text, so that containers compare alike."""
    if value is None or type(value) in (bool, int, float, str):
        return value
    if isinstance(value, np.ndarray | np.generic):
        return value.tolist() if value.dtype.char in "?bBhHiIlLqQefdU" else _unusual_array(value)
    if isinstance(value, tuple):
        return _Tuple(map(plain, value))
    if isinstance(value, list | range | MappingView):
        return [plain(item) for item in value]  # type: ignore[union-attr]
    if isinstance(value, Mapping):
        return {
            str(key) if isinstance(key, str) else _Key(plain(key)): plain(item)
            for key, item in value.items()
        }
    if _is_a(value, "torch", "Tensor"):
        return plain(value.tolist())
    return _with_its_type(value)


def _unusual_array(array: Any) -> Any:
    if array.dtype.kind == "O" and array.ndim == 0:  # what np.array makes of a dictionary
        return {OTHER: "np.array"}
    return plain((array.astype(float) if array.dtype.kind == "f" else array).tolist())


def _with_its_type(value: Any) -> Any:
    if _is_a(value, "pandas", "DataFrame"):
        return {TYPE: "DataFrame", "columns": plain(list(value.columns))} | _labelled(value)
    if _is_a(value, "pandas", "Series"):
        return {TYPE: "Series"} | _labelled(value)
    if _is_a(value, "pandas", "Index"):
        return plain(list(value))
    if isinstance(value, set | frozenset):
        return {TYPE: "set", "items": in_order(map(plain, value))}
    if isinstance(value, complex):
        return {TYPE: "complex number", "parts": [value.real, value.imag]}
    if isinstance(value, datetime.date | datetime.timedelta) or _is_a(value, "pandas", "Interval"):
        return str(value)
    return {OTHER: "function" if callable(value) else type(value).__name__}


def _labelled(table: Any) -> dict[str, Any]:
    values = np.where(table.isna(), None, table.to_numpy(dtype=object))
    return {"index": plain(list(table.index)), "values": plain(values)}


def _is_a(value: Any, package: str, name: str) -> bool:
    """If the package was never imported, the value cannot be one of its objects."""
    return isinstance(value, getattr(sys.modules.get(package), name, ()))


def same(expected: Any, actual: Any) -> bool:
    """Whole numbers must be equal; others must agree to about five digits, which float32 does."""
    if isinstance(expected, list) and isinstance(actual, list):
        return len(expected) == len(actual) and all(map(same, expected, actual))
    if isinstance(expected, dict) and isinstance(actual, dict):
        comparable = OTHER not in expected and expected.keys() == actual.keys()
        return comparable and all(same(expected[key], actual[key]) for key in expected)
    if isinstance(expected, float) and isinstance(actual, int | float):
        if isinstance(actual, int) and actual.bit_length() > 1000:
            return False
        both_nan = math.isnan(expected) and math.isnan(actual)
        return both_nan or math.isclose(expected, actual, rel_tol=2e-5, abs_tol=2e-6)
    if isinstance(expected, int) and isinstance(actual, float):
        return abs(expected) < 2**53 and math.isclose(expected, actual, rel_tol=0, abs_tol=2e-6)
    return bool(expected == actual)


def leaves(value: Any) -> Iterator[Any]:
    """The numbers and other single values inside a plain value, in order."""
    if isinstance(value, dict) and OTHER not in value:
        value = [value[key] for key in sorted(value)]
    if isinstance(value, list):
        for item in value:
            yield from leaves(item)
    else:
        yield value


def kind(value: Any) -> str:
    """What a plain value is, in the course's words."""
    if isinstance(value, dict) and OTHER in value:
        return "a function" if value[OTHER] == "function" else f"a {value[OTHER]} object"
    if isinstance(value, dict):
        return f"a {value.get(TYPE, 'dictionary')}"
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
        text = f"{value:.6g}"
        return text + ".0" if text.lstrip("-").isdigit() else text
    if isinstance(value, int) and value.bit_length() > 1000:
        return "a number of over 300 digits"
    if isinstance(value, list):
        text = ", ".join(show(item, limit) for item in value[: limit // 3 + 1])
        text = f"({text}{',' * (len(value) == 1)})" if isinstance(value, _Tuple) else f"[{text}]"
    elif isinstance(value, dict) and OTHER in value:
        text = kind(value)
    elif isinstance(value, dict) and TYPE in value and "values" in value:
        labels = [
            f"{key}={show(value[key], limit)}" for key in ("index", "columns") if key in value
        ]
        text = f"{value[TYPE]}({show(value['values'], limit)}, {', '.join(labels)})"
    elif isinstance(value, dict):
        items = [f"{key!r}: {show(item, limit)}" for key, item in value.items() if key != TYPE]
        text = value.get(TYPE, "") + "{" + ", ".join(items) + "}"
    else:
        text = repr(value)
    return text if len(text) <= limit else text[:limit] + " ..."


def in_order(values: Iterable[Any]) -> list[Any]:
    """Plain values of any kinds, sorted alike whether they came as tuples or as lists."""
    return sorted(values, key=lambda value: show(value).replace("(", "[").replace(")", "]"))


def written_like(expected: Any, actual: Any) -> Any:
    """`expected` with tuples and keys where `actual` has them, since storing it lost its own."""
    if isinstance(expected, list):
        theirs = actual if isinstance(actual, list) and actual else [None]
        items = list(map(written_like, expected, chain(theirs, repeat(theirs[-1]))))
        unlike = len({len(shape(item)) for item in items}) > 1  # such as (w, b)
        return _Tuple(items) if isinstance(actual, _Tuple) or unlike else items
    if isinstance(expected, dict) and isinstance(actual, dict):
        key = _Key if any(isinstance(one, _Key) for one in actual) else str
        return {key(name): written_like(one, actual.get(name)) for name, one in expected.items()}
    return expected


def listing(names: list[str]) -> str:
    """Such as "a, b and c"."""
    return " and ".join(filter(None, [", ".join(names[:-1]), names[-1]]))
