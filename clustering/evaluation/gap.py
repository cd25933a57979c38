"""The gap statistic: how much tighter clusters are in the data than in uniform noise."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from clustering.arrays import Floats, Integers
from clustering.evaluation.finding.found import Found
from clustering.evaluation.partitions import Partitioner, log_squares, sweep_limit
from clustering.sampling import sample_rows
from clustering.validation import as_points, one_of, random_source, whole_number

REFERENCES = ("box", "pca")
ROW_LIMITS = {"kmeans": 5000, "hierarchical": 1000}
# Wide tables are sampled down to about this many cells, but never below FEWEST_SAMPLED rows.
CELL_LIMIT, FEWEST_SAMPLED = 50_000, 500
DATA_STARTS = 12
# The local optima of a large uniform sample hardly differ, so it needs fewer starts.
SMALL_ROWS, SMALL_REFERENCE_STARTS, LARGE_REFERENCE_STARTS = 200, 6, 2


@dataclass(frozen=True)
class Gap:
    """Curves from k = 1, measured on `rows` of the data.

    `reference_log_w` is the mean over the references, and `reference_sample` is the first of
    them, in the data's units. `best_k` is the count of `find_clusters`, up to the last k, and 1
    when there is no evidence of clusters. No reference changes it.
    """

    log_w: Floats
    reference_log_w: Floats
    standard_error: Floats
    reference_sample: Floats
    best_k: int
    rows: Integers
    notes: tuple[str, ...]

    @property
    def gap(self) -> Floats:
        return self.reference_log_w - self.log_w

    @property
    def rule_picks(self) -> dict[str, int]:
        """What each textbook rule picks. None of them is safe on its own."""
        gap, lower = self.gap, self.gap - self.standard_error
        top = int(np.argmax(gap))
        return {
            "Maximum": top + 1,
            "Tibshirani": int(np.argmax(np.append(gap[:-1] >= lower[1:], True))) + 1,
            "First within one error of the maximum": int(np.argmax(gap >= lower[top])) + 1,
        }


def gap_statistic(
    X: ArrayLike,
    k_max: int,
    *,
    n_references: int = 20,
    reference: str = "box",
    method: str = "kmeans",
    linkage: str = "ward",
    seed: int = 0,
    found: Found | None = None,
) -> Gap:
    """Compare log W for k = 1…`k_max` with its mean over uniform samples.

    They fill the data's bounding `"box"`, or with `"pca"` the box along its principal axes.
    `method` is `"kmeans"` or `"hierarchical"`. `found` spares a second search of the same data.
    """
    everything = as_points(X)
    partitioner = Partitioner(one_of("method", method, ROW_LIMITS), linkage)
    n_references = whole_number("n_references", n_references, 2)
    one_of("reference", reference, REFERENCES)
    for_data, for_curve = random_source(seed).spawn(2)

    size = min(ROW_LIMITS[method], max(FEWEST_SAMPLED, CELL_LIMIT // everything.shape[1]))
    rows = sample_rows(len(everything), size, seed)
    sample = everything[rows]
    middle = sample.mean(axis=0)
    points = sample - middle
    ks = range(1, sweep_limit(sample, k_max) + 1)
    squares = partitioner.split(points, ks, DATA_STARTS, for_data)[1]

    axes = None
    if reference == "pca":
        axes = np.linalg.svd(points, full_matrices=False).Vh
    aligned = points if axes is None else points @ axes.T
    low, width = aligned.min(axis=0), np.ptp(aligned, axis=0)
    starts = SMALL_REFERENCE_STARTS if len(points) <= SMALL_ROWS else LARGE_REFERENCE_STARTS
    logs = np.empty((n_references, len(ks)))
    for number in range(n_references):
        # W ignores rotation, so references are clustered along their own axes.
        box = low + width * for_curve.random(aligned.shape)
        logs[number] = log_squares(partitioner.split(box, ks, starts, for_curve)[1])
        if number == 0:
            shown = middle + (box if axes is None else box @ axes)

    note = f"The gap statistic uses a sample of {len(rows):,} of the {len(everything):,} rows."
    return Gap(
        log_w=log_squares(squares),
        reference_log_w=logs.mean(axis=0),
        standard_error=logs.std(axis=0, ddof=1) * np.sqrt(1 + 1 / n_references),
        reference_sample=shown,
        best_k=min((found or Found.of(everything, seed)).free.n_groups, len(ks)),
        rows=rows,
        notes=(note,) if len(rows) < len(everything) else (),
    )
