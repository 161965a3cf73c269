"""The planes and birds of CIFAR-10: downloaded once and cached, or else drawn by code.

CIFAR-10 was collected and labelled by Alex Krizhevsky, Vinod Nair and Geoffrey Hinton. See
Krizhevsky, "Learning Multiple Layers of Features from Tiny Images", 2009.

Two environment variables apply. COURSE_DATA names the cache folder. COURSE_OFFLINE=1 asks for the
drawn images, and then neither the network nor the cache is touched.
"""

import os
import tempfile
from dataclasses import dataclass, field
from http.client import HTTPException
from pathlib import Path

import numpy as np
from platformdirs import user_cache_path

from helpers.data.download import download
from helpers.data.drawn import draw_planes_and_birds

LATER = (
    "connect to the internet, run load_planes_and_birds(wait=True) in a new cell,\n"
    "leave it to finish"
)


@dataclass(frozen=True)
class Pictures:
    pixels: np.ndarray = field(repr=False)  # (n, 32, 32, 3) uint8: image, row, column, colour
    labels: np.ndarray = field(repr=False)  # (n,): +1 for a plane, -1 for a bird
    drawn: bool

    @property
    def source(self) -> str:
        """Where the images come from, as a note to put under a figure."""
        if self.drawn:
            return "Images drawn by code. The cell that loads them says how to get photographs."
        return "Photographs from CIFAR-10 (Krizhevsky, 2009)."


def load_planes_and_birds(wait: bool = False) -> Pictures:
    """The 10,000 planes and birds of CIFAR-10's training set, or drawn ones. Prints which.

    A slow download is given up after a few seconds, unless you ask to `wait` for it.
    """
    if os.environ.get("COURSE_OFFLINE") == "1":
        return _draw("COURSE_OFFLINE is set", "restart Jupyter without that variable")
    pictures = _read(cache_file())
    if pictures is None:
        try:
            pictures = _download(wait)
        except (OSError, HTTPException) as error:
            return _draw(f"the download failed ({error})", LATER)
        except KeyboardInterrupt:
            return _draw("you stopped the download", LATER)
        _write(cache_file(), pictures)
    print(f"{len(pictures.labels):,} photographs of planes and birds from CIFAR-10.")
    return pictures


def cache_file() -> Path:
    """Where the photographs are kept between runs."""
    folder = os.environ.get("COURSE_DATA") or user_cache_path("ml-course", appauthor=False)
    return Path(folder).expanduser() / "cifar10_planes_and_birds.npz"


def _draw(reason: str, remedy: str) -> Pictures:
    pictures = Pictures(*draw_planes_and_birds(), drawn=True)
    print(f"{len(pictures.labels):,} planes and birds DRAWN BY CODE, because {reason}.")
    print("The lesson and your marks work just the same with them.")
    print(f"For CIFAR-10's photographs, {remedy} and run the notebook again.")
    return pictures


def _download(wait: bool) -> Pictures:
    from torchvision.datasets import CIFAR10, utils  # takes seconds, so only when it is needed

    print("Downloading CIFAR-10 (170 MB). This is needed only once.")
    with tempfile.TemporaryDirectory() as scratch:
        archive = Path(scratch) / CIFAR10.filename
        download(CIFAR10.url, archive, wait)  # torchvision's own would wait for ever
        if not utils.check_integrity(archive, CIFAR10.tgz_md5):
            raise OSError("the file arrived incomplete or damaged")
        utils.extract_archive(archive)
        dataset = CIFAR10(root=scratch, train=True)
    targets = np.array(dataset.targets)
    plane = targets == dataset.class_to_idx["airplane"]
    wanted = plane | (targets == dataset.class_to_idx["bird"])
    return Pictures(dataset.data[wanted], np.where(plane[wanted], 1, -1), drawn=False)


def _read(path: Path) -> Pictures | None:
    """The cached photographs, or None if the file is missing or damaged."""
    try:
        with path.open("rb") as file, np.load(file) as arrays:
            pixels, labels = arrays["pixels"], arrays["labels"]
    except Exception:  # damage shows up as many kinds of error, and all have the same cure
        return None
    sound = (
        pixels.dtype == np.uint8
        and pixels.shape[1:] == (32, 32, 3)
        and labels.shape == pixels.shape[:1]
        and set(labels.tolist()) == {-1, 1}
    )
    return Pictures(pixels, labels, drawn=False) if sound else None


def _write(path: Path, pictures: Pictures) -> None:
    """Save under another name and then rename, so that the cache is never half written."""
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(dir=path.parent) as scratch:
            draft = Path(scratch) / path.name
            np.savez(draft, pixels=pictures.pixels, labels=pictures.labels)
            draft.replace(path)
    except OSError as error:
        print(f"The photographs could not be saved ({error}).")
        print("To keep them, set COURSE_DATA to a folder that you can write to.")
