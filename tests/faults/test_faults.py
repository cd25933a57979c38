"""Quick versions of the fault tests, on one real server. `make test-faults` runs the long ones."""

import asyncio

import pytest

from clustering_ui.errors import BUSY, UNEXPECTED
from tests import socket_client
from tests.faults import files, planted, sweeps
from tests.faults.watch import capped_server, crashed, run_cleanly
from tests.socket_client import Tab


@pytest.fixture(scope="module")
def server():
    with capped_server(planted.COMMAND) as running:
        yield running


def in_a_tab(server, journey):
    async def run():
        async with Tab(server.url) as tab:
            await journey(tab)

    socket_client.run(run())


async def until_nothing_is_held(url):
    async with Tab(url) as tab, asyncio.timeout(20):
        await tab.open("/?planted=1")
        while any(tab.elements["held"].props["counts"]):
            await asyncio.sleep(0.3)
            await tab.open("/?planted=1")


@pytest.mark.parametrize("place", ["callback", "panel-callback", "listener", "job", "download"])
def test_an_unexpected_error_is_plain_and_logged_without_data(server, place):
    async def journey(tab):
        await tab.open("/?planted=1")
        if place == "download":
            assert await tab.download(place) is None
            return
        if place == "listener":
            await tab.gesture(place, type="click")
        else:
            await tab.set_widget(place, trigger_value=True)
        await tab.settle()
        assert [alert.replace("\\", "") for alert in tab.alerts] == [UNEXPECTED]

    start = len(server.log.read_text())
    in_a_tab(server, journey)
    log = server.log.read_text()[start:]
    assert "in fail" in log
    assert "81234" not in log


def test_two_users_never_see_each_others_data(server):
    """The files have one name, and differ in one cell."""

    async def exported(cell):
        values = files.normal(40, 2).round(2)
        values[20, 1] = cell
        async with Tab(server.url) as tab:
            await sweeps.send(tab, "same.csv", files.csv(values))
            await sweeps.visit(tab, "/results", data="upload")
            table = await tab.download("download-csv")
            await sweeps.visit(tab, "/", data="upload")
            return table, tab.elements["kmeans-scatter"].props["figure"]

    async def both():
        return await asyncio.gather(exported(1.111), exported(2.222))

    (first, first_figure), (second, second_figure) = socket_client.run(both())
    assert (b"1.111" in first, b"2.222" in first) == (True, False)
    assert (b"1.111" in second, b"2.222" in second) == (False, True)
    assert first_figure != second_figure


def test_a_download_survives_other_peoples_reruns(server):
    async def journey(tab):
        async with Tab(server.url) as other:

            async def reruns():
                for _ in range(3):
                    await other.open("/?planted=1")

            await sweeps.visit(tab, "/results", data="iris")
            assert len((await tab.download("download-csv", reruns)).splitlines()) == 1 + 150

    in_a_tab(server, journey)


def test_closed_tabs_free_their_uploads_results_and_jobs(server):
    async def journey():
        await until_nothing_is_held(server.url)
        async with Tab(server.url) as tab:
            await sweeps.send(tab, "a.png", files.picture(100, "PNG"), "/image")
            await sweeps.send(tab, "a.csv", files.csv(files.normal(50, 2)))
            await sweeps.visit(tab, "/results", data="upload")
            await tab.open("/?planted=1")
            n_uploads, n_results, _ = tab.elements["held"].props["counts"]
            assert (n_uploads, n_results > 0) == (2, True)
        await until_nothing_is_held(server.url)

    socket_client.run(journey())


def test_a_busy_server_says_so_keeps_the_old_data_and_recovers(server):
    large = files.digits(planted.UPLOAD_BYTES // 300, 8)

    async def journey(tab):
        await until_nothing_is_held(server.url)
        await sweeps.send(tab, "mine.csv", files.csv(files.normal(37, 2)))
        async with Tab(server.url) as other:
            await sweeps.send(other, "theirs.csv", large)
            assert other.query.startswith("data=upload")
            for name, content in (("a.csv", large), ("b.csv", large * 10)):
                await tab.upload(name, content)
                assert BUSY in tab.alerts[0].replace("\\", "")
            await sweeps.visit(tab, "/results", data="upload")
            assert len((await tab.download("download-csv")).splitlines()) == 1 + 37
            await sweeps.send(tab, "a.png", files.picture(800, "PNG"), "/image")
            assert BUSY in tab.alerts[0].replace("\\", "")
        async with asyncio.timeout(60):
            while tab.alerts:
                await asyncio.sleep(0.5)
                await sweeps.send(tab, "a.csv", large)

    in_a_tab(server, journey)


def test_files_past_a_limit_or_cut_short_are_refused_with_the_reason(server):
    async def journey(tab):
        await until_nothing_is_held(server.url)
        for name in ("columns.csv", "cut.xlsx", "cut.parquet", "pixels.png", "cut.png"):
            await sweeps.refused(tab, name)

    in_a_tab(server, journey)


@pytest.mark.parametrize("name", ["one-row", "all-rows-equal"])
def test_an_awkward_table_on_every_page(server, name):
    run_cleanly(server, sweeps.own_table(server.url, f"{name}.csv", files.AWKWARD[name]))


def test_a_short_random_walk(server):
    run_cleanly(server, sweeps.random_walk(server.url, 0, 8))


def test_a_malformed_gesture_leaves_the_page_standing(server):
    async def journey(tab):
        await sweeps.visit(tab, "/kmeans")
        await tab.gesture("player", type="drag", figure=0, x="?", index=None)
        assert crashed(tab)
        tab.alerts = []
        await tab.slide("k", 4)
        await tab.settle()
        assert (tab.alerts, "k=4" in tab.query) == ([], True)

    in_a_tab(server, journey)


def test_a_gesture_from_a_control_that_has_just_gone_is_ignored(server):
    async def journey(tab):
        await sweeps.visit(tab, "/digits", digit_k=11)
        await tab.slide("digit_k", 10)
        await tab.slide("fit_seed", 5)
        assert (tab.alerts, "fit_seed" in tab.query) == ([], False)

    in_a_tab(server, journey)
