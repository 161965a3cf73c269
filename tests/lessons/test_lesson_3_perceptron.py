"""The perceptron lesson's claims hold on the drawn images and, where present, on CIFAR-10.

Run with `-s` to see the learning-curve tables.
"""

import re
from pathlib import Path

import numpy as np
import pytest
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import train_test_split

from helpers.data.drawn import draw_planes_and_birds
from helpers.plots.perceptron import EDGE, image_behind_point, perceptron_sliders, plot_perceptrons
from helpers.plots.perceptron_history import is_one_run, lines_visited
from helpers.plots.perceptron_training import MOST_FRAMES, animate_training

PHOTOGRAPHS = Path(__file__).parents[3] / "shared" / "data" / "cifar10_plane_bird.npz"
NOTEBOOK_SEED = 4
ROUNDS = 500
# Mean and sd of the test error for each N, over 500 rounds, from UTS Machine Learning 2019.
# That course scales by all 10,000 images, so the comparison does too.
PUBLISHED = {10: (0.077, 0.068), 20: (0.041, 0.044), 50: (0.015, 0.020), 100: (0.005, 0.008)}


@pytest.fixture(scope="module")
def ns(lesson):
    return lesson("3_perceptron")


@pytest.fixture(scope="module", params=["drawn", "photographs"])
def features(request, ns):
    if request.param == "drawn":
        pixels, labels = draw_planes_and_birds()
    elif PHOTOGRAPHS.exists():
        with np.load(PHOTOGRAPHS) as arrays:
            pixels, labels = arrays["images"], arrays["labels"].astype(int)
    else:
        pytest.skip("The CIFAR-10 photographs are not beside the repository.")
    return ns["colour_sums"](pixels.transpose(0, 3, 1, 2).astype(np.float32) / 127.5 - 1), labels


def prepare(ns, features, seed, scale_by_all=False):
    """The notebook's steps: the (X, y) for training and for testing, then their easy subsets."""
    train, test, y_train, y_test = train_test_split(*features, train_size=1000, random_state=seed)
    yardstick = features[0] if scale_by_all else train
    full = [
        (ns["scale_by_training"](yardstick, sums)[1], y)
        for sums, y in ((train, y_train), (test, y_test))
    ]
    logistic = LogisticRegression().fit(*full[0])
    keep = [ns["confidently_right"](logistic.predict_proba(X)[:, 1], y, 0.55) for X, y in full]
    return full, [(X[rows], y[rows]) for (X, y), rows in zip(full, keep, strict=True)]


def error(ns, line, X, y):
    return np.mean(ns["predict"](X, *line) != y)


def test_the_filter_keeps_two_thirds_and_makes_them_separable(ns, features):
    (train, test), (easy, _) = prepare(ns, features, NOTEBOOK_SEED)
    assert 0.22 < 1 - LogisticRegression().fit(*train).score(*test) < 0.28
    assert 0.64 < len(easy[1]) / 1000 < 0.72
    assert error(ns, ns["fit"](*easy), *easy) == 0


def test_the_twenty_points_can_be_fitted_by_hand_and_within_the_animation(ns, features):
    _, ((X, y), _) = prepare(ns, features, NOTEBOOK_SEED)
    few = X[:20], y[:20]
    assert error(ns, (np.array([1, 0]), 0), *few) > 0
    assert error(ns, (np.array([-0.5, 1]), 0), *few) == 0
    errors = [error(ns, ns["fit"](*few, cap), *few) for cap in range(100)]
    assert errors[-1] == 0
    assert np.diff(errors).max() > 0


def test_fit_wanders_on_unfiltered_images_and_the_pocket_does_not(ns, features):
    (train, test), _ = prepare(ns, features, NOTEBOOK_SEED)
    plain = [error(ns, ns["fit"](*train, cap), *train) for cap in range(81)]
    pocket = [error(ns, ns["fit_pocket"](*train, cap), *train) for cap in range(81)]
    assert np.ptp(plain[-20:]) > 0.1
    assert np.array_equal(pocket, np.minimum.accumulate(plain))
    assert 0.22 < error(ns, ns["fit_pocket"](*train), *test) < 0.28


def learning_curves(ns, features, scale_by_all):
    """The test errors of every round for each N. A round makes its own split and filter."""
    rounds = []
    for seed in range(ROUNDS):
        _, (easy, easy_test) = prepare(ns, features, seed, scale_by_all)
        rounds.append(ns["learning_curve"](*easy, *easy_test, list(PUBLISHED)))
    table = dict(zip(PUBLISHED, np.transpose(rounds), strict=True))
    print("\nScaled by", "all the images" if scale_by_all else "the training set")
    for N, errors in table.items():
        print(f"N = {N}: mean {errors.mean():.4f}, sd {errors.std():.4f}")
    return table


