"""Links that teachers have handed out. Add to them, but never edit one to make it pass."""

from collections import Counter
from urllib.parse import parse_qsl, urlsplit

import pytest

from clustering_ui.features.kmeans import steps as lloyd
from clustering_ui.features.pages import PAGES
from clustering_ui.methods.fits import model_of
from clustering_ui.settings.links import read_query
from clustering_ui.settings.settings import Settings

# A square of four points at the origin, a pair near (100, 100), and one at (50, 400).
SEVEN = "data=drawing&points=0~0~4096~AAAAAAACACAAACACBkBkBkBmAyGQ"


def opened(link):
    address = urlsplit(link)
    query = dict(parse_qsl(address.query))
    chosen, notices = read_query(query)
    assert notices == []
    assert chosen.keys() == query.keys() - {"v"}
    return Settings(chosen, default_data=PAGES[address.path[1:]].data)


@pytest.mark.parametrize(
    ("link", "method", "sizes", "n_noise"),
    [
        (
            "/?v=1&data=blobs&n=300&noise=0.6&seed=0&fit_seed=0&k=4&metric=euclidean&start=best",
            "kmeans",
            [75, 75, 75, 75],
            0,
        ),
        ("/results?v=1&data=iris&k=3&method=kmeans&scaling=none", "kmeans", [38, 50, 62], 0),
        (
            "/hierarchical?v=1&data=iris&cut=count&linkage=complete&n_clusters=3&scaling=none",
            "hierarchical",
            [28, 50, 72],
            0,
        ),
        (f"/dbscan?v=1&eps=2&min_samples=2&step=3&{SEVEN}", "dbscan", [2, 4], 1),
    ],
)
def test_a_link_gives_its_clusters(link, method, sizes, n_noise):
    settings = opened(link)
    counts = Counter(model_of(settings.data, settings.run(method)).labels.tolist())
    assert counts.pop(-1, 0) == n_noise
    assert sorted(counts.values()) == sizes


def test_a_link_draws_the_same_sample():
    settings = opened("/?v=1&data=blobs&n=300&noise=0.6&seed=0")
    assert settings.data.values[0] == pytest.approx([0.8369, 2.1364], abs=1e-4)


def test_a_lesson_in_a_link():
    settings = opened(
        "/kmeans?v=1&centers=0_0~50_400&classes=0&hide=classes.k&init=hand&k=2"
        f"&prompt=Is+this+the+best%3F&step=1&{SEVEN}"
    )
    assert (settings["prompt"], settings["step"], settings.shows_truth) == (
        "Is this the best?",
        1,
        False,
    )
    assert "k" in settings.hidden
    setup = lloyd.Setup.of(settings)
    centers = lloyd.history_of(settings.data, setup)[0].fit.centers
    assert centers.ravel() == pytest.approx([204 / 6, 206 / 6, 50, 400])
