"""The BIC and AIC of mixtures, and the count of components that each picks."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from clustering.arrays import Floats
from clustering.methods.mixture import Mixture


@dataclass(frozen=True, eq=False)
class Information:
    """`bic[k - 1]` is that of k components, or NaN if that fit cannot be compared."""

    bic: Floats
    aic: Floats

    @classmethod
    def of(cls, fits: Sequence[Mixture]) -> "Information":
        """`fits` are those of 1, 2, … components to the same rows."""
        sound = [fit.comparable for fit in fits]
        bic, aic = np.where(sound, [[fit.bic for fit in fits], [fit.aic for fit in fits]], np.nan)
        return cls(bic, aic)

    @property
    def notes(self) -> tuple[str, ...]:
        where = ", ".join(map(str, np.flatnonzero(np.isnan(self.bic)) + 1))
        note = f"Not defined at k = {where}: there are too few rows, or too few different ones."
        return (note,) if where else ()


def best_count(curve: Floats) -> int | None:
    """Where a curve of `Information` is lowest. The lowest of one value is no choice."""
    return int(np.nanargmin(curve)) + 1 if np.count_nonzero(~np.isnan(curve)) > 1 else None
