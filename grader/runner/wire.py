"""Plain data as JSON, for the pipe between judge and runner. Nothing read here can run code."""

import base64
import json
import math
from collections.abc import Callable, ItemsView, KeysView, Mapping, ValuesView
from typing import Any

import numpy as np

MAX_BYTES = 16 * 2**20  # of one message
MAX_ITEMS = 2**22  # of an array or range, which a short message could otherwise blow up
HEADER = 4
SIMPLE = frozenset({type(None), bool, float, str})
ARRAY_KINDS = "biufcU"
SCALARS = {np.dtype(code).type.__name__: np.dtype(code).type for code in "?bhilBHILefd"}


def frame(message: Any) -> bytes:
    body = json.dumps(message, separators=(",", ":")).encode()
    return len(body).to_bytes(HEADER) + body


def encode(value: Any, handle: Callable[[Any], Any]) -> Any:
    """JSON for `value`. Subclasses lose their methods; `handle` stands in for what is not plain."""
    kind = type(value)
    if kind in SIMPLE or (kind is int and -(2**63) < value < 2**63):
        return value
    if isinstance(value, list | KeysView | ValuesView | ItemsView):
        return [encode(item, handle) for item in value]
    if kind is tuple:
        return {"tuple": [encode(item, handle) for item in value]}
    if SCALARS.get(kind.__name__) is kind:
        return {kind.__name__: value.item()}
    if isinstance(value, np.generic) and not isinstance(value.item(), np.generic):
        return encode(value.item(), handle)
    if isinstance(value, np.ndarray) and value.dtype.kind in ARRAY_KINDS:
        data = base64.b64encode(value.tobytes()).decode()
        return {"array": [value.dtype.str, value.shape, data]}
    if isinstance(value, np.ndarray) and value.dtype.kind == "O":
        return {"objects": [value.shape, encode(value.ravel().tolist(), handle)]}
    if kind.__name__ == "Tensor" and kind.__module__ == "torch":
        return encode(value.detach().numpy(), handle)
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
    return {"handle": handle(value)}


def decode(data: Any, handle: Callable[[Any], Any]) -> Any:
    """The reverse of `encode`. Malformed data raises an ordinary exception."""
    if type(data) is list:
        return [decode(item, handle) if type(item) in (list, dict) else item for item in data]
    if type(data) is not dict:
        return data
    ((tag, body),) = data.items()
    if tag in SCALARS:
        return SCALARS[tag](body)
    match tag:
        case "array":
            dtype = np.dtype(str(body[0]))
            if dtype.kind not in ARRAY_KINDS:
                raise ValueError("not a plain array")
            return np.frombuffer(base64.b64decode(body[2]), dtype).reshape(_modest(body[1])).copy()
        case "objects":
            return np.fromiter(decode(body[1], handle), object).reshape(_modest(body[0]))
        case "dict":
            return dict(decode(body, handle))
        case "tuple" | "set" | "frozenset":
            return {"tuple": tuple, "set": set, "frozenset": frozenset}[tag](decode(body, handle))
        case "int":
            return int(body, 16)
        case "complex":
            return complex(*body)
        case "bytes":
            return bytes.fromhex(body)
        case "range":
            _modest([len(range(*body))])
            return range(*body)
        case "handle":
            return handle(body)
    raise ValueError("unknown kind of value")


def _modest(shape: list[int]) -> list[int]:
    if math.prod(max(1, int(length)) for length in shape) > MAX_ITEMS:
        raise ValueError("too many items")
    return shape
