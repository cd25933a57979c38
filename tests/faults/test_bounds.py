"""The bounds on memory and work, one at a time and without a server."""

import gc
import threading
import types
from functools import partial

import numpy as np
import pandas as pd
import pytest

from clustering import InputError, read_image
from clustering.data.dataset import Dataset
from clustering.evaluation.finding.found import Found
from clustering.images import reading
from clustering.prepared_data import Data
from clustering.run import Run
from clustering.units import BLOCK_CELLS, rounding_step
from clustering_ui.methods import fits
from clustering_ui.runtime import cache, jobs
from clustering_ui.runtime.keys import Call, Key
from clustering_ui.sources.drawing import Drawing, drawn_data
from tests.faults.files import normal, picture

MEGABYTE = np.zeros(10**6, np.uint8)


@pytest.mark.parametrize(
    "holder",
    [
        MEGABYTE[:1],
        [MEGABYTE, MEGABYTE, MEGABYTE[1:]],
        types.SimpleNamespace(inside={"deep": (MEGABYTE,)}),
        partial(len, MEGABYTE),
        np.array(["x" * 10**6, None], object),
    ],
)
def test_a_size_is_what_is_kept_alive(holder):
    assert cache.size_of(holder) == pytest.approx(10**6, rel=0.01)


def test_a_job_that_outlasts_its_tab_leaves_nothing_behind():
    owners = [threading.Event()]
    key = Key("table", 1, cache.owner_of(owners[0]))

    @cache.cached
    def outlast(key):
        owners.clear()
        gc.collect()
        cache.forget_departed()

    outlast(key)
    assert cache.peek(Call.of(outlast, (key,))) is None


def test_a_full_queue_turns_jobs_away_until_a_tab_leaves(monkeypatch):
    monkeypatch.setattr(jobs, "_QUICK", jobs.Pool("test", 1))
    monkeypatch.setattr(jobs, "MOST_JOBS", 2)
    gate = threading.Event()

    def work(data):
        return gate.wait(30) and data

    slots = [jobs.Slot() for _ in range(3)]
    assert not any(slots[n].request(work, (n,), 0, False) for n in range(3))
    assert [slot.turned_away for slot in slots] == [False, False, True]
    del slots[1]
    slots[1].request(work, (2,), 0, False)
    gate.set()
    assert not slots[1].turned_away
    assert slots[1].future.result() == 2


def test_dbscan_refuses_what_would_take_hours(monkeypatch):
    monkeypatch.setattr("clustering.methods.dbscan.MOST_SECONDS", 1e-10 * 50.5**2 * 16)
    frame = pd.DataFrame(normal(51, 16)).add_prefix("x")
    data = Data.of("many features", "", Dataset.of(frame), "none", {})
    with pytest.raises(InputError, match="at most 50 rows"):
        fits.fitted_of(data, Run.of("dbscan", {"eps": 1, "min_samples": 3}))


@pytest.mark.parametrize("scale", [1e-90, 1e90])
def test_the_verdict_is_the_same_in_extreme_units(scale):
    points = normal(40, 2) + 9 * (np.arange(40) % 2)[:, None]
    assert Found.of(points * scale).grouping.borders == Found.of(points).grouping.borders != ()


def test_webp_has_a_lower_limit(monkeypatch):
    monkeypatch.setitem(reading.MOST_MEGAPIXELS, "WEBP", ("WebP", 50 * 50 / 10**6))
    assert read_image(picture(50, "WEBP")).shape == (50, 50, 3)
    assert read_image(picture(51, "PNG")).shape == (51, 51, 3)
    with pytest.raises(InputError, match="limit for WebP"):
        read_image(picture(51, "WEBP"))


def test_a_grid_is_confirmed_to_the_last_row_of_a_large_table():
    points = normal(BLOCK_CELLS + 5, 1).round(1)
    assert rounding_step(points) == 0.1
    points[-1] += 0.03
    assert rounding_step(points) is None


@pytest.mark.parametrize("seed", range(3))
def test_a_damaged_drawing_gives_finite_data_or_a_message(seed):
    random, n_usable = np.random.default_rng(seed), 0
    for _ in range(100):
        text = list(Drawing.copy_of(normal(random.integers(1, 6), 2)).write())
        damage = ["~", "e89", "e-89", "-", "=", "nan", "", "é", "A", "9"]
        for place in random.integers(len(text), size=random.integers(1, 3)):
            text[place] = random.choice(damage)
        try:
            drawing = Drawing.read("".join(text))
        except ValueError as error:
            assert "drawing" in str(error)  # noqa: PT017
            continue
        try:
            assert np.isfinite(drawn_data(drawing).view.xy).all()
        except InputError:
            continue
        n_usable += 1
    assert n_usable > 5
