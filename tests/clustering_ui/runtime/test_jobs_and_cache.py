import gc
import io
import threading
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from PIL import Image

from clustering import InputError
from clustering_ui.features.image.pictures import Picture, photo
from clustering_ui.runtime import cache
from clustering_ui.runtime.jobs import HEAVY_CELLS, Slot
from clustering_ui.runtime.keys import Call, Key


@pytest.fixture
def gated(request):
    """A cached function that records its calls and blocks until its gate opens."""

    def work(data, value):
        work.calls.append(value)
        work.started.set()
        assert work.gate.wait(30)
        return data, value

    work.__qualname__ = request.node.name
    work.calls, work.gate, work.started = [], threading.Event(), threading.Event()
    yield cache.cached(work)
    work.gate.set()


def test_a_drag_builds_no_backlog_and_shows_what_finished_on_the_way(gated):
    slot = Slot()
    assert not slot.request(gated, ("data", 1), 0, False)
    gated.started.wait()
    for value in (2, 3, 4):
        assert not slot.request(gated, ("data", value), 0, False)
    gated.gate.set()
    slot.future.result()
    gated.gate.clear()
    assert not slot.request(gated, ("data", 5), 0, False)
    assert slot.latest == ("data", 1)
    gated.gate.set()
    slot.future.result()
    assert slot.request(gated, ("data", 5), 0, False)
    assert (slot.latest, gated.calls) == (("data", 5), [1, 5])


def test_a_result_is_never_shown_for_other_data(gated):
    slot = Slot()
    gated.gate.set()
    assert slot.request(gated, ("old", 1), 30, False)
    gated.gate.clear()
    assert not slot.request(gated, ("new", 1), 0, False)
    assert slot.latest is None


@pytest.mark.parametrize(
    ("key", "slow"),
    [("data", True), (Key("table", 10**6), False), ((Key("photograph", 10**7), "derived"), False)],
)
def test_slow_and_costly_jobs_leave_the_quick_pool_free(gated, key, slow):
    # A slot that is dropped cancels its job, so these are kept.
    slots = [Slot() for _ in range(20)]
    for value, slot in enumerate(slots):
        slot.request(gated, (key, value), 0, slow)
    assert Slot().request(cache.cached(lambda data: 1), (gated.__qualname__,), 5, False)


def test_a_large_photograph_is_costly_and_a_built_in_one_is_not():
    file = io.BytesIO()
    Image.new("RGB", (2000, 1500)).save(file, "PNG")
    assert photo("china").key.cost < HEAVY_CELLS < Picture.read("a.png", file.getvalue()).key.cost


def test_an_error_reaches_the_panel_and_the_slot_recovers():
    @cache.cached
    def picky(data, value):
        if value < 0:
            raise InputError("negative")
        return value

    slot = Slot()
    with pytest.raises(InputError):
        slot.request(picky, ("data", -1), 30, False)
    assert slot.request(picky, ("data", 2), 30, False)


def test_callers_that_arrive_together_share_one_computation(gated):
    with ThreadPoolExecutor(8) as pool:
        results = [pool.submit(gated, "data", 1) for _ in range(8)]
        gated.started.wait()
        gated.gate.set()
    assert {result.result() for result in results} == {("data", 1)}
    assert gated.calls == [1]


def test_the_cache_is_bounded_in_bytes():
    large = cache.cached(lambda n: np.empty(cache.CACHE_BYTES // 3, np.uint8))
    for n in range(4):
        large(n)
    assert [cache.peek(Call.of(large, (n,))) is not None for n in (0, 3)] == [False, True]


def test_private_results_go_with_their_owner():
    owner = threading.Event()
    key, shout = Key("table", 1, cache.owner_of(owner)), cache.cached(lambda key: str(key).upper())
    shout(key)
    assert cache.peek(Call.of(shout, (key,)))
    del owner
    gc.collect()
    shout("anything else")
    assert cache.peek(Call.of(shout, (key,))) is None
