"""The interface's half of each method in `METHODS`, by the same slugs."""

from clustering_ui.methods import (
    affinity,
    automatic,
    dbscan,
    hdbscan,
    hierarchy,
    kmeans,
    kmedoids,
    mixture,
    spectral,
)

VIEWS = {
    "kmeans": kmeans.VIEW,
    "dbscan": dbscan.VIEW,
    "hierarchical": hierarchy.VIEW,
    "mixture": mixture.VIEW,
    "hdbscan": hdbscan.VIEW,
    "spectral": spectral.VIEW,
    "affinity": affinity.VIEW,
    "kmedoids": kmedoids.VIEW,
    "auto": automatic.VIEW,
}
