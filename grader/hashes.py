"""Short hashes, to tell whether something has changed. They are stored, so they never change."""

import hashlib
from collections.abc import Iterable
from pathlib import Path
from typing import Any


def hash_bytes(parts: Iterable[bytes]) -> str:
    total = hashlib.sha256()
    for part in parts:
        total.update(part)
    return total.hexdigest()[:20]


def hash_values(values: Any) -> str:
    """For numbers, text and containers of them."""
    return hash_bytes([ascii(values).encode()])


def hash_files(paths: Iterable[Path]) -> str:
    """The same whichever line endings git gave them."""
    return hash_bytes(path.read_bytes().replace(b"\r\n", b"\n") + b"\0" for path in paths)
