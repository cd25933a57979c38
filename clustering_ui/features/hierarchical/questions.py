"""What a lesson can ask about the page on hierarchies."""

import numpy as np

from clustering.methods.hierarchy import Hierarchy
from clustering_ui.features.hierarchical.merges import tree_of
from clustering_ui.settings.settings import Questions, Settings


def _tree(settings: Settings) -> Hierarchy:
    return tree_of(settings.data, settings.run("hierarchical", n_clusters=1))


QUESTIONS: Questions = {
    "first_height": lambda s: float(_tree(s).heights[0]),
    "last_height": lambda s: float(_tree(s).heights[-1]),
    "clusters_at_height": lambda s: int(_tree(s).count_at(s["height"])),
    "first_merge_of_three": lambda s: int(np.argmax(_tree(s).merges[:, 3] >= 3)) + 1,
}
