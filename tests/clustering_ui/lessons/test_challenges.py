"""Each challenge can be won and lost, and is not won as it opens."""

import numpy as np
import pytest

import clustering
from clustering_ui.lessons.catalogue import LESSONS, STEPS
from clustering_ui.lessons.marking import Attempt, mark
from clustering_ui.lessons.samples import SAMPLES
from clustering_ui.sources.drawing import GRID, Drawing

ISLANDS = SAMPLES["two-islands"].drawing


def stroke(n_points, left, right):
    random = np.random.default_rng(0)
    points = [random.uniform(left, right, n_points), random.normal(5, 0.15, n_points)]
    return np.column_stack(points) * GRID / 10


def drawn(*cells):
    return Drawing().with_cells(np.vstack(cells)).write()


# Changes to the opening state that win, and changes that lose.
PLAYS = {
    "trap": (
        [{"centers": "-2_8~-1_8~0_2~1_4"}],
        [{"centers": "-4_0~4_0~4_6~-4_10"}, {"centers": ""}, {"max_iter": "1"}, {"k": "2"}],
    ),
    "rings": (
        [{"eps": "0.15"}, {"eps": "0.25", "min_samples": "10"}],
        [{"eps": "0.05"}, {"eps": "0.2", "min_samples": "50"}, {"eps": "0.2", "noise": "0.01"}],
    ),
    "moons": (
        [{"linkage": "single"}],
        [
            {"linkage": "average"},
            {"linkage": "single", "n_clusters": "3"},
            {"data": "blobs", "n_clusters": "4"},
        ],
    ),
    "beat-dbscan": (
        [
            {"points": drawn(ISLANDS.cells, stroke(80, 3, 7))},
            {"points": SAMPLES["second-mystery"].drawing.write(), "k": "3"},
        ],
        [
            {"eps": "5"},
            {"k": "4"},
            {"k": "1"},
            {"points": drawn(stroke(300, 1, 9))},
            {"points": SAMPLES["first-mystery"].drawing.write()},
            {"points": Drawing().write()},
            {"data": "unequal-variance", "k": "3"},
            {"data": "upload"},
        ],
    ),
    "count-components": ([{"n_components": "5"}], [{"n_components": "3"}, {"n_components": "6"}]),
    "shape": ([{"covariance": "full"}, {"covariance": "tied"}], [{"covariance": "diag"}]),
    "catch-outliers": (
        [{"flag_percent": "0.35"}, {"flag_by": "absolute", "flag_below": "-8.7"}],
        [{"flag_percent": "0.1"}, {"flag_by": "absolute"}, {"planted": "100", "flag_percent": "1"}],
    ),
    "real-or-noise-1": ([{"k": "1"}], [{"k": "3"}, {"k": "1", "data": "uniform"}]),
    "real-or-noise-2": ([{"k": "3"}], [{"k": "1"}, {"k": "2"}]),
}


def play(name, changes):
    step = STEPS[f"challenges/{name}"]
    return mark(Attempt(step.key, "", tuple((step.query | changes).items())))


@pytest.mark.parametrize("name", [step.id for step in LESSONS["challenges"].steps])
def test_a_challenge_can_be_won_and_lost_and_opens_unsolved(name):
    wins, losses = PLAYS[name]
    for changes in wins:
        assert play(name, changes).won, changes
    for changes in [{}, *losses]:
        outcome = play(name, changes)
        assert not outcome.won, changes
        assert outcome.remark


def test_unhiding_a_fixed_control_does_not_help():
    outcome = play("trap", {"hide": "", "init": "random", "fit_seed": "4"})
    assert outcome == (False, "This task fixes fit_seed, init. Press Reset the page.")


def test_the_tools_that_the_hints_name_recover_what_made_each_sample():
    crossing = SAMPLES["crossing"]
    best = clustering.select_mixture(crossing.drawing.points, 9).best
    assert len(best.weights) == crossing.n_groups
    for name in ("first-mystery", "second-mystery"):
        sample = SAMPLES[name]
        assert clustering.choose_k(sample.drawing.points, 10).best_k == sample.n_groups
