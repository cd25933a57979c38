"""Recognising a table of distances between its own rows."""

import numpy as np
import pandas as pd

from clustering.distance.matrix import check_distances
from clustering.errors import InputError


def as_distances(frame: pd.DataFrame) -> pd.DataFrame | None:
    """The table's distances, if any. A first column may name the rows; a triangle may be blank."""
    labels = frame.shape[1] - len(frame)
    if labels not in (0, 1):
        return None
    numbers = frame.iloc[:, labels:].select_dtypes("number")
    if not 2 < len(numbers) == numbers.shape[1]:
        return None
    values = numbers.to_numpy(float)
    try:
        distances = check_distances(np.where(np.isnan(values), values.T, values))
    except InputError:
        return None
    return pd.DataFrame(distances, columns=numbers.columns) if distances.any() else None
