"""The model-complexity lesson's figures, reproduced with its own code."""

import numpy as np
import pytest
from sklearn.tree import DecisionTreeClassifier

from helpers.data.iris import load_iris
from helpers.plots.trees import plot_flowers, plot_tree_regions
from helpers.plots.trees_errors import plot_error_against_depth, plot_rounds
from helpers.plots.trees_record import print_record, winner

TICKS, SIMPLE, COMPLEX, ROUNDS = 50, 2, 100, 200


@pytest.fixture
def ns(lesson):
    return lesson("2_model_complexity")


@pytest.fixture
def snapped(ns):
    iris = load_iris()
    X, y = ns["select_flowers"](iris.data, iris.target, 0, 1)
    return ns["snap_to_grid"](ns["scale_to_unit"](X), TICKS), y


@pytest.fixture
def flowers(ns, snapped):
    return ns["majority_vote"](*snapped)


@pytest.fixture
def run(ns, flowers):
    def run(n_train, noise, depths=(SIMPLE, COMPLEX), rounds=ROUNDS):
        repeat = ns["repeat_experiment"]
        return np.array([repeat(*flowers, n_train, noise, depth, rounds) for depth in depths])

    return run


def test_100_flowers_become_83_points_by_unanimous_votes(snapped, flowers):
    X, y = snapped
    points, _ = flowers
    assert (len(X), len(points)) == (100, 83)
    assert len(np.unique(np.column_stack([X, y]), axis=0)) == 83
    assert (points.min(), points.max()) == (0, TICKS - 1)


def test_the_first_tree_gets_two_points_wrong(ns, flowers):
    points, labels = flowers
    e_in, _ = ns["tree_errors"](points, points, labels, labels, SIMPLE)
    assert e_in == pytest.approx(2 / 83)


def test_the_figures_quoted_for_noisy_labels(run):
    simple, complex_ = run(40, 0.15)
    assert simple.mean(axis=0) == pytest.approx([0.136, 0.238], abs=0.0005)
    assert complex_.mean(axis=0) == pytest.approx([0, 0.287], abs=0.0005)
    assert np.sum(complex_[:, 1] < simple[:, 1]) == 30


def test_errors_averaged_over_noise_seeds(run):
    # The targets come from 40 noise draws, which leaves them a standard error of about 0.007.
    simple, complex_ = run(40, 0.15, rounds=1000)
    assert simple[:, 1].mean() == pytest.approx(0.232, abs=0.014)
    assert complex_[:, 1].mean() == pytest.approx(0.280, abs=0.014)
    assert winner(simple, complex_) == "simple"


def test_the_complex_tree_wins_without_noise(run):
    simple, complex_ = run(40, 0.0, rounds=500)
    assert simple[:, 1].mean() == pytest.approx(0.080, abs=0.004)
    assert complex_[:, 1].mean() == pytest.approx(0.071, abs=0.004)
    assert winner(simple, complex_) == "complex"


def test_more_data_closes_only_the_simple_trees_gap(run):
    few, many = run(10, 0.15), run(70, 0.15)
    assert (winner(*few), winner(*many)) == ("too close to call", "simple")
    assert np.diff(few.mean(axis=1)).ravel() == pytest.approx([0.239, 0.314], abs=0.0005)
    assert np.diff(many.mean(axis=1)).ravel() == pytest.approx([0.044, 0.278], abs=0.0005)


def test_training_error_falls_with_depth_while_test_error_turns(run):
    depths = range(1, 9)
    errors = run(40, 0.15, depths)
    e_in, e_test = errors.mean(axis=1).T
    assert (np.diff(e_in) < 0).all()
    assert min(e_test[0], e_test[-1]) > e_test[1] + 0.03
    assert e_test.min() > 0.15
    assert "lowest at depth 2" in plot_error_against_depth(depths, errors, 0.15).description


def test_regions_tint_each_grid_point_by_its_prediction(flowers):
    points, labels = flowers
    tree = DecisionTreeClassifier(max_depth=COMPLEX, random_state=0).fit(points, labels)
    (image,) = plot_tree_regions([tree], points, labels, TICKS).axes[0].images
    assert np.array_equal(image.get_array()[points[:, 1], points[:, 0]], 2 * labels - 1)
    assert list(image.get_extent()) == [-0.5, 49.5, -0.5, 49.5]


def test_only_flipped_points_that_are_drawn_get_a_ring():
    figure = plot_flowers([[0, 1], [2, 3], [2, 1]], [0, 1, 1], 5, flipped=[[2, 3], [0, 3]])
    assert figure.axes[0].collections[-1].get_offsets().tolist() == [[2, 3]]
    assert figure.png


def test_a_tied_round_is_a_win_for_neither_tree():
    simple, complex_ = [[0, 0.1], [0, 0.2], [0, 0.1], [0, 0.4]], [[0, 0.2]] * 4
    texts = [text.get_text() for text in plot_rounds(simple, complex_).axes[0].texts]
    assert texts == ["simple tree wins: 2", "complex tree wins: 1"]


def test_the_record_prints_means_gaps_and_the_winner(capsys):
    print_record({(40, 0.15): ([[0.1, 0.2], [0.2, 0.3]], [[0, 0.4], [0, 0.5]])})
    row = capsys.readouterr().out.splitlines()[-1]
    assert " ".join(row.split()) == "40 0.15 0.150 0.250 0.100 0.000 0.450 0.450 simple"


def test_one_round_decides_nothing():
    assert winner([[0, 0.1]], [[0, 0.9]]) == "too close to call"
