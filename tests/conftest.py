# Pages and lessons declare their own parameters, and any test may read a link that holds them.
import clustering_ui.lessons  # noqa: F401


def pytest_addoption(parser):
    about = "give every browser test 80 ms of round trip"
    parser.addoption("--slow-network", action="store_true", help=about)
    about = "check accessibility and shared links on every page, which takes minutes longer"
    parser.addoption("--every-page", action="store_true", help=about)
