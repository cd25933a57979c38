"""A script's second part: from `table` to `X`, the numbers that the app clustered."""

from clustering.data import projection
from clustering.data.prepare import Prepared
from clustering.distance.matrix import even_out
from clustering_ui.export.source import comment, constant, definition

_SCALINGS = {
    "standard": "Standardise: subtract each feature's mean and divide by its standard deviation.",
    "minmax": "Rescale each feature to run from 0 to 1.",
    "robust": "Subtract each feature's median and divide by its interquartile range.",
    "log": "Standardise the logarithms.",
}


def preparing(prepared: Prepared, as_distances: bool) -> list[str]:
    """Lines that make `used`, the rows that are clustered, and `X`."""
    if prepared.distances is not None:
        return _from_distances(as_distances)
    how = "any" if prepared.missing == "drop" else "all"
    lacking = "a feature" if how == "any" else "every feature"
    lines = [
        f"# 2. Prepare the features. Rows that lack {lacking} are left out.",
        f'used = table.dropna(how="{how}")',
        "features = used",
    ]
    if prepared.fills:
        lines[-1:] = [
            "# Gaps get their column's median, or its commonest category.",
            constant("FILLS", dict(prepared.fills)),
            "features = used.fillna(FILLS)",
        ]
    if prepared.log_shifts:
        lines += [
            constant("LOG_SHIFTS", dict(prepared.log_shifts)),
            "features = features.copy()",
            "for name, shift in LOG_SHIFTS.items():",
            "    features[name] = np.log(features[name] + shift)",
        ]
    if prepared.levels:
        lines += [
            "# Each category becomes a feature of 0 or 1.",
            constant("LEVELS", {name: list(levels) for name, levels in prepared.levels.items()}),
            "flags = [features[name] == level for name in LEVELS for level in LEVELS[name]]",
            "X = np.column_stack([features[NUMERIC].to_numpy(float), *flags])",
        ]
    else:
        lines.append("X = features.to_numpy(float)")
    if prepared.scaling != "none":
        lines += [
            comment(_SCALINGS[prepared.scaling]),
            constant("SHIFTS", prepared.centers),
            constant("SPREADS", prepared.spreads),
            "X = (X - SHIFTS) / SPREADS",
        ]
    return lines


def _from_distances(as_they_are: bool) -> list[str]:
    lines = [
        "# 2. The table holds distances, of which one triangle may be blank.",
        definition(even_out).replace("Floats", "np.ndarray"),
        "used, X = table, table.to_numpy(float)",
        "X = even_out(np.where(np.isnan(X), X.T, X))",
    ]
    if as_they_are:
        return lines
    return [
        *lines,
        constant("MOST_AXES", projection.MOST_AXES),
        definition(projection.classical_scaling).replace("Floats", "np.ndarray"),
        "X = classical_scaling(X)",
    ]
