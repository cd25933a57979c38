import pytest

from tests.faults import sweeps
from tests.faults.files import AWKWARD
from tests.faults.watch import run_cleanly


@pytest.mark.parametrize("name", AWKWARD)
def test_an_awkward_table_on_every_page(server, name):
    run_cleanly(server, sweeps.own_table(server.url, f"{name}.csv", AWKWARD[name]))


@pytest.mark.parametrize("seed", range(4))
def test_a_random_walk(server, seed):
    run_cleanly(server, sweeps.random_walk(server.url, seed, 60))


@pytest.mark.parametrize("path", sweeps.PATHS)
def test_each_control_at_both_ends(server, path):
    run_cleanly(server, sweeps.both_ends(server.url, path, n=100))


@pytest.mark.parametrize("path", sweeps.DATA_PATHS)
def test_every_built_in_set(server, path):
    run_cleanly(server, sweeps.every_data_set(server.url, path))


@pytest.mark.parametrize("slug", ["n", "noise", "seed"])
def test_the_data_bar_at_both_ends(server, slug):
    for path in sweeps.DATA_PATHS:
        for value in sweeps.ends(slug):
            run_cleanly(server, sweeps.one_link(server.url, path, **{slug: value}))
