"""The way back from a table to the cells of its file."""

from dataclasses import dataclass

import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from .grid import Grid, Rows
from .table import Column


@dataclass(frozen=True, eq=False)
class SavedCells:
    grid: Grid
    columns: list[Column]
    rows: Rows  # of the grid
    file_rows: Rows

    @property
    def _names(self) -> dict[int, str]:
        """By position. Tick boxes that were split off a column come after it, and are not saved."""
        return dict(sorted({c.position: c.name for c in reversed(self.columns)}.items()))

    def cells(self) -> pd.DataFrame:
        names = self._names
        if self.grid.typed:
            cells = self.grid.typed().loc[self.rows, list(names)]
        else:
            rows, blank = pa.array(self.rows), pa.scalar("")
            text = [self.grid.columns[i].take(rows).fill_null(blank) for i in names]
            cells = pa.table(text, names=[str(i) for i in names]).to_pandas(use_threads=False)
        return cells.set_axis(list(names.values()), axis=1).set_axis(self.file_rows)

    def text(self, column: Column) -> pd.Series:
        cells = self.grid.columns[column.position].take(self.rows).fill_null("")
        return pd.Series(pc.utf8_trim_whitespace(cells), dtype="str").set_axis(self.file_rows)

    def number_formats(self) -> pd.DataFrame:
        names, formats = self._names, self.grid.number_formats()
        kept = {
            names[i]: pd.Series(by_row, dtype=object) for i, by_row in formats.items() if i in names
        }
        return pd.DataFrame(kept, self.rows).fillna("").set_axis(self.file_rows)
