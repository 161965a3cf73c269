"""pandas objects as plain parts, and back. pandas is imported only once one of them arrives."""

import re
import sys
from collections.abc import Callable
from datetime import datetime, tzinfo
from typing import Any
from zoneinfo import ZoneInfo

import numpy as np

PIECE_COST = 250  # in items: making a column or a label takes pandas as long as reading so many
HASHED_COST = 16  # of an item that pandas puts into a hash table, or that took no bytes to send
NULLABLE = re.compile(r"U?Int(8|16|32|64)|Float(32|64)|boolean|string|str")
FREQUENCY = re.compile(r"\d{0,2}[A-Za-z-]{1,8}")


def is_table(value: Any) -> bool:
    pd = sys.modules.get("pandas")
    return pd is not None and issubclass(type(value), pd.DataFrame | pd.Series)


def taken_apart(value: Any) -> list[Any] | None:
    """The name of a pandas object's kind, and its parts, which may be such objects in turn."""
    if not (pd := sys.modules.get("pandas")) or not type(value).__module__.startswith("pandas"):
        return None
    match value:
        case pd.DataFrame():
            return ["frame", value.index, value.columns, [_values(c) for _, c in value.items()]]
        case pd.Series():
            return ["series", value.index, _values(value), value.name]
        case pd.RangeIndex():
            return ["range", value.start, value.stop, value.step, value.name]
        case pd.MultiIndex():
            return ["levels", [value.get_level_values(level) for level in range(value.nlevels)]]
        case pd.Index():
            frequency = value.freqstr if isinstance(value, pd.DatetimeIndex) else None
            return ["index", _values(value), value.name, frequency]
        case pd.Timestamp() | pd.Timedelta() | pd.Period() | pd.Interval():
            return ["one", _values(pd.Index([value]))]
        case pd.api.extensions.ExtensionArray():
            return _column(pd, value)
    return ["missing", value is pd.NaT] if value is pd.NA or value is pd.NaT else None


def _values(labelled: Any) -> Any:
    return labelled.to_numpy() if isinstance(labelled.dtype, np.dtype) else labelled.array


def _column(pd: Any, values: Any) -> list[Any]:
    match values.dtype:
        case pd.CategoricalDtype():
            return ["categories", values.codes, values.categories, bool(values.ordered)]
        case pd.DatetimeTZDtype(tz=zone):
            name = getattr(zone, "key", None) or getattr(zone, "zone", None)
            name = name or datetime(2000, 1, 1, tzinfo=zone).strftime("%z")
            return ["times", values.tz_convert(None).to_numpy(), name]
        case pd.PeriodDtype():
            return ["periods", values.asi8, values.freqstr]
        case pd.IntervalDtype():
            return ["intervals", values.left, values.right, values.closed]
    items = values.to_numpy(dtype=object, na_value=None)
    return ["nullable", items, str(values.dtype) if NULLABLE.fullmatch(str(values.dtype)) else None]


def put_together(parts: list[Any], charge: Callable[[int], None]) -> Any:
    """The reverse, for parts that may be hostile. `charge` raises when it is too much work."""
    import pandas as pd

    charge(PIECE_COST)
    match parts:
        case ["frame", pd.Index() as index, pd.Index() as labels, list(columns)]:
            charge(PIECE_COST * len(columns))
            series = [_series(pd, pd.RangeIndex(len(index)), column) for column in columns]
            frame = pd.DataFrame(dict(enumerate(series)), index=pd.RangeIndex(len(index)))
            return frame.set_axis(index).set_axis(labels, axis=1)
        case ["series", pd.Index() as index, values, name]:
            series = _series(pd, index, values)
            series.name = name
            return series
        case ["range", int(start), int(stop), int(step), name]:
            charge(len(range(start, stop, step)) * 4)
            return pd.RangeIndex(start, stop, step, name=name)
        case ["levels", list(levels)] if all(isinstance(one, pd.Index) for one in levels):
            charge(sum(PIECE_COST + HASHED_COST * len(one) for one in levels))
            return pd.MultiIndex.from_arrays(levels)
        case ["index", values, name, frequency]:
            index = pd.Index(_flat(pd, values), values.dtype, name=name, tupleize_cols=False)
            if not (frequency and FREQUENCY.fullmatch(frequency)):
                return index
            charge(PIECE_COST * len(index) if frequency[-1] not in "Dhns" else 0)
            return pd.DatetimeIndex(index, freq=frequency)
        case ["one", values]:
            return pd.array(_flat(pd, values))[0]
        case ["missing", is_time]:
            return pd.NaT if is_time is True else pd.NA
    return _column_from(pd, parts, charge)


def _column_from(pd: Any, parts: list[Any], charge: Callable[[int], None]) -> Any:
    match parts:
        case ["categories", np.ndarray(ndim=1) as codes, pd.Index() as names, bool(ordered)]:
            charge(PIECE_COST * len(names))
            return pd.Categorical.from_codes(codes, names, ordered)
        case ["times", np.ndarray(ndim=1) as times, str(zone)] if times.dtype.kind == "M":
            return pd.array(times).tz_localize("UTC").tz_convert(_zone(zone))
        case ["periods", np.ndarray(ndim=1) as counts, str(unit)] if FREQUENCY.fullmatch(unit):
            return pd.PeriodIndex.from_ordinals(counts, freq=unit).array
        case ["intervals", pd.Index() as left, pd.Index() as right, str(closed)]:
            return pd.arrays.IntervalArray.from_arrays(left, right, closed)
        case ["nullable", np.ndarray(ndim=1) as items, None]:
            return items
        case ["nullable", np.ndarray(ndim=1) as items, str(dtype)] if NULLABLE.fullmatch(dtype):
            return pd.array(items, dtype=dtype)
    raise ValueError("unknown kind of value")


def _series(pd: Any, index: Any, values: Any) -> Any:
    if len(_flat(pd, values)) != len(index):  # pandas would repeat a single value
        raise ValueError("not a column")
    return pd.Series(values, index, values.dtype)


def _flat(pd: Any, values: Any) -> Any:
    if not isinstance(values, np.ndarray | pd.api.extensions.ExtensionArray) or values.ndim != 1:
        raise ValueError("not a column")
    return values


def _zone(name: str) -> tzinfo | None:
    """Never pandas' own reading of the name, which can open any file."""
    return datetime.strptime(name, "%z").tzinfo if name[0] in "+-" else ZoneInfo(name)
