"""Pictures of planes and birds. Every `source` is a note that says where the images come from."""

import math

import numpy as np
from matplotlib.axes import Axes

from helpers.plots.figures import DescribedFigure, new_figure


def class_name(label: int) -> str:
    return "plane" if label > 0 else "bird"


def sourced_figure(description: str, source: str, size: tuple[float, float]) -> DescribedFigure:
    """An empty figure with the `source` at its foot and in its description."""
    figure = new_figure(f"{description} {source}".strip(), size)
    if source:
        figure.supxlabel(source, fontsize=8, color="#555555")
    return figure


def draw_image(ax: Axes, pixels: np.ndarray, title: str) -> None:
    """Show one image, shape (height, width, 3) of uint8, with its pixels left sharp."""
    ax.imshow(pixels, interpolation="nearest")
    ax.set_title(title, fontsize=9)
    ax.set_axis_off()


def plot_gallery(pixels: np.ndarray, labels: np.ndarray, source: str = "") -> DescribedFigure:
    """The images (n, height, width, 3), eight to a row, each under the name of its label (n,)."""
    planes = int(np.sum(np.asarray(labels) > 0))
    rows = max(1, math.ceil(len(pixels) / 8))
    figure = sourced_figure(
        f"A gallery of small colour images: {planes} of planes, {len(pixels) - planes} of birds.",
        source,
        (8.0, 1.15 * rows + 0.3),
    )
    # One pair of axes for the whole gallery draws many times faster than one for each image.
    ax = figure.add_subplot()
    for number, (image, label) in enumerate(zip(pixels, labels, strict=True)):
        left, top = 1.08 * (number % 8), -1.28 * (number // 8)
        ax.imshow(image, extent=(left, left + 1, top - 1, top), interpolation="nearest")
        ax.text(left + 0.5, top + 0.05, class_name(label), ha="center", fontsize=9)
    ax.set(xlim=(0, 8.56), ylim=(0.26 - 1.28 * rows, 0.2))
    ax.set_axis_off()
    return figure


def plot_channels(pixels: np.ndarray, source: str = "") -> DescribedFigure:
    """One image (height, width, 3) of uint8, beside its red, green and blue channels."""
    names = ("red", "green", "blue")
    titles = [f"{name}: mean {pixels[:, :, c].mean():.0f}" for c, name in enumerate(names)]
    figure = sourced_figure(
        f"An image beside its three channels, each in shades of grey ({'; '.join(titles)}).",
        source,
        (8.0, 2.4),
    )
    whole, *parts = figure.subplots(1, 4)
    draw_image(whole, pixels, "the image")
    for channel, (ax, title) in enumerate(zip(parts, titles, strict=True)):
        shades = ax.imshow(pixels[:, :, channel], cmap="gray", vmin=0, vmax=255)
        ax.set_title(title, fontsize=9)
        ax.set_axis_off()
    figure.colorbar(shades, ax=parts, label="pixel value", shrink=0.8, ticks=[0, 128, 255])
    return figure
