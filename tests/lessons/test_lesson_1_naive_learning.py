"""The figures that the naive-learning lesson quotes, from its own code, and its plots."""

from itertools import product

import numpy as np
import pytest

from helpers.plots.hypotheses import MOST_PANELS, plot_grid, plot_hypotheses, plot_samples
from helpers.plots.hypotheses_lines import explore_lines, plot_line

SURVIVORS = [216, 217, 248, 249, 472, 473, 504, 505]
UNSEEN = np.array([[0, 0], [0, 1], [2, 2]])
ANGLES = list(range(7, 360, 10))
THRESHOLDS = [step / 20 for step in range(-29, 30, 2)]


@pytest.fixture
def ns(lesson):
    return lesson("1_naive_learning")


@pytest.fixture
def training(ns):
    return ns["X_train"], ns["y_train"]


def line_ids(ns, angles, thresholds):
    grid = ns["grid_array"](3)
    return {
        int("".join(map(str, ns["line_labels"](grid, angle, threshold, 3))), 2)
        for angle, threshold in product(angles, thresholds)
    }


def labelling(ns, h):
    return [ns["hypothesis_label"](h, index, 3) for index in range(9)]


def samples_right(ns, h):
    return sum(
        ns["predict_trained"]([h], x, 3) == [label]
        for x, label in zip(ns["X_train"], ns["y_train"], strict=True)
    )


def test_lists_and_arrays_share_one_grid_order(ns):
    assert np.array_equal(ns["grid_list"](4), ns["grid_array"](4))


def test_each_sample_halves_the_hypotheses_until_eight_survive(ns, training):
    X, y = training
    assert ns["count_hypotheses"](3) == 512
    assert [len(ns["fit"](X[:n], y[:n], 3)) for n in range(1, 7)] == [256, 128, 64, 32, 16, 8]
    assert ns["fit"](X, y, 3) == SURVIVORS


def test_the_vote_is_unanimous_where_seen_and_even_elsewhere(ns, training):
    survivors = ns["fit"](*training, 3)
    for x, label in zip(*training, strict=True):
        assert ns["predict_trained"](survivors, x, 3) == [label] * 8
    for x in UNSEEN:
        assert sorted(ns["predict_trained"](survivors, x, 3)) == [0] * 4 + [1] * 4


@pytest.mark.parametrize("seed", range(10))
def test_counting_and_building_agree_with_searching(ns, seed):
    rng = np.random.default_rng(seed)
    X, y = rng.uniform(-1, 3, size=(4, 2)), rng.integers(2, size=4)
    found = ns["fit"](X, y, 3)
    assert ns["count_consistent"](X, y, 3) == len(found)
    if found:
        choices = product((0, 1), repeat=len(found).bit_length() - 1)
        assert [ns["build_consistent"](X, y, 3, list(free)) for free in choices] == found


@pytest.mark.parametrize("N", [8, 10, 50])
def test_ids_and_counts_are_exact_beyond_64_bits(ns, training, N):
    X, y = training
    assert ns["count_consistent"](X, y, N) == 2 ** (N * N - 6)
    h = ns["build_consistent"](X, y, N, [1] * (N * N - 6))
    assert (h.bit_length(), h.bit_count()) == (N * N, N * N - 2)
    assert [ns["predict_trained"]([h], x, N)[0] for x in X] == y.tolist()


def test_18_lines_through_the_centre_and_their_opposites_give_10_labellings(ns):
    # Lines of slope tan(0°), tan(10°), ..., with the vertical one's slope capped at 9999.
    slopes = np.minimum(np.tan(np.radians(np.arange(0, 180, 10))), 9999)
    angles = np.degrees(np.arctan2(-1, slopes))
    below = line_ids(ns, angles, [1e-9])  # so that rounding cannot lift a point off its line
    ids = below | {511 - h for h in below}
    assert len(ids) == 10
    assert max(samples_right(ns, h) for h in ids) == 5


