"""Ten labelled points in the plane that no straight line separates."""

import numpy as np


def load_ten_points() -> tuple[np.ndarray, np.ndarray]:
    """The points, shape (10, 2) with rows (X, Y), and their labels, shape (10,), each +1 or -1."""
    table = np.array(
        [
            [1.2, 0.7, +1],
            [-0.3, -0.5, -1],
            [3.0, 0.1, +1],
            [-0.1, -1.0, -1],
            [0.0, 1.1, -1],
            [2.1, -1.3, +1],
            [3.1, -1.8, -1],
            [1.1, -0.1, +1],
            [1.5, -2.2, -1],
            [4.0, -1.0, -1],
        ]
    )
    return table[:, :2], table[:, 2].astype(int)
