"""The built-in data sets, with the settings that each opens on."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from string import ascii_uppercase
from typing import Any

import numpy as np
import pandas as pd
from sklearn.datasets import load_digits, load_iris, load_wine

from clustering.data import recipes
from clustering.data.columns.kinds import Role
from clustering.data.dataset import Dataset, as_dataset
from clustering.validation import one_of, positive_number, whole_number

FILES = Path(__file__).parent / "files"
FEWEST_ROWS, MOST_ROWS = 10, 100_000


@dataclass(frozen=True)
class Recipe:
    """A generator with its default size, noise (the spread of its scatter) and seed."""

    make: Callable[[int, float, int], recipes.Sample]
    n: int
    noise: float
    seed: int


@dataclass(frozen=True)
class Entry:
    title: str
    about: str
    source: Recipe | Callable[[], Dataset]
    opening: Mapping[str, float | str]
    credit: str = ""
    scaling: str = "none"


def _file(name: str, roles: Mapping[str, Role]) -> Dataset:
    return Dataset.of(pd.read_csv(FILES / f"{name}.csv"), **roles)


def _file_with_kinds(name: str, roles: Mapping[str, Role]) -> Dataset:
    plain = _file(name, roles)
    return replace(plain, kinds=as_dataset(plain.frame).kinds)


def _bundled(load: Callable[..., Any], class_column: str) -> Dataset:
    bunch = load(as_frame=True)
    frame = bunch.data.assign(**{class_column: np.asarray(bunch.target_names)[bunch.target]})
    return Dataset.of(frame, **{class_column: "class"})


_NUMBERED: dict[str, Role] = {"id": "name", "class": "class"}
_PENGUIN_ROLES: dict[str, Role] = {
    "species": "class",
    "island": "ignored",
    "sex": "ignored",
    "year": "ignored",
}
_SIMULATED = "Simulated with R's MASS::mvrnorm."

CATALOGUE = {
    "blobs": Entry(
        "Blobs",
        "Four round, well-separated clusters: the easy case.",
        Recipe(recipes.blobs, 300, 0.6, 0),
        {"k": 4, "eps": 0.7, "min_samples": 10},
    ),
    "unequal-size": Entry(
        "Unequal sizes",
        "One large cluster, one small and one tiny, which a random start often misses.",
        Recipe(recipes.unequal_size, 610, 1.0, 170),
        {"k": 3, "eps": 1.5, "min_samples": 3},
    ),
    "unequal-variance": Entry(
        "Unequal variances",
        "A tight, a medium and a loose cluster, so no single density fits them all.",
        Recipe(recipes.unequal_variance, 1500, 1.0, 170),
        {"k": 3, "eps": 0.6, "min_samples": 10},
    ),
    "anisotropic": Entry(
        "Anisotropic",
        "Three stretched clusters, which the k-means objective cuts across.",
        Recipe(recipes.anisotropic, 1500, 1.0, 170),
        {"k": 3, "eps": 0.3, "min_samples": 10},
    ),
    "four-blobs": Entry(
        "Four blobs",
        "Four clusters, three of them close together.",
        Recipe(recipes.blobs, 500, 1.0, 1),
        {"k": 4, "eps": 0.8, "min_samples": 15},
    ),
    "moons": Entry(
        "Moons",
        "Two interlocking arcs that no straight line separates.",
        Recipe(recipes.moons, 500, 0.06, 0),
        {"k": 2, "eps": 0.15, "min_samples": 5},
    ),
    "circles": Entry(
        "Circles",
        "A ring inside a ring: two clusters with the same centre.",
        Recipe(recipes.circles, 600, 0.05, 0),
        {"k": 2, "eps": 0.15, "min_samples": 5},
    ),
    "spirals": Entry(
        "Spirals",
        "Two arms wound round each other.",
        Recipe(recipes.spirals, 800, 0.04, 0),
        {"k": 2, "eps": 0.16, "min_samples": 5},
    ),
    "uniform": Entry(
        "Uniform noise",
        "No clusters at all. Most methods report some anyway.",
        Recipe(recipes.uniform, 600, 0.0, 0),
        {"k": 3, "eps": 0.07, "min_samples": 5},
    ),
    "gauss20": Entry(
        "Twenty points",
        "Ten points from each of two overlapping Gaussians, few enough to follow by hand.",
        partial(_file, "gauss20", _NUMBERED),
        {"k": 2, "linkage": "complete", "eps": 1.2, "min_samples": 3},
        _SIMULATED,
    ),
    "gauss90": Entry(
        "Ninety points",
        "Thirty points from each of three Gaussians that touch.",
        partial(_file, "gauss90", _NUMBERED),
        {"k": 3, "eps": 0.9, "min_samples": 7},
        _SIMULATED,
    ),
    "mixture-1d": Entry(
        "1-D mixture",
        "One feature drawn from three Gaussians, a narrow one hidden inside two wide ones.",
        Recipe(recipes.mixture_1d, 4600, 1.0, 2),
        {"k": 3, "n_components": 4},
    ),
    "faithful": Entry(
        "Old Faithful",
        "Eruptions of a geyser: how long each lasted, and the wait for the next.",
        partial(_file, "faithful", {}),
        {"k": 2, "eps": 0.3, "min_samples": 5},
        "W. Härdle (1991), as tabulated in R's datasets::faithful.",
        "standard",
    ),
    "iris": Entry(
        "Iris",
        "Petals and sepals of three species of iris, two of which overlap.",
        partial(_bundled, load_iris, "species"),
        {"k": 3, "eps": 0.6, "min_samples": 5},
        "R. A. Fisher (1936), measured by E. Anderson; scikit-learn's copy.",
    ),
    "penguins": Entry(
        "Penguins",
        "Bills, flippers and weights of three species of penguin.",
        partial(_file, "penguins", _PENGUIN_ROLES),
        {"k": 3, "eps": 0.8, "min_samples": 8},
        "Palmer Station LTER, collected by Kristen Gorman; Horst, Hill and Gorman (2020). CC0.",
        "standard",
    ),
    "wine": Entry(
        "Wine",
        "Thirteen chemical measurements of wines from three cultivars.",
        partial(_bundled, load_wine, "cultivar"),
        {"k": 3, "eps": 2.5, "min_samples": 10},
        "M. Forina and others, PARVUS, via the UCI repository; scikit-learn's copy.",
        "standard",
    ),
    "votes": Entry(
        "Votes",
        "The Republican share of the presidential vote in each US state, 1856 to 1976.",
        partial(_file, "votes", {"state": "name"}),
        {"k": 2, "linkage": "complete", "covariance": "diag", "eps": 50, "min_samples": 3},
        "S. Peterson (1973), A Statistical History of the American Presidential Elections; "
        "R. M. Scammon, American Votes 12; as tabulated in R's cluster::votes.repub.",
    ),
    "digits": Entry(
        "Digits",
        "Handwritten digits as 8 × 8 grey images, one feature per pixel.",
        partial(_bundled, load_digits, "digit"),
        {"k": 10, "eps": 21.5, "min_samples": 5},
        "E. Alpaydin and C. Kaynak (1998), via the UCI repository; scikit-learn's copy.",
    ),
    "customers": Entry(
        "Customers",
        "Three groups of shoppers, with amounts, categories, a rating in words and some gaps.",
        partial(_file_with_kinds, "customers", {"customer": "name", "segment": "class"}),
        {"k": 3, "eps": 1.3, "min_samples": 15},
        "Simulated for Clustering Lab. The people are not real.",
        "auto",
    ),
    "places": Entry(
        "Places",
        "The cities and islands that give their names to the world's time zones.",
        partial(_file_with_kinds, "places", {"place": "name", "area": "class"}),
        {"k": 6, "eps": 1400, "min_samples": 6},
        "The IANA time zone database (zone.tab), without the polar stations. Public domain.",
        "auto",
    ),
}


def load_dataset(
    slug: str, *, n: int | None = None, noise: float | None = None, seed: int | None = None
) -> Dataset:
    """A built-in data set. `n`, `noise` and `seed` apply to the generated ones."""
    source = CATALOGUE[one_of("The data set", slug, CATALOGUE)].source
    if not isinstance(source, Recipe):
        return source()
    points, classes = source.make(
        whole_number("n", source.n if n is None else n, FEWEST_ROWS),
        positive_number("noise", source.noise if noise is None else noise, or_zero=True),
        whole_number("seed", source.seed if seed is None else seed, 0),
    )
    frame = pd.DataFrame(points, columns=["x", "y"][: points.shape[1]])
    if classes is not None:
        frame["class"] = pd.Categorical.from_codes(classes, [*ascii_uppercase[: classes.max() + 1]])
    return Dataset.of(frame, **{"class": "class"})
