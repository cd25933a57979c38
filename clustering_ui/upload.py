"""A user's own table. Only their tab's state holds it, and its results go when it does."""

import threading
from dataclasses import dataclass, field

from clustering.data.dataset import Dataset
from clustering.data.tables import ReadOptions, Table
from clustering_ui.cache import private_recipe
from clustering_ui.data import Data


@dataclass(frozen=True, eq=False)
class File:
    """A file's bytes, and the choices of how to read them that the user made."""

    name: str
    content: bytes = field(repr=False)
    options: ReadOptions = field(default_factory=ReadOptions)


class Upload:
    """`table` has the roles in force. `file` is kept so that it can be read in another way.

    The prepared data are held here, since the shared cache might evict a large table.
    """

    def __init__(self, filename: str, table: Table, file: File | None = None) -> None:
        self.filename, self.table, self.file = filename, table, file
        self._token = private_recipe(self)
        self._lock = threading.Lock()
        self._latest: Data | None = None

    @property
    def data(self) -> Data:
        """The data as last prepared."""
        return self._latest or self.prepared_as("auto", "auto")

    def prepared_as(self, scaling: str, missing: str) -> Data:
        recipe, table = (self._token, scaling, missing), self.table
        # An interrupted rerun goes on beside the next, which must not start the work again.
        with self._lock:
            if self._latest is None or self._latest.recipe != recipe:
                dataset = Dataset(table.frame, table.roles, table.is_distance_matrix)
                self._latest = Data.of(recipe, self.filename, dataset, scaling, {}, missing)
            return self._latest
