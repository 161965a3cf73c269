"""The three-neuron lesson's claims, measured with its own code, and its figures."""

from itertools import combinations
from pathlib import Path

import nbformat
import numpy as np
import pytest
from scipy.optimize import linprog

from helpers.data.ten_points import load_ten_points
from helpers.plots.network import plot_graph, plot_layers
from helpers.plots.network_curves import loss_curve, plot_activation, plot_hinge, plot_losses
from helpers.plots.network_plane import explore_line, plot_hidden_layer, plot_points, plot_regions
from helpers.plots.network_training import animate_training, plot_restarts

SOURCE = Path(__file__).parents[2] / "source/02-three-neurons/three_neurons.ipynb"
CELLS = {cell.id: cell.source for cell in nbformat.read(SOURCE, 4).cells}
POINTS, LABELS = load_ten_points()


@pytest.fixture(scope="module")
def ns(lesson):
    """The lesson's names, with those of the demonstration cells that train `example`."""
    names = dict(lesson("three_neurons"))
    for cell in ("hinge", "train-try"):
        exec(CELLS[cell], names)
    return names


def separable(rows):
    margins = LABELS[rows, None] * np.column_stack([POINTS[rows], np.ones(len(rows))])
    return linprog(np.zeros(3), -margins, -np.ones(len(rows)), bounds=(None, None)).success


def test_the_best_line_gets_eight_points():
    assert not any(separable(list(rows)) for rows in combinations(range(10), 9))
    assert not separable([3, 4, 7, 9])
    *sliders, picture = explore_line(POINTS, LABELS).live.children
    for slider, value in zip(sliders, (0, 2, 0.5), strict=True):
        slider.value = value
    assert "8 of 10" in picture.value


def test_analytic_finite_difference_and_autograd_gradients_agree(ns):
    for cell in ("torch-import", "torch-gradient"):
        exec(CELLS[cell], ns)
    for seed, (X, Y) in enumerate(POINTS):
        params = ns["initial_parameters"](seed)
        analytic = ns["backward"](params, ns["forward"](params, X, Y), X, Y)
        assert ns["autograd"](params, X, Y) == pytest.approx(analytic, abs=1e-12)
        assert ns["finite_differences"](params, X, Y, 1e-5) == pytest.approx(analytic, abs=1e-8)


def test_a_step_is_gradient_descent_on_the_hinge_loss(ns):
    pulls = set()
    for seed, ((X, Y), label) in enumerate(zip([*POINTS] * 3, [*LABELS] * 3, strict=True)):
        params = ns["initial_parameters"](seed)
        pulls.add(ns["pull"](label, ns["forward"](params, X, Y)["S"]))
        for name, new in ns["training_step"](params, X, Y, label, 0.1).items():
            above, below = (
                ns["hinge"](label, ns["forward"](params | {name: params[name] + h}, X, Y)["S"])
                for h in (1e-6, -1e-6)
            )
            assert new == pytest.approx(params[name] - 0.1 * (above - below) / 2e-6, abs=1e-8)
    assert pulls == {-1, 0, 1}


def test_the_worked_example_has_the_numbers_in_the_text(ns):
    example, forward = ns["example"], ns["forward"]
    values = forward(example, *POINTS[0])
    assert [values[name] for name in ("z1", "N1", "S")] == pytest.approx(
        [0.67, 0.66, 0.17], abs=5e-3
    )
    assert ns["backward"](example, values, *POINTS[0])["A1"] == pytest.approx(0.35, abs=5e-3)
    stepped = ns["training_step"](example, *POINTS[0], LABELS[0], 0.1)
    assert all(forward(stepped, *POINTS[:2].T)["S"] > forward(example, *POINTS[:2].T)["S"])
    assert ns["accuracy"](example, POINTS, LABELS) == ns["accuracy"](stepped, POINTS, LABELS) == 0


def train_together(ns, starts, step_sizes, checkpoints):
    """The lesson's `forward` and `backward` on many runs at once, one to an array element.

    Returns whether each run has all ten points right at each checkpoint.
    """
    rng = np.random.default_rng(0)
    params = {name: np.array([start[name] for start in starts]) for name in ns["NAMES"]}
    solved = []
    for step in range(1, max(checkpoints) + 1):
        rows = rng.integers(10, size=len(starts))
        X, Y, label = POINTS[rows, 0], POINTS[rows, 1], LABELS[rows]
        with np.errstate(over="ignore"):  # large steps saturate the sigmoid
            values = ns["forward"](params, X, Y)
        move = step_sizes * label * (label * values["S"] < 1)
        for name, derivative in ns["backward"](params, values, X, Y).items():
            params[name] = params[name] + move * derivative
        if step in checkpoints:
            with np.errstate(over="ignore"):
                S = ns["forward"](params, POINTS[:, :1], POINTS[:, 1:])["S"]
            solved.append((LABELS[:, None] * S >= 1).all(axis=0))
    return solved


