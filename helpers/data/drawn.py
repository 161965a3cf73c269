"""Planes and birds drawn by code, which stand in for CIFAR-10 when it cannot be downloaded.

A few hundred sketches are drawn, and each image is one of them under light of its own colour. The
colours follow those of the photographs, so the two classes are about as hard to tell apart.
"""

import numpy as np
from PIL import Image, ImageDraw

SIZE = 32
CANVAS = 3 * SIZE  # drawing large and then shrinking smooths the edges
SKETCHES = 300  # for each class

# An image's mean red, green and blue: their averages and spreads over CIFAR-10's training set.
MEAN = {1: (134, 143, 150), -1: (125, 125, 108)}
SPREAD = {1: (39, 36, 42), -1: (36, 34, 41)}
CORRELATION = np.array([[1.0, 0.88, 0.62], [0.88, 1.0, 0.82], [0.62, 0.82, 1.0]])

Outline = list[tuple[float, float]]


def oval(x: float, y: float, half_width: float, half_height: float) -> Outline:
    """The corners of a polygon that looks like an ellipse centred on (x, y)."""
    angles = np.linspace(0, 2 * np.pi, 16, endpoint=False)
    return [(x + half_width * np.cos(a), y + half_height * np.sin(a)) for a in angles]


# Each part is a paint and an outline, back to front, facing right, with y upwards from -1 to 1.
PLANE: list[tuple[str, Outline]] = [
    ("wing", [(0.25, 0.05), (-0.2, 0.55), (-0.36, 0.55), (-0.15, 0.05)]),
    ("trim", [(-0.6, 0.08), (-0.86, 0.5), (-1.0, 0.5), (-0.92, 0.0)]),
    ("body", [(-0.95, 0.1), (0.65, 0.14), (0.65, -0.14), (-0.55, -0.14)]),
    ("body", oval(0.62, 0.0, 0.38, 0.14)),
    ("wing", [(0.32, -0.05), (-0.3, -0.72), (-0.5, -0.72), (-0.15, -0.05)]),
    ("wing", [(-0.66, 0.02), (-0.92, -0.26), (-1.04, -0.26), (-0.9, 0.02)]),
    ("dark", oval(0.78, 0.05, 0.1, 0.04)),
    ("trim", [(-0.5, 0.07), (0.56, 0.07), (0.56, 0.03), (-0.5, 0.03)]),
]
BIRD: list[tuple[str, Outline]] = [
    ("dark", [(-1.5, -0.8), (1.5, -0.68), (1.5, -0.76), (-1.5, -0.9)]),  # the branch
    ("dark", [(-0.1, -0.3), (-0.04, -0.3), (-0.1, -0.78), (-0.16, -0.78)]),
    ("dark", [(0.1, -0.3), (0.16, -0.3), (0.2, -0.76), (0.14, -0.76)]),
    ("wing", [(-0.35, 0.08), (-1.02, 0.12), (-0.96, -0.14), (-0.35, -0.24)]),
    ("body", oval(0.0, -0.04, 0.54, 0.37)),
    ("beak", [(0.62, 0.52), (1.02, 0.38), (0.62, 0.28)]),
    ("body", oval(0.42, 0.38, 0.28, 0.28)),
    ("wing", [(0.22, 0.1), (-0.05, 0.22), (-0.6, -0.06), (-0.1, -0.22), (0.16, -0.1)]),
    ("dark", oval(0.5, 0.45, 0.06, 0.06)),
]


def sketch(parts: list[tuple[str, Outline]], rng: np.random.Generator) -> np.ndarray:
    """The `parts` in a random pose, on a grey background. Returns shape (32, 32, 3), uint8."""
    canvas = Image.fromarray(rng.integers(110, 146, size=(4, 4), dtype=np.uint8))
    canvas = canvas.resize((CANVAS, CANVAS), Image.Resampling.BILINEAR).convert("RGB")
    body = rng.choice([60, 205]) + rng.integers(-15, 16, size=3)
    paints = {
        "body": tuple(body),
        "wing": tuple(body - 30),
        "trim": (190, 60, 50),
        "beak": (240, 160, 40),
        "dark": (25, 20, 15),
    }
    tilt = rng.uniform(-0.35, 0.35)
    turn = np.array([[np.cos(tilt), np.sin(tilt)], [-np.sin(tilt), np.cos(tilt)]])
    # A picture's rows count downwards, so y is reversed; x is too, for those that face left.
    stretch = np.array([rng.choice([-1, 1]), -1]) * rng.uniform(0.34, 0.46) * CANVAS
    centre = rng.uniform(0.45, 0.55, size=2) * CANVAS
    pen = ImageDraw.Draw(canvas)
    for paint, outline in parts:
        corners = np.array(outline) @ turn * stretch + centre
        pen.polygon(corners.ravel().tolist(), fill=paints[paint])
    return np.asarray(canvas.reduce(CANVAS // SIZE))


def mean_colours(label: int, n: int, rng: np.random.Generator) -> np.ndarray:
    """Mean colours for `n` images of one class, shape (n, 3)."""
    usual = rng.normal(size=(n, 3)) @ np.linalg.cholesky(CORRELATION).T
    # Photographs have more near-average colours, and more extreme ones, than a bell curve gives.
    usual *= np.sqrt(rng.gamma(shape=2.0, scale=0.5, size=(n, 1)))
    return np.clip(MEAN[label] + usual * SPREAD[label], 20, 240)


def draw_planes_and_birds(n: int = 10_000, seed: int = 0) -> tuple[np.ndarray, np.ndarray]:
    """Images (n, 32, 32, 3) of uint8, and labels (n,): half +1 (plane), half -1 (bird)."""
    rng = np.random.default_rng(seed)
    labels = rng.permutation(np.resize([1, -1], n))
    images = np.empty((n, SIZE, SIZE, 3), dtype=np.uint8)
    for label, parts in ((1, PLANE), (-1, BIRD)):
        rows = np.flatnonzero(labels == label)
        colours = mean_colours(label, len(rows), rng)
        for first in range(min(SKETCHES, len(rows))):
            picture = sketch(parts, rng).astype(np.float32)
            light = colours[first::SKETCHES] - picture.mean(axis=(0, 1))
            lit = picture + light[:, None, None, :].astype(np.float32)
            images[rows[first::SKETCHES]] = lit.clip(0, 255).round()
    return images, labels
