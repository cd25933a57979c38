"""What a download is made from."""

import re
from dataclasses import dataclass
from importlib.metadata import PackageNotFoundError, version
from pathlib import PurePosixPath

from clustering.data.tables import Table
from clustering.methods.registry import METHODS
from clustering.prepared_data import Data
from clustering.run import Run
from clustering_ui.features.results.analysis import Names


@dataclass(frozen=True, eq=False)
class Subject:
    """`table` is the uploaded file's. Other data have none, but may have an `about`."""

    data: Data
    run: Run
    names: Names
    table: Table | None = None
    with_truth: bool = True
    about: str = ""
    # The text of a table that was pasted, and so has no file.
    pasted: str | None = None

    @property
    def method_name(self) -> str:
        return METHODS[self.run.method].name

    @property
    def stem(self) -> str:
        """The start of every download's file name."""
        title = PurePosixPath(self.data.title).stem if self.table else self.data.title.lower()
        return re.sub(r"\W+", "-", title).strip("-")[:80] or "data"

    @property
    def csv_name(self) -> str:
        return f"{self.stem}-clusters.csv"


def versions(*packages: str) -> dict[str, str]:
    """The installed version of each package. A checkout that is run in place has none."""
    found = {}
    for package in packages:
        try:
            found[package] = version(package)
        except PackageNotFoundError:
            found[package] = "run from source"
    return found
