"""Named goals. Each judges the settings that a student has set up, and says what it saw."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np
from sklearn.metrics import adjusted_rand_score

import clustering
from clustering.arrays import NOISE, Integers
from clustering_ui.features.choose_k import analysis as choose_k
from clustering_ui.features.density.questions import flags as flags_of
from clustering_ui.features.kmeans.questions import best_fit, plain_run
from clustering_ui.features.mixture.questions import best_mixture
from clustering_ui.lessons.lesson import Step
from clustering_ui.lessons.samples import SAMPLES
from clustering_ui.methods.fits import agreement_with_truth, model_of
from clustering_ui.settings.settings import DRAWING, Settings
from clustering_ui.text import count, number

TRAPPED_RATIO = 1.5
RECOVERED_ARI, BEATEN_ARI = 0.95, 0.85
FEWEST_FOUND, MOST_FALSE_ALARMS = 14, 3
SMALLEST_DRAWN_CLUSTER = 20
N_RADII = 120


class Outcome(NamedTuple):
    won: bool
    remark: str


def _trapped(settings: Settings, _: Step) -> Outcome:
    run, best = plain_run(settings), best_fit(settings)
    ratio = run.inertia / best.inertia
    return Outcome(
        bool(run.converged and ratio >= TRAPPED_RATIO),
        f"From your start k-means ends at J = {number(run.inertia)}, which is {ratio:.2f} times "
        f"the best, {number(best.inertia)}.",
    )


def _recovers(method: str) -> Callable[[Settings, Step], Outcome]:
    def judge(settings: Settings, _: Step) -> Outcome:
        result = model_of(settings.data, settings.run(method))
        ari = agreement_with_truth(settings.data, result.labels)
        assert ari is not None
        assert settings.data.classes is not None
        right_count = np.count_nonzero(result.sizes) == len(settings.data.classes[1])
        return Outcome(
            bool(right_count and ari >= RECOVERED_ARI),
            f"You have {result.outcome}, with an ARI of {ari:z.2f} against the true classes.",
        )

    return judge


def _closest_dbscan(settings: Settings, target: Integers) -> tuple[float, float]:
    """The highest ARI against `target` over a fine range of eps, and that eps."""
    points = settings.data.values
    reach = float(np.linalg.norm(np.ptp(points, axis=0)))
    tries = []
    for eps in np.geomspace(reach / 500, reach / 2, N_RADII).tolist():
        labels = clustering.dbscan(points, eps, settings["min_samples"]).labels
        # Each noise point stands alone, or giving up on a whole group would count as finding it.
        labels = np.where(labels == NOISE, -1 - np.arange(len(labels)), labels)
        tries.append((float(adjusted_rand_score(target, labels)), eps))
    return max(tries)


def _kmeans_beats_dbscan(settings: Settings, _: Step) -> Outcome:
    if settings["data"] != DRAWING:
        return Outcome(False, "These data are not a drawing. Press Draw.")
    result = model_of(settings.data, settings.run("kmeans"))
    if len(result.sizes) < 2 or result.sizes.min() < SMALLEST_DRAWN_CLUSTER:
        return Outcome(
            False, f"k-means needs two or more clusters of {SMALLEST_DRAWN_CLUSTER} points or more."
        )
    verdict = choose_k.judgement(settings.data, choose_k.Plan()).verdict
    if verdict.non_round or verdict.best_k != settings["k"]:
        return Outcome(
            False, f"Your k = {settings['k']} must be real, but Choose k says: “{verdict.text}”"
        )
    ari, eps = _closest_dbscan(settings, result.labels)
    return Outcome(
        ari < BEATEN_ARI,
        f"k-means finds {result.outcome}. DBSCAN comes closest to them at eps = {eps:.2g}, with "
        f"an ARI of {ari:.2f}.",
    )


def _counts_components(settings: Settings, step: Step) -> Outcome:
    fit = best_mixture(settings)
    return Outcome(
        settings["n_components"] == SAMPLES[step.sample].n_groups,
        f"With {count(settings['n_components'], 'component')} the BIC is {number(fit.bic)}.",
    )


def _counts_clusters(settings: Settings, step: Step) -> Outcome:
    claim = "no clusters" if settings["k"] == 1 else f"{settings['k']:,} real clusters"
    return Outcome(
        settings["k"] == SAMPLES[step.sample].n_groups, f"You say that there are {claim}."
    )


def _catches_outliers(settings: Settings, _: Step) -> Outcome:
    flags = flags_of(settings)
    found, false_alarms = len(flags.found), len(flags.false_alarms)
    planted = settings["planted"]
    return Outcome(
        found >= FEWEST_FOUND and false_alarms <= MOST_FALSE_ALARMS,
        f"You catch {found} of the {planted}, with {count(false_alarms, 'false alarm')}.",
    )


GOALS: dict[str, Callable[[Settings, Step], Outcome]] = {
    "kmeans_trapped": _trapped,
    "dbscan_recovers_classes": _recovers("dbscan"),
    "hierarchy_recovers_classes": _recovers("hierarchical"),
    "mixture_recovers_classes": _recovers("mixture"),
    "kmeans_beats_dbscan": _kmeans_beats_dbscan,
    "components_counted": _counts_components,
    "clusters_counted": _counts_clusters,
    "outliers_caught": _catches_outliers,
}
