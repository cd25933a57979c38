"""The table of methods, by their slugs in links. Each row is declared in its method's module."""

from typing import Any

from clustering.methods import (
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
from clustering.methods.method import Method

METHODS: dict[str, Method[Any]] = {
    "kmeans": kmeans.METHOD,
    "dbscan": dbscan.METHOD,
    "hierarchical": hierarchy.METHOD,
    "mixture": mixture.METHOD,
    "hdbscan": hdbscan.METHOD,
    "spectral": spectral.METHOD,
    "affinity": affinity.METHOD,
    "kmedoids": kmedoids.METHOD,
    "auto": automatic.METHOD,
}
