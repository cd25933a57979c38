"""What a lesson can ask about the DBSCAN page."""

import numpy as np

from clustering.arrays import NOISE
from clustering.methods.dbscan import DBSCAN
from clustering_ui.figures.why import row_of_point
from clustering_ui.methods.fits import fitted_of
from clustering_ui.settings.settings import Questions, Settings


def _fit(settings: Settings) -> DBSCAN:
    fit: DBSCAN = fitted_of(settings.data, settings.run("dbscan")).result
    return fit


def _kind_of_point(settings: Settings) -> str:
    fit, row = _fit(settings), row_of_point(settings.data, settings["point"])
    return "core" if fit.core[row] else "noise" if fit.labels[row] == NOISE else "border"


QUESTIONS: Questions = {
    "core_points": lambda s: int(_fit(s).core.sum()),
    "border_points": lambda s: int(np.sum(~_fit(s).core & (_fit(s).labels != NOISE))),
    "kind_of_point": _kind_of_point,
}
