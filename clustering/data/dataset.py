"""A table together with what its columns are for."""

from collections.abc import Mapping
from dataclasses import dataclass

import pandas as pd


@dataclass(frozen=True, eq=False)
class Dataset:
    """`roles` gives columns one of "feature", "name", "class" and "ignored".

    If it `holds_distances`, its features are a square matrix of distances between its rows.
    """

    frame: pd.DataFrame
    roles: Mapping[str, str]
    holds_distances: bool = False

    @classmethod
    def of(cls, frame: pd.DataFrame, **special: str) -> "Dataset":
        """Every column is a feature, but for those given as `column=role`."""
        return cls(frame, {name: special.get(name, "feature") for name in frame.columns})

    @property
    def features(self) -> list[str]:
        return [name for name, role in self.roles.items() if role == "feature"]

    def column_for(self, role: str) -> str | None:
        return next((name for name, held in self.roles.items() if held == role), None)
