"""A table once it is prepared: its numbers, and an account of how they were made."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from clustering.arrays import Floats, Integers
from clustering.data.dataset import TableLike
from clustering.data.preparing.preparation import Cells, Preparation


@dataclass(frozen=True, eq=False)
class Prepared:
    """`values[i]` comes from row `rows[i]` of the table. `scaling` and `missing` are as applied.

    `unscaled` has the same `features` in their own units: the `numeric` columns, a sine and a
    cosine for each angle, then a 0/1 column for each of the `levels` of each category. The columns
    of `log_shifts` became log(column + shift) before `centers` were subtracted and `spreads`
    divided out. `fills` has the medians and commonest categories, where those filled the gaps.

    If the table held `distances`, `values` and `unscaled` are their classical scaling instead.
    With principal components, they are the components.
    """

    preparation: Preparation
    values: Floats
    rows: Integers
    features: tuple[str, ...]
    scaling: str
    missing: str
    notes: tuple[str, ...]
    unscaled: Floats
    centers: Floats
    spreads: Floats
    cells: Cells
    numeric: tuple[str, ...] = ()
    levels: Mapping[str, tuple[str, ...]] = field(default_factory=dict)
    fills: Mapping[str, float | str] = field(default_factory=dict)
    log_shifts: Mapping[str, float] = field(default_factory=dict)
    n_dropped: int = 0  # rows with missing values
    n_left_out: int = 0  # rows, by choice
    n_filled: int = 0  # cells
    n_wild: int = 0  # cells that were pulled in
    by_kind: bool = False  # whether each column was scaled as its kind needs
    doubts: tuple[str, ...] = ()  # those of the notes that name codes and wild cells
    wild_rows: tuple[int, ...] = ()  # the table's rows that hold them
    distances: Floats | None = None

    def transform(self, data: TableLike) -> Floats:
        """The features of every row of `data`, prepared as this table's were."""
        return self.preparation.transform(data)
