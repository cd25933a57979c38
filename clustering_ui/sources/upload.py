"""A user's own table. Only their tab's state holds it, and its results go when it does."""

import threading
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any

import numpy as np

from clustering.data.columns.kinds import ColumnChoice
from clustering.data.dataset import Dataset, as_dataset
from clustering.data.tables import OpenFile, ReadOptions, Table, open_file, read_table
from clustering.errors import InputError
from clustering.prepared_data import Data
from clustering_ui.runtime.cache import owner_of
from clustering_ui.runtime.keys import Key
from clustering_ui.sources.data import fewer_features

START_BYTES = 8_000


@dataclass(frozen=True, eq=False)
class File:
    """A file's bytes, with only those choices that the user made."""

    name: str
    content: bytes = field(repr=False)
    options: ReadOptions = field(default_factory=ReadOptions)
    columns: Mapping[str, ColumnChoice] = field(default_factory=dict)
    left_out: frozenset[int] = frozenset()  # by file row, which outlasts most corrections

    @cached_property
    def start(self) -> OpenFile | None:
        """The file's format and first bytes, if it can be opened at all."""
        try:
            opened = open_file(self.content, self.name, self.options.member)
        except InputError:
            return None
        return replace(opened, content=opened.content[:START_BYTES])

    @cached_property
    def names_before_pivot(self) -> list[str]:
        """The columns from which to mend a pivot that failed."""
        try:
            options = replace(self.options, pivot=None)
            return list(read_table(self.content, self.name, options=options).columns)
        except InputError:
            return []

    def read_with(self, choice: str, value: Any) -> "File":
        """One choice corrected. Any that it puts in doubt are worked out again."""
        if choice in ("sheet", "member", "pivot") and self.left_out:
            return replace(self, left_out=frozenset()).read_with(choice, value)
        in_doubt: dict[str, Any] = {}
        if choice == "decimal":
            in_doubt = {"thousands": None}
        elif choice == "thousands" and value == self.options.decimal:
            in_doubt = {"decimal": None}
        elif choice == "sheet":
            in_doubt = {"header_row": None, "pivot": None}
        elif choice == "member":
            return replace(self, options=ReadOptions(member=value))
        return replace(self, options=replace(self.options, **in_doubt, **{choice: value}))

    def with_columns(self, choices: Mapping[str, ColumnChoice]) -> "File":
        columns = dict(self.columns)
        for name, choice in choices.items():
            if choice.role in ("name", "class"):
                holders = [other for other, held in columns.items() if held.role == choice.role]
                columns |= {other: replace(columns[other], role="ignored") for other in holders}
            columns[name] = columns.get(name, ColumnChoice()).then(choice)
        return replace(self, columns=columns)


class Upload:
    """`table` has the roles and kinds in force. `file` is kept, to be read in another way.

    The prepared data are held here, since the shared cache might evict a large table.
    """

    def __init__(self, filename: str, table: Table, file: File | None = None) -> None:
        self.filename, self.table, self.file = filename, table, file
        self._key = Key("table", len(table.frame) * len(table.features), owner_of(self))
        self._lock = threading.Lock()
        self._latest: Data | None = None

    @property
    def data(self) -> Data:
        """The data as last prepared."""
        return self._latest or self.prepared_as("auto", "auto")

    def prepared_as(
        self, scaling: str, missing: str, most_variable: int = 0, components: int = 0
    ) -> Data:
        key = (self._key, scaling, missing, most_variable, components)
        # An interrupted rerun goes on beside the next, which must not start the work again.
        with self._lock:
            if self._latest is None or self._latest.key != key:
                fewer = fewer_features(most_variable, components)
                dataset = self._dataset()
                self._latest = Data.of(key, self.filename, dataset, scaling, {}, missing, **fewer)
            return self._latest

    def _dataset(self) -> Dataset:
        left_out = np.isin(self.table.rows, list(self.file.left_out if self.file else ()))
        return as_dataset(self.table).without(np.flatnonzero(left_out).tolist())
