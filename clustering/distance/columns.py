"""How the metrics that know about kinds of column read a table's cells.

Each reader gives the columns that its metric uses and the constants of its formula. It raises an
`InputError` if the table does not suit the metric.
"""

from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from clustering.arrays import Floats
from clustering.errors import InputError

if TYPE_CHECKING:
    from clustering.data.preparing.preparation import Cells


class Reading(NamedTuple):
    columns: list[int]
    constants: dict[str, Floats]


def any_kinds(cells: "Cells") -> Reading:
    matched = (np.array(cells.kinds) == "category") | (cells.ranges == 0)
    # Two angles are at most half a turn apart.
    ranges = np.where(cells.periods > 0, cells.periods / 2, np.where(matched, 1.0, cells.ranges))
    constants = {"weights": cells.weights, "ranges": ranges, "periods": cells.periods}
    return Reading(
        list(range(len(ranges))), {name: np.array(each, float) for name, each in constants.items()}
    )


def yes_or_no(cells: "Cells") -> Reading:
    values = cells.values
    binary = ((values == 0) | (values == 1) | np.isnan(values)).all(axis=0)
    binary &= np.array(cells.kinds) != "category"
    if not binary.all():
        name = cells.names[binary.argmin()]
        raise InputError(
            f"Jaccard distance needs columns of yes or no (1 or 0), and “{name}” is not one. "
            "Leave it out, or use Gower distance."
        )
    return Reading(list(range(len(binary))), {"weights": np.array(cells.weights, float)})


def places(cells: "Cells") -> Reading:
    """The columns known to be latitude and longitude or, in a table of two numbers, those two."""
    if cells.kinds.count("latitude") == cells.kinds.count("longitude") == 1:
        columns = [cells.kinds.index("latitude"), cells.kinds.index("longitude")]
    elif cells.kinds == ("number", "number"):
        columns = [0, 1]
    else:
        raise InputError("Kilometres need two columns, of latitude and then longitude in degrees.")
    latitudes, longitudes = cells.values[:, columns].T
    if np.isnan(latitudes + longitudes).any():
        raise InputError("Some rows lack a latitude or a longitude. Drop the rows with gaps.")
    if (abs(latitudes) > 90).any() or (abs(longitudes) > 540).any():
        raise InputError(
            "These are not degrees of latitude (−90 to 90) and then longitude. "
            "Check the order of the two columns."
        )
    return Reading(columns, {})
