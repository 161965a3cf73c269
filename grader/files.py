"""Writing files and folders so that an interruption leaves the old version or the new one."""

import json
import os
import shutil
from collections.abc import Mapping
from pathlib import Path
from typing import Any


def write(path: Path, content: str | bytes) -> bool:
    """Replace a file in one step. Returns whether it changed."""
    data = content.encode("utf-8", "replace") if isinstance(content, str) else content
    if path.exists() and path.read_bytes() == data:
        return False
    path.parent.mkdir(parents=True, exist_ok=True)
    partial = path.with_name(f".{path.name}.partial")
    partial.write_bytes(data)
    os.replace(partial, path)
    return True


def write_folder(folder: Path, contents: Mapping[str, str | bytes]) -> None:
    """Make a folder hold these files and nothing else."""
    for name, content in contents.items():
        write(folder / name, content)
    for path in folder.iterdir():
        if path.name not in contents:
            shutil.rmtree(path) if path.is_dir() and not path.is_symlink() else path.unlink()


def as_json(document: Any) -> str:
    """JSON laid out as Jupyter lays it out, so that diffs stay small."""
    return json.dumps(document, indent=1, sort_keys=True, ensure_ascii=False) + "\n"
