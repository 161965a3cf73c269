"""Fetch a large file without keeping a lesson waiting."""

import time
from pathlib import Path
from urllib.request import urlopen

from tqdm import tqdm

PATIENCE = 5.0  # seconds that the server may stay silent, and that it has to show its speed
LONGEST = 180.0  # seconds that the whole download may take, and that a silence may if we wait


def download(url: str, path: Path, wait: bool) -> None:
    """Save `url` as `path`. Unless we `wait`, raise TimeoutError once it looks too slow."""
    with (
        urlopen(url, timeout=LONGEST if wait else PATIENCE) as response,
        path.open("wb") as file,
        tqdm(total=response.length, unit="B", unit_scale=True) as bar,
    ):
        started = time.monotonic()
        while piece := response.read1(1 << 16):  # whatever has arrived, however little
            bar.update(file.write(piece))
            spent = time.monotonic() - started
            whole = spent * (1 + (response.length or 0) / file.tell())  # length: what is left
            if not wait and spent > PATIENCE and whole > LONGEST:
                raise TimeoutError(f"too slow: it would take {whole / 60:.0f} minutes or more")
