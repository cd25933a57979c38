"""Which ordinary method, with which settings, gives the clusters that were found."""

from typing import NamedTuple

import numpy as np

from clustering.errors import InputError
from clustering.evaluation.agreement import matched_to
from clustering.evaluation.finding.found import Found
from clustering.methods.registry import METHODS
from clustering.model import Fitted
from clustering.prepared_data import Data
from clustering.run import Run, settle

SAME = 0.97
# The most familiar first.
TRIED: tuple[tuple[str, dict[str, str]], ...] = (
    ("kmeans", {}),
    ("hierarchical", {"linkage": "ward"}),
    ("dbscan", {}),
    ("hdbscan", {}),
    ("mixture", {}),
    ("hierarchical", {"linkage": "single"}),
    ("spectral", {}),
)
MOST_SECONDS = 0.5


class Ordinary(NamedTuple):
    """`run` places this `share` of the rows as the search did."""

    run: Run
    share: float


def ordinary_way(data: Data, found: Found) -> Ordinary | None:
    """Each method is tried on all the rows, with its usual settings, unless that would be slow."""
    labels = found.predict(data.values)
    for method, settings in TRIED:
        count = METHODS[method].count
        chosen = {"metric": "euclidean", **settings} | ({count: found.n_clusters} if count else {})
        run = settle(data, method, chosen)
        if run.cost(data) > MOST_SECONDS:
            continue
        try:
            fitted = Fitted.of(data.space(run.metric), run)
        except InputError:
            continue
        own = fitted.for_every_row(run.declared.label(fitted.result, run.settings))
        if own.max() + 1 == found.n_clusters:
            share = float(np.mean(matched_to(own, labels) == labels))
            if share >= SAME:
                return Ordinary(run, share)
    return None
