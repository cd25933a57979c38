"""Built-in data, and any data under another preparation, distance or view."""

from clustering.arrays import Floats, Integers
from clustering.data.catalogue import CATALOGUE, Recipe, load_dataset
from clustering.data.projection import tsne
from clustering.distance.metrics import GIVEN
from clustering.prepared_data import Data
from clustering_ui.runtime.cache import cached
from clustering_ui.runtime.keys import Key

MOST_MIN_SAMPLES = 30


@cached
def built_in(slug: str, n: int | None, noise: float | None, seed: int | None) -> Data:
    entry, opening = CATALOGUE[slug], dict(CATALOGUE[slug].opening)
    if isinstance(entry.source, Recipe) and (n, noise) != (entry.source.n, entry.source.noise):
        opening.pop("eps", None)
        if n and "min_samples" in opening:
            # It grows as it does for any table, but from the set's own value.
            grown = float(opening["min_samples"]) * (n / entry.source.n) ** 0.5
            opening["min_samples"] = min(max(3, round(grown)), MOST_MIN_SAMPLES)
    dataset = load_dataset(slug, n=n, noise=noise, seed=seed)
    return Data.of(
        Key((slug, n, noise, seed), dataset.frame.size),
        entry.title,
        dataset,
        entry.scaling,
        opening,
    )


def prepared_as(
    data: Data, scaling: str, missing: str, most_variable: int = 0, components: int = 0
) -> Data:
    """Built-in or drawn data under another preparation. "auto" keeps their own."""
    own = data.prepared
    own_scaling = own.scaling if data.dataset.kinds is None else "auto"
    complete = not (own.n_dropped or own.n_filled)
    scaling = own_scaling if scaling == "auto" else scaling
    missing = own.missing if missing == "auto" or complete else missing
    if (scaling, missing, most_variable, components) == (own_scaling, own.missing, 0, 0):
        return data
    return _prepared_again(data, scaling, missing, most_variable, components)


@cached
def _prepared_again(
    data: Data, scaling: str, missing: str, most_variable: int, components: int
) -> Data:
    key = (data.key, scaling, missing, most_variable, components)
    fewer = fewer_features(most_variable, components)
    return Data.of(key, data.title, data.dataset, scaling, data.unitless, missing, **fewer)


def fewer_features(most_variable: int, components: int) -> dict[str, int | None]:
    """The options of `prepare`. In a link, 0 stands for all."""
    return {"most_variable": most_variable or None, "components": components or None}


def in_space(data: Data, metric: str) -> Data:
    return data.under(metric, (data.key, metric))


@cached
def tsne_of(data: Data) -> tuple[Integers, Floats]:
    return tsne(data.values if data.metric == GIVEN.name else data.space().coordinates())
