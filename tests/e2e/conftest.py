import pytest
from playwright.sync_api import sync_playwright

from clustering_ui.features.pages import PAGES
from tests.browser import Lab, launch, serve
from tests.slow_network import delayed

ROUND_TRIP_SECONDS = 0.08
# Between them these have sliders, a player, the column editor, a verdict and tables.
TYPICAL_PAGES = ["kmeans", "data", "find", "results"]


def pytest_generate_tests(metafunc):
    if "each_page" in metafunc.fixturenames:
        every = metafunc.config.getoption("--every-page")
        metafunc.parametrize("each_page", list(PAGES) if every else TYPICAL_PAGES)


@pytest.fixture(scope="session")
def server():
    with serve() as running:
        yield running


@pytest.fixture(scope="session")
def slow_url(server):
    with delayed(server.url, ROUND_TRIP_SECONDS) as url:
        yield url


@pytest.fixture(scope="session")
def playwright():
    with sync_playwright() as started:
        yield started


@pytest.fixture(scope="session")
def browser(playwright):
    return launch(playwright)


@pytest.fixture(scope="session")
def browser_without_webgl(playwright):
    return launch(playwright, webgl=False)


@pytest.fixture
def new_lab(browser, server, slow_url, pytestconfig):
    """Opens tabs. None may hit a script error, an unexpected exception or another origin."""
    labs, logged = [], len(server.log.read_text())

    usual_url = slow_url if pytestconfig.getoption("--slow-network") else server.url

    def open_tab(browser=browser, url=usual_url, **options):
        labs.append(Lab(browser, url, **options))
        return labs[-1]

    yield open_tab
    for lab in labs:
        lab.close()
    assert [problem for lab in labs for problem in lab.problems] == []
    log = server.log.read_text()[logged:]
    assert "Unexpected" not in log, log
    assert "Traceback" not in log, log


@pytest.fixture
def lab(new_lab):
    return new_lab()
