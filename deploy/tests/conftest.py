from tests.e2e.conftest import browser, lab, new_lab, playwright

__all__ = ["browser", "lab", "new_lab", "playwright"]
