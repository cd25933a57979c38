"""DBSCAN's queue at any moment, replayed from the order that the fit recorded."""

from dataclasses import dataclass

import numpy as np

from clustering.arrays import NOISE, Integers, Mask
from clustering.methods.dbscan import DBSCAN


@dataclass(frozen=True)
class QueueState:
    """`labels` is -1 for rows in no cluster yet; those not `unvisited` are noise for now."""

    labels: Integers
    queued: Mask
    unvisited: Mask


class Replay:
    """Moment t is just after the t-th row (from 0) has left the queue and been examined."""

    def __init__(self, fit: DBSCAN) -> None:
        self.fit = fit
        self.n_moments = len(fit.order)
        self.examined_at = np.full(len(fit.labels), self.n_moments)
        self.examined_at[fit.order] = np.arange(self.n_moments)
        clustered = fit.labels != NOISE
        self.claimed_at = np.where(clustered, self.examined_at[fit.reached_from], self.n_moments)
        rows = np.arange(len(fit.labels))
        self.seeds = np.flatnonzero(fit.reached_from == rows)
        # The scan for a cluster's first core point had already passed these rows over as noise.
        self.was_noise = rows < np.append(self.seeds, 0)[fit.labels]

    def at(self, moment: int) -> QueueState:
        claimed = self.claimed_at <= moment
        scanned_to = self.seeds[self.fit.labels[self.fit.order[moment]]]
        return QueueState(
            np.where(claimed, self.fit.labels, NOISE),
            claimed & (self.examined_at > moment),
            ~claimed & (np.arange(len(claimed)) > scanned_to),
        )


def chain_to_seed(fit: DBSCAN, row: int) -> list[int]:
    """The rows through which the queue reached `row`, from it back to its cluster's first."""
    chain = [row]
    while (source := int(fit.reached_from[chain[-1]])) not in (chain[-1], NOISE):
        chain.append(source)
    return chain
