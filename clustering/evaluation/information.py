"""Which mixtures BIC and AIC may compare, and the count of components that each picks."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from clustering.arrays import Floats
from clustering.methods.mixture import Mixture

# Below this share, the rows of tiny components are strays, which barely move the likelihood.
STRAY_SHARE = 0.05


@dataclass(frozen=True, eq=False)
class Information:
    """`bic[k - 1]` is that of k components, or NaN if that fit cannot be compared."""

    bic: Floats
    aic: Floats

    @classmethod
    def of(cls, fits: Sequence[Mixture], points: Floats, covariance: str = "full") -> "Information":
        """`fits` are those of 1, 2, … components to `points`."""
        n_varying = int(np.count_nonzero(np.ptp(points, axis=0)))
        sound = [_is_comparable(fit, n_varying, covariance) for fit in fits]
        bic, aic = np.where(sound, [[fit.bic for fit in fits], [fit.aic for fit in fits]], np.nan)
        return cls(bic, aic)

    @property
    def notes(self) -> tuple[str, ...]:
        where = ", ".join(map(str, np.flatnonzero(np.isnan(self.bic)) + 1))
        note = f"Not defined at k = {where}: a component has too few rows for its shape."
        return (note,) if where else ()


def best_count(curve: Floats) -> int | None:
    """Where a curve of `Information` is lowest. The lowest of one value is no choice."""
    return int(np.nanargmin(curve)) + 1 if np.count_nonzero(~np.isnan(curve)) > 1 else None


def _is_comparable(fit: Mixture, n_varying: int, covariance: str) -> bool:
    """Rows too few to span their component get whatever likelihood the variance guards allow."""
    n_rows = len(fit.labels)
    if covariance == "tied" and n_rows - len(fit.weights) < n_varying:
        return False
    sizes = np.rint(fit.weights * n_rows)
    too_small = sizes <= (n_varying if covariance == "full" else 1)
    return bool(sizes[too_small].sum() < STRAY_SHARE * n_rows)
