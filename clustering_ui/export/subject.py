"""What a download is made from."""

import re
from dataclasses import dataclass, replace
from importlib.metadata import PackageNotFoundError, version
from pathlib import PurePosixPath

from clustering.data.catalogue import CATALOGUE
from clustering.data.tables import Table
from clustering.methods.registry import METHODS
from clustering.prepared_data import Data
from clustering.run import Run
from clustering_ui.features.results.analysis import Names
from clustering_ui.session.inbox import PASTED
from clustering_ui.settings.settings import Settings
from clustering_ui.widgets.data_picker import about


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

    @classmethod
    def of(cls, settings: Settings, run: Run, names: Names) -> "Subject":
        subject = cls(settings.data, run, names, with_truth=settings.shows_truth)
        if upload := settings.own_table:
            pasted = (
                upload.file.content.decode() if upload.file and upload.filename == PASTED else None
            )
            return replace(subject, table=upload.table, pasted=pasted)
        entry = CATALOGUE.get(settings["data"])
        credit = f"Source: {entry.credit}" if entry and entry.credit else ""
        return replace(subject, about=f"{about(settings)} {credit}".strip())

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
