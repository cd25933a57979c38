"""The pages, in the order of the menu."""

from typing import NamedTuple


class Page(NamedTuple):
    """`name` is that of its script and its folder. It opens on `data` unless some were chosen."""

    name: str
    title: str
    data: str = "blobs"
    # Whether, from the menu, it opens on the method whose controls were touched last.
    follows_last_method: bool = False

    @property
    def path(self) -> str:
        return "" if self.name == "playground" else self.name.replace("_", "-")

    @property
    def script(self) -> str:
        return f"pages/{self.name}.py"


MENU = {
    "": [Page("playground", "Playground"), Page("lessons", "Lessons")],
    "Step by step": [
        Page("kmeans", "k-means"),
        Page("dbscan", "DBSCAN and HDBSCAN"),
        Page("hierarchical", "Hierarchical"),
        Page("mixture", "Gaussian mixture"),
    ],
    "Judge": [Page("choose_k", "Choose k"), Page("compare", "Compare")],
    "At work": [
        Page("image", "Image colours"),
        Page("digits", "Digits", data="digits"),
        Page("heatmap", "Heatmap", data="votes"),
        Page("density", "Density and outliers", data="mixture-1d"),
    ],
    "Analyse": [
        Page("data", "Your data"),
        Page("find", "Find the clusters"),
        Page("results", "Profiles and export", follows_last_method=True),
    ],
}
PAGES = {page.path: page for group in MENU.values() for page in group}
