"""What a lesson can ask about the heatmap."""

import numpy as np

from clustering import InputError
from clustering_ui.features.heatmap.analysis import Arrangement, heatmap_view
from clustering_ui.settings.settings import Questions, Settings


def _smallest_branch(settings: Settings) -> list[str]:
    arrangement = Arrangement.of(settings)._replace(row_tree=True)
    heatmap = heatmap_view(settings.data, arrangement, True, settings["n_clusters"], 0)
    if heatmap.labels is None:
        raise InputError(heatmap.problems[0])
    rows = np.flatnonzero(heatmap.labels == np.bincount(heatmap.labels).argmin())
    return [heatmap.cells.rows.names[row] for row in rows]


QUESTIONS: Questions = {
    "smallest_branch_size": lambda s: len(_smallest_branch(s)),
    "smallest_branch": lambda s: ", ".join(_smallest_branch(s)),
}
