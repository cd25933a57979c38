"""Runs and their results. Every view of a run reads the same cached `Result`."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np
from sklearn.metrics import adjusted_rand_score

from clustering import InputError
from clustering.arrays import NOISE, Integers
from clustering.evaluation.matching import renumber
from clustering.evaluation.silhouette import Silhouette, silhouette
from clustering.methods.registry import METHODS, Model
from clustering_ui.runtime.cache import cached
from clustering_ui.session.data import Data
from clustering_ui.text import count

# The silhouette is exact for up to this many rows of two features, and sampled beyond.
EXACT_SILHOUETTE_ROWS = 20_000
# Rows × features × k.
KMEANS_WORK_LIMIT = 300_000_000
# Rows² × features. Past a few features DBSCAN's tree prunes little, and nearly all pairs are read.
DBSCAN_WORK_LIMIT, DBSCAN_FEW_FEATURES = 2e11, 10


@dataclass(frozen=True)
class Run:
    """A method and its settings."""

    method: str
    items: tuple[tuple[str, Any], ...]

    @classmethod
    def of(cls, method: str, settings: Mapping[str, Any]) -> "Run":
        return cls(method, tuple(sorted(settings.items())))

    @property
    def settings(self) -> dict[str, Any]:
        return dict(self.items)

    def __getitem__(self, slug: str) -> Any:
        return self.settings[slug]

    def but(self, **changes: Any) -> "Run":
        return Run.of(self.method, self.settings | changes)


@dataclass(frozen=True)
class Result:
    """`labels` are numbered for display; the model's own cluster c is shown as `numbers[c]`."""

    labels: Integers
    numbers: Integers
    model: Model
    notes: tuple[str, ...]

    @property
    def sizes(self) -> Integers:
        return np.bincount(self.labels[self.labels != NOISE], minlength=len(self.numbers))

    @property
    def outcome(self) -> str:
        noise = int((self.labels == NOISE).sum())
        clusters = count(int(np.count_nonzero(self.sizes)), "cluster")
        return f"{clusters}, {count(noise, 'noise point')}" if noise else clusters


def check_affordable(data: Data, k: int) -> None:
    """Refuse a k that would tie up a shared server for minutes."""
    most = max(12, KMEANS_WORK_LIMIT // data.values.size)
    if most < k <= data.n_rows:
        raise InputError(f"On data this large, k can be at most {most:,}. Choose a smaller k.")


def _check_dbscan_affordable(data: Data) -> None:
    n_features = data.values.shape[1]
    most = int((DBSCAN_WORK_LIMIT / n_features) ** 0.5)
    if n_features > DBSCAN_FEW_FEATURES and data.n_rows > most:
        raise InputError(
            f"With {n_features:,} features, DBSCAN takes at most {most:,} rows. "
            f"Keep fewer rows, or at most {DBSCAN_FEW_FEATURES} features."
        )


@cached
def _model(data: Data, run: Run) -> Model:
    if run.method == "kmeans":
        check_affordable(data, run["k"])
    if run.method == "dbscan":
        _check_dbscan_affordable(data)
    if run.method == "hierarchical" and data.distances is not None:
        settings = run.but(distance="precomputed").settings
        return METHODS[run.method].fit_model(data.distances, settings)
    return METHODS[run.method].fit_model(data.values, run.settings)


def model_of(data: Data, run: Run) -> Model:
    """The fit behind a run, shared by all runs that differ only in where they cut it."""
    settings = {slug: run[slug] for slug in METHODS[run.method].parameters}
    return _model(data, Run.of(run.method, settings))


@cached
def result_of(data: Data, run: Run) -> Result:
    model = model_of(data, run)
    labels = METHODS[run.method].label_rows(model, run.settings)
    # A mixture can have a component that wins no point.
    n_clusters = max(int(labels.max()) + 1, len(getattr(model.result, "weights", ())))
    numbers = data.reference.numbers_for(labels, n_clusters)
    notes = tuple(getattr(model.result, "notes", ()))
    if model.sample is not None:
        notes += (f"Fitted on a sample of {len(model.sample):,} rows; the rest join the nearest.",)
    return Result(renumber(labels, numbers), numbers, model, notes)


def score_silhouette(data: Data, labels: Integers, including: int | None = None) -> Silhouette:
    affordable = int(EXACT_SILHOUETTE_ROWS * (8 / (6 + data.values.shape[1])) ** 0.5)
    size = None if data.n_rows <= affordable else max(500, affordable // 4)
    return silhouette(data.values, labels, sample_size=size, including=including)


@cached
def silhouette_of(data: Data, run: Run) -> Silhouette:
    return score_silhouette(data, result_of(data, run).labels)


def agreement_with_truth(data: Data, labels: Integers) -> float | None:
    """The adjusted Rand index, over the rows whose class is known."""
    if data.classes is None:
        return None
    return float(adjusted_rand_score(*data.with_known_class(labels)))


def summary(data: Data, run: Run, with_truth: bool) -> str:
    """A run's result in one line."""
    result, score = result_of(data, run), silhouette_of(data, run)
    if score.mean is None:
        parts = [result.outcome, "silhouette not defined"]
    else:
        parts = [result.outcome, f"silhouette {'≈ ' * score.sampled}{score.mean:.2f}"]
    if with_truth and (ari := agreement_with_truth(data, result.labels)) is not None:
        parts.append(f"ARI {ari:z.2f}")
    return " · ".join(parts)
