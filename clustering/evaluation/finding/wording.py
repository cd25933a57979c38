"""What was found, in sentences that a person can quote."""

import numpy as np

from clustering.evaluation.finding.found import Found
from clustering.evaluation.stability import RECOVERED

ENOUGH_ROWS = 30


def describe(found: Found, n_outliers: int = 0) -> str:
    return " ".join([headline(found), *remarks(found, n_outliers)])


def headline(found: Found) -> str:
    k, free = found.n_clusters, found.free
    if found.grade == "none":
        return _about_segments(found)
    if k != free.n_groups:
        return (
            f"{_count(k, 'cluster')}, as you asked. "
            f"The data themselves show {free.n_groups} {free.grade} clusters."
        )
    if found.grade == "distinct":
        return f"{k} distinct clusters, with real gaps between them."
    return f"{k} overlapping clusters. They are real groups, but some blend where they meet."


def remarks(found: Found, n_outliers: int) -> list[str]:
    said = []
    if found.grade != "none" and not found.is_round:
        said.append("They are not round, so k-means would cut through them.")
    if found.asked and found.n_clusters < found.asked:
        said.append(f"Too few rows differ to make {found.asked}.")
    if n_noise := len(found.noise_columns):
        verbs = "looks like noise and was" if n_noise == 1 else "look like noise and were"
        said.append(f"{_count(n_noise, 'feature')} {verbs} left out.")
    if n_outliers:
        said.append(about_outliers(n_outliers))
    return said + about_few_rows(found)


def about_outliers(number: int) -> str:
    what = "is just an outlier" if number == 1 else "are just outliers"
    return f"{_count(number, 'row')} {what}, far from all the others."


def about_few_rows(found: Found) -> list[str]:
    n_rows = len(found.sampled)
    if found.grade == "none" and n_rows < ENOUGH_ROWS:
        return [f"With only {_count(n_rows, 'row')}, real groups are easy to miss."]
    return []


def _about_segments(found: Found) -> str:
    if found.n_clusters == 1:
        return "There are no natural groups."
    scores = found.recovery[~np.isnan(found.recovery)]
    share = float(np.mean(scores > RECOVERED))
    segments = f"these {found.n_clusters} segments come back in"
    if share >= RECOVERED:
        return f"There are no natural groups, but {segments} {share:.0%} of resamples."
    return f"There are no natural groups, and {segments} only {share:.0%} of resamples."


def _count(number: int, noun: str) -> str:
    return f"{number:,} {noun}" if number == 1 else f"{number:,} {noun}s"
