"""Plain data as JSON, for the pipe between judge and runner. Nothing read here can run code."""

import base64
import datetime
import json
import math
from collections.abc import Callable, ItemsView, KeysView, Mapping, ValuesView
from dataclasses import dataclass
from typing import Any

import numpy as np

from grader.runner import tables

MAX_BYTES = 16 * 2**20  # of one message
MAX_ITEMS = 2**22  # in one message
UNPAID_ITEM = 16  # what an item counts for if it took no bytes to send, as in a range
MAX_TEXT_TABLE = 2**24  # items times the longest text: NumPy pads each item to that length
LONG_LIST = 20  # of NumPy numbers, which travels faster as an array
HEADER = 4
SIMPLE = frozenset({type(None), bool, float, str})
ARRAY_KINDS = "biufcUMm"
SCALARS = {np.dtype(code).type.__name__: np.dtype(code).type for code in "?bhilBHILefd"}


def frame(message: Any) -> bytes:
    body = json.dumps(message, separators=(",", ":")).encode()
    return len(body).to_bytes(HEADER) + body


def encode(value: Any, handle: Callable[[Any], Any]) -> Any:
    """JSON for `value`. Subclasses lose their methods; `handle` describes what is not plain."""
    kind = type(value)
    if kind in SIMPLE or (kind is int and -(2**63) < value < 2**63):
        return value
    if kind is list and len(value) > LONG_LIST and _is_of_one_numpy_type(value):
        return {"items": encode(np.array(value), handle)}
    if isinstance(value, list | KeysView | ValuesView | ItemsView):
        return [encode(item, handle) for item in value]
    if kind is tuple:
        return {"tuple": [encode(item, handle) for item in value]}
    if SCALARS.get(kind.__name__) is kind:
        return {kind.__name__: value.item()}
    if isinstance(value, np.datetime64 | np.timedelta64):
        return {"item": encode(np.asarray(value), handle)}
    if isinstance(value, np.generic) and not isinstance(value.item(), np.generic):
        return encode(value.item(), handle)
    if isinstance(value, np.ndarray) and value.dtype.kind in ARRAY_KINDS:
        data = base64.b64encode(value.tobytes()).decode()
        return {"array": [value.dtype.str, value.shape, data]}
    if isinstance(value, np.ndarray) and value.dtype.kind == "O":
        return {"objects": [value.shape, encode(value.ravel().tolist(), handle)]}
    if parts := tables.taken_apart(value):
        return {"pandas": encode(parts, handle)}
    if isinstance(value, Mapping):
        return {"dict": [[encode(key, handle), encode(value[key], handle)] for key in value]}
    for container in (tuple, set, frozenset):
        if isinstance(value, container):
            return {container.__name__: [encode(item, handle) for item in value]}
    if isinstance(value, int):
        return {"int": hex(value)}
    if isinstance(value, float | str):
        return value
    if isinstance(value, complex):
        return {"complex": [value.real, value.imag]}
    if isinstance(value, bytes):
        return {"bytes": value.hex()}
    if isinstance(value, range):
        return {"range": [value.start, value.stop, value.step]}
    if kind in (datetime.datetime, datetime.date, datetime.time):
        return {kind.__name__: value.isoformat()}
    if kind is datetime.timedelta:
        return {"timedelta": [value.days, value.seconds, value.microseconds]}
    return {"handle": encode(handle(value), handle)}


def _is_of_one_numpy_type(items: list[Any]) -> bool:
    first = type(items[0])
    return SCALARS.get(first.__name__) is first and len(set(map(type, items))) == 1


def decode(data: Any, handle: Callable[[Any], Any]) -> Any:
    """The reverse of `encode`. Malformed or oversized data raises an ordinary exception."""
    return _Decoder(handle).decode(data)


@dataclass
class _Decoder:
    """It counts as it goes, so that a short message cannot unpack into a vast value."""

    handle: Callable[[Any], Any]
    items: int = 0
    work: int = 0  # what building objects has cost, in items
    longest_text: int = 0

    def decode(self, data: Any) -> Any:
        if type(data) is list:
            self._count(len(data))
            return [self.decode(item) if type(item) in (list, dict, str) else item for item in data]
        if type(data) is str and len(data) > self.longest_text:
            self.longest_text = len(data)
            self._count(0)
        if type(data) is not dict:
            return data
        ((tag, body),) = data.items()
        if tag in SCALARS and type(body) in (bool, int, float):
            return SCALARS[tag](body)
        return self._tagged(tag, body)

    def _tagged(self, tag: str, body: Any) -> Any:
        match tag:
            case "array":
                dtype = np.dtype(str(body[0]))
                if dtype.kind not in ARRAY_KINDS:
                    raise ValueError("not a plain array")
                items = np.frombuffer(base64.b64decode(body[2]), dtype)
                return items.reshape(self._shape(body[1])).copy()
            case "objects":
                return np.fromiter(self._list(body[1]), object).reshape(self._shape(body[0]))
            case "dict":
                pairs = self._list(body)
                _require_spread([key for key, _ in pairs])
                return dict(pairs)
            case "tuple":
                return tuple(self._list(body))
            case "set" | "frozenset":
                _require_spread(members := self._list(body))
                return set(members) if tag == "set" else frozenset(members)
            case "int":
                self._count(UNPAID_ITEM * len(body))  # arithmetic on it is worse than linear
                return int(body, 16)
            case "complex":
                return complex(*body)
            case "bytes":
                return bytes.fromhex(body)
            case "range":
                self._count(UNPAID_ITEM * len(range(*body)))
                return range(*body)
            case "item":
                return self._tagged("array", body["array"])[()]
            case "items":
                return list(self._tagged("array", body["array"]).ravel())
            case "datetime" | "date" | "time":
                return getattr(datetime, tag).fromisoformat(body)
            case "timedelta":
                return datetime.timedelta(*body)
            case "pandas":
                return tables.put_together(self._list(body), self._charge)
            case "handle":
                self._charge(UNPAID_ITEM)
                return self.handle(self.decode(body))
        raise ValueError("unknown kind of value")

    def _list(self, data: Any) -> list[Any]:
        if type(data) is not list:
            raise ValueError("not a list")
        return self.decode(data)

    def _shape(self, shape: list[int]) -> list[int]:
        if len(shape) > 32 or min(shape, default=0) < 0:
            raise ValueError("not a shape")
        size = math.prod(max(1, int(length)) for length in shape)
        self._count(size * (UNPAID_ITEM if 0 in shape else max(1, len(shape) - 3)))
        return shape

    def _charge(self, work: int) -> None:
        self.work += work
        self._count(0)

    def _count(self, items: int) -> None:
        self.items += items
        padded = self.items * self.longest_text if self.longest_text > 100 else 0
        if self.items + self.work > MAX_ITEMS or padded > MAX_TEXT_TABLE:
            raise ValueError("too many items")


def _require_spread(keys: list[Any]) -> None:
    """Keys that share a hash would take quadratic time to store."""
    if len(keys) > 100 and len(set(map(hash, keys))) < len(keys) / 2:
        raise ValueError("too many keys alike")
