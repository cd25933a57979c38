import numpy as np
import pandas as pd
import pytest

import clustering
from clustering.data.catalogue import CATALOGUE, Recipe
from clustering.data.dataset import Dataset
from clustering.data.projection import project
from tests.known import ANSWERS, built_in

GENERATED = [slug for slug, entry in CATALOGUE.items() if isinstance(entry.source, Recipe)]


def test_the_lab_recipes_give_the_lab_rows():
    for slug in ("blobs", "unequal-size", "unequal-variance", "anisotropic", "four-blobs"):
        assert built_in(slug)[0] == pytest.approx(ANSWERS[slug]["first_row"], rel=1e-12)
    assert built_in("mixture-1d")[:3, 0] == pytest.approx(ANSWERS["mixture-1d"]["first_3"])
    assert np.isnan(built_in("votes")).sum() == ANSWERS["votes"]["n_missing"]


@pytest.mark.parametrize("slug", GENERATED)
def test_generated_sets_follow_n_noise_and_seed(slug):
    def draw(**options):
        return clustering.load_dataset(slug, **options).frame["x"]

    assert [len(draw(n=n)) for n in (10, 333, 100_000)] == [10, 333, 100_000]
    assert draw(seed=5).equals(draw(seed=5))
    assert not draw(seed=5).equals(draw(seed=6))
    assert not draw(noise=0.33).equals(draw())


def test_preparing_scales_and_says_so():
    prepared = clustering.prepare(clustering.load_dataset("penguins"))
    assert prepared.values.shape == (342, 4)
    assert prepared.values.std(axis=0) == pytest.approx(1)
    assert "2 of 344" in prepared.notes[0]
    assert "standardised" in prepared.notes[1]


def test_preparing_fills_in_rather_than_discard_much_of_a_table():
    frame = pd.DataFrame({"a": [1, 2, 9, np.nan], "b": [4, np.nan, 6, 11]})
    prepared = clustering.prepare(Dataset.of(frame), scaling="none")
    assert prepared.values.tolist() == [[1, 4], [2, 6], [9, 6], [2, 11]]


@pytest.mark.parametrize(("d", "kind"), [(1, "strip"), (2, "plane"), (5, "pca")])
def test_a_view_maps_new_points_as_it_did_the_rows(d, kind):
    X = np.random.default_rng(0).normal(50, 1, (40, d))
    view = project(X, list("abcde")[:d])
    assert view.kind == kind
    np.testing.assert_allclose(view.project(X)[:, :d], view.xy[:, :d])