def test_the_learning_curve_falls_from_seven_per_cent_to_one(ns, features):
    table = learning_curves(ns, features, scale_by_all=False)
    means = np.array([errors.mean() for errors in table.values()])
    assert 0.06 < means[0] < 0.085 and means[-1] < 0.01
    assert means[1:] / means[:-1] == pytest.approx([0.5, 0.4, 0.5], abs=0.12)


@pytest.mark.parametrize("features", ["photographs"], indirect=True)
def test_the_learning_curve_matches_the_published_table(ns, features):
    for N, errors in learning_curves(ns, features, scale_by_all=True).items():
        mean, sd = PUBLISHED[N]
        standard_error = np.sqrt(errors.var() / ROUNDS + sd**2 / 500)
        # The published figures are rounded to three places.
        assert errors.mean() == pytest.approx(mean, abs=3 * standard_error + 0.0005)
        assert errors.std() == pytest.approx(sd, rel=0.3)


def test_one_update_mends_the_toy_plane_and_spoils_a_bird(ns):
    X, y, before = ns["X_toy"], ns["y_toy"], (np.array([-1.0, 0.5]), 0.0)
    after = ns["update"](*before, X[0], y[0])
    assert [X[0] @ w + b for w, b in (before, after)] == pytest.approx([-0.5, 1.5])
    figure = plot_perceptrons(ns["predict"], X, y, {"Before": before, "After": after}, "A note.")
    assert figure.description.endswith("Before: 1 wrong. After: 1 wrong. A note.")
    ringed = [ax.collections[-1].get_offsets().tolist() for ax in figure.axes]
    assert ringed == [[X[0].tolist()], [X[2].tolist()]]


def test_the_sliders_redraw_even_with_zero_weights(ns):
    sliders = perceptron_sliders(ns["predict"], ns["X_toy"], ns["y_toy"])
    w0, w1, _, picture = sliders.live.children
    w0.value = 0
    assert "By hand: 2 wrong" in picture.value
    w1.value = 1
    assert "By hand: 0 wrong" in picture.value


def test_the_image_follows_the_chosen_row(ns):
    pixels, _ = draw_planes_and_birds(4)
    row, picture = image_behind_point(ns["X_toy"], ns["y_toy"], pixels).live.children
    row.value = 2
    assert "row 2: a bird at (0.70, -0.30)" in picture.value


def test_the_animation_ends_at_the_first_perfect_line_or_else_is_thinned(ns):
    X, y = ns["X_toy"], ns["y_toy"]
    history = [ns["fit"](X, y, cap) for cap in range(200)]
    frames = animate_training(ns["predict"], X, y, history).live.frames
    assert [len(frame.data[1].x) == 0 for frame in frames] == [False] * (len(frames) - 1) + [True]
    never_perfect = animate_training(ns["predict"], X, -y, history).live.frames
    assert len(never_perfect) == MOST_FRAMES and never_perfect[-1].name == "199"


AT_RANDOM = """
rng = np.random.default_rng(0)  # never reset, so each call takes a new path

def fit(X, y, max_updates):
    w, b = np.zeros(2), 0.0
    for _ in range(max_updates):
        mistakes = np.flatnonzero(np.where(X @ w + b > 0, 1, -1) != y)
        if len(mistakes):
            row = rng.choice(mistakes)
            w += y[row] * X[row]
            b += y[row]
    return w, b
"""


@pytest.mark.parametrize("weights", ["w", "v"])
def test_a_fit_that_picks_at_random_is_shown_as_one_run_or_else_says_so(ns, weights):
    X = np.random.default_rng(0).uniform(-1, 1, (30, 2))
    y, names = np.where(X[:, 1] > X[:, 0], 1, -1), {"np": np}
    exec(re.sub(r"\bw\b", weights, AT_RANDOM), names)
    history = lines_visited(names["fit"], X, y)
    assert len(history) > 3 and error(ns, history[-1], X, y) == 0
    assert is_one_run(history, X, y) == (weights == "w")
    shown = animate_training(ns["predict"], X, y, history)
    notes = [shown.live.to_json(), shown.still.description]
    assert ["separate run" in note for note in notes] == [weights == "v"] * 2


def test_the_lines_visited_are_those_that_each_cap_gives(ns, features):
    _, ((X, y), _) = prepare(ns, features, NOTEBOOK_SEED)
    history = lines_visited(ns["fit"], X[:20], y[:20])
    assert error(ns, history[-1], X[:20], y[:20]) == 0
    for cap, line in enumerate(history):
        assert np.append(*line) == pytest.approx(np.append(*ns["fit"](X[:20], y[:20], cap)))


def test_the_arrow_is_wholly_in_view(ns):
    lines = np.random.default_rng(0).normal(size=(12, 3))
    named = {str(k): (line[:2], line[2]) for k, line in enumerate(lines)}
    figure = plot_perceptrons(ns["predict"], ns["X_toy"], ns["y_toy"], named)
    arrows = [arrow.get_xy() for ax in figure.axes for arrow in ax.patches]
    assert len(arrows) >= 8 and np.abs(arrows).max() < EDGE