def test_the_lessons_lines_through_the_centre_miss_only_the_centre(ns, training):
    X, y = training
    assert len(line_ids(ns, ANGLES, [0])) == 8
    line = ns["fit_line"](X, y, ANGLES, [0], 3)
    assert X[ns["line_labels"](X, *line, 3) != y].tolist() == [[1, 1]]


def test_lines_give_58_labellings_of_which_5_fit(ns):
    ids = line_ids(ns, ANGLES, THRESHOLDS)
    assert len(ids) == 58
    assert line_ids(ns, np.arange(0.5, 360, 3), np.linspace(-1.5, 1.5, 100)) == ids
    fitting = [h for h in ids if samples_right(ns, h) == 6]
    assert len(fitting) == 5
    assert [sum(ns["predict_trained"](fitting, x, 3)) for x in UNSEEN] == [4, 2, 3]


def test_no_quoted_count_rests_on_a_rounding_error(ns):
    grid = ns["grid_array"](3)
    for angle, threshold in product(ANGLES, THRESHOLDS):
        low, high = (ns["line_labels"](grid, angle, threshold + d, 3) for d in (-1e-5, 1e-5))
        assert np.array_equal(low, high)


@pytest.mark.parametrize(
    ("rule", "percent"),
    [
        (lambda x0, x1: x0 + 2 * x1 > 65, 97),
        (lambda x0, x1: (x0 - 24.5) ** 2 + (x1 - 24.5) ** 2 < 20**2, 59),
    ],
    ids=["straight", "round"],
)
def test_a_line_generalises_only_where_the_rule_is_straight(ns, rule, percent):
    grid = ns["grid_array"](50)
    truth = rule(*grid.T)
    seen, unseen = np.split(np.random.default_rng(0).permutation(2500), [30])
    line = ns["fit_line"](grid[seen], truth[seen], ANGLES, list(range(-35, 36)), 50)
    right = ns["line_labels"](grid[unseen], *line, 50) == truth[unseen]
    assert round(100 * right.mean()) == percent


def test_a_panel_puts_each_label_at_its_grid_point(ns, training):
    figure = plot_hypotheses({h: labelling(ns, h) for h in SURVIVORS}, *training)
    assert [ax.get_title() for ax in figure.axes] == [f"id {h}" for h in SURVIVORS]
    image = figure.axes[0].images[0]
    assert image.origin == "lower"
    assert [image.get_array()[x1, x0] for x0, x1 in training[0]] == training[1].tolist()
    assert "216 says 011011000" in figure.description


def test_too_many_or_no_hypotheses_are_said_in_words(ns, training):
    many = plot_hypotheses({h: labelling(ns, h) for h in range(80)}, *training)
    assert len(many.axes) == MOST_PANELS
    assert "of 80" in many.get_suptitle()
    assert "no hypotheses" in plot_hypotheses({}, *training).description


def test_the_grid_and_the_samples_are_described(ns, training):
    assert "from (0, 0) to (2, 2)" in plot_grid(ns["grid_list"](3)).description
    assert "label 0 at (0, 2)" in plot_samples(*training, 3).description


def test_the_drawn_line_is_where_the_labels_change(ns, training):
    figure = plot_line(ns["line_labels"], 30, 0.6, ns["grid_array"](3), *training)
    ends = figure.axes[0].lines[0].get_xydata()
    assert ns["line_labels"](ends, 30, 0.599, 3).all()
    assert not ns["line_labels"](ends, 30, 0.601, 3).any()
    assert "3 of 6 samples right" in figure.description


def test_the_sliders_reach_a_line_that_fits(ns, training):
    shown = explore_lines(ns["line_labels"], ns["grid_array"](3), *training)
    angle, threshold, picture = shown.live.children
    assert "3 of 6 samples right" in shown.still.description
    angle.value, threshold.value = 300, -0.2
    assert "6 of 6 samples right" in picture.value
