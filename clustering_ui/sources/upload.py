"""A user's own table. Only their tab's state holds it, and its results go when it does."""

import threading
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any

from clustering.data.dataset import as_dataset
from clustering.data.tables import OpenFile, ReadOptions, Role, Table, open_file, read_table
from clustering.errors import InputError
from clustering.prepared_data import Data
from clustering_ui.runtime.cache import owner_of
from clustering_ui.runtime.keys import Key

START_BYTES = 8_000


@dataclass(frozen=True, eq=False)
class File:
    """A file's bytes, with only those reading choices and roles that the user set."""

    name: str
    content: bytes = field(repr=False)
    options: ReadOptions = field(default_factory=ReadOptions)
    roles: Mapping[str, Role] = field(default_factory=dict)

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

    def with_roles(self, chosen: Mapping[str, Role]) -> "File":
        earlier = {name: role for name, role in self.roles.items() if name not in chosen}
        return replace(self, roles={**earlier, **chosen})


class Upload:
    """`table` has the roles in force. `file` is kept so that it can be read in another way.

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

    def prepared_as(self, scaling: str, missing: str) -> Data:
        key, table = (self._key, scaling, missing), self.table
        # An interrupted rerun goes on beside the next, which must not start the work again.
        with self._lock:
            if self._latest is None or self._latest.key != key:
                dataset = as_dataset(table)
                self._latest = Data.of(key, self.filename, dataset, scaling, {}, missing)
            return self._latest