def test_the_text_about_the_example_holds_for_any_order_of_picks(ns):
    sizes = np.repeat([0.01, 0.1, 3], 200)
    (solved,) = train_together(ns, [ns["example"]] * 600, sizes, [5000])
    assert solved.reshape(3, -1).mean(axis=1) == pytest.approx([0, 1, 0], abs=0.02)


def test_the_shares_of_starts_that_succeed(ns):
    starts = [ns["initial_parameters"](seed) for seed in range(400)]
    small = [{name: value / 10 for name, value in start.items()} for start in starts]
    sizes = np.repeat([0.01, 0.1, 3, 0.05, 0.05], 400)
    solved = train_together(ns, starts * 4 + small, sizes, [10_000, 30_000])
    early, late = np.reshape(solved, (2, 5, 400))

    rows = [line.split("|")[2:4] for line in CELLS["restarts-seen"].splitlines() if "%" in line]
    (stated,) = [[float(cell.strip(" %")) / 100 for cell in row] for row in rows]
    table = np.array([[0, 0.36], stated, [0, 0]])  # Question 3 leaves 0.01 and 3 to the student
    measured = np.column_stack([early[:3].mean(axis=1), late[:3].mean(axis=1)])
    assert measured == pytest.approx(table, abs=0.07)  # three standard errors
    assert late[3].mean() == pytest.approx(0.85, abs=0.06)
    assert late[4].mean() == pytest.approx(0.97, abs=0.03)
    assert early[1].reshape(-1, 5).any(axis=1).mean() > 0.98  # the best of five restarts


def test_the_graph_shows_the_numbers_it_is_given():
    figure = plot_graph({"X": 1.5, "A1": 0.25, "N2": 0.75}, {"A1": -0.5})
    texts = {text.get_text().strip() for text in figure.axes[0].texts}
    assert {"1.50", "A1 = 0.25", "d = -0.50", "N2 = 0.75", "B1"} <= texts
    assert "Derivatives of S: A1 -0.50" in figure.description


def test_the_regions_come_from_the_given_function():
    def predict(params, points):
        return [1 if y > 0 else 0 for _, y in points]

    figure = plot_regions(predict, {}, POINTS, LABELS)
    tints = figure.axes[0].images[0].get_array()
    assert (tints[0, 0], tints[-1, 0]) == (0, 1)
    assert "2 of 10" in figure.description


@pytest.mark.parametrize("n_steps", [0, 3, 5000])
def test_the_animation_runs_from_the_first_step_to_the_last(ns, n_steps):
    history, loss = ns["history"][: n_steps + 1], ns["mean_loss"]
    live = animate_training(ns["forward"], ns["predict"], loss, history, POINTS, LABELS).live
    names = [frame.name for frame in live.frames]
    assert (names[0], names[-1]) == ("0", str(n_steps))
    assert [stop.label for stop in live.layout.sliders[0].steps] == names
    regions, last = live.data[0], live.frames[-1]
    corner = ns["forward"](history[-1], regions.x[-1], regions.y[0])["S"]
    assert last.data[0].z[0][-1] == pytest.approx(corner, abs=0.01)
    assert last.data[1].y[0] == pytest.approx(loss(history[-1]))


def test_a_long_history_is_sampled():
    steps, losses = loss_curve(lambda params: params["C3"], [{"C3": k} for k in range(1001)], 3)
    assert steps == losses == [0, 500, 1000]


def test_every_figure_has_a_description_and_labelled_axes(ns):
    trained = ns["trained"]
    for figure in (
        plot_layers(),
        plot_points(POINTS, LABELS),
        plot_activation(ns["sigmoid"]),
        plot_hinge(ns["hinge"]),
        plot_losses(ns["mean_loss"], {"a run": ns["history"]}),
        plot_hidden_layer(ns["forward"], trained, POINTS, LABELS),
        plot_restarts(ns["predict"], dict.fromkeys("abcd", trained), POINTS, LABELS),
    ):
        assert len(figure.description) > 40
        assert all(ax.get_xlabel() and ax.get_ylabel() for ax in figure.axes if ax.axison)
