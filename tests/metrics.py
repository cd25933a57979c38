"""For each metric, a table with three plain groups under it."""

import numpy as np
import pandas as pd
from scipy.spatial.distance import cdist

from clustering import distances
from clustering.methods.registry import METHODS

EVERY_PAIR = [(slug, metric) for slug, method in METHODS.items() for metric in method.metrics]
N_FITTED, N_NEW = 90, 30


def grouped_table(metric):
    """The table and its true groups, then some new rows and theirs."""
    random, groups = np.random.default_rng(0), np.arange(N_FITTED + N_NEW) % 3
    rows = MAKERS.get(metric, _numbers)(groups, random)
    return rows[:N_FITTED], groups[:N_FITTED], rows[N_FITTED:], groups[N_FITTED:]


def _numbers(groups, random):
    # Even noise leaves no thin rim, where a density method would find small clusters.
    return 10 * np.eye(3, 4)[groups] + random.uniform(-1, 1, (len(groups), 4))


def _distances(groups, random):
    rows = _numbers(groups, random)
    return cdist(rows, rows[:N_FITTED], "cityblock")


def _mixed(groups, random):
    table = pd.DataFrame(_numbers(groups, random), columns=list("abcd"))
    table["town"] = np.array(["Oslo", "Lima", "Pune"])[groups]
    table.loc[::7, "d"] = np.nan
    return table


def _baskets(groups, random):
    liked = np.arange(60) % 3 == groups[:, None]
    return pd.DataFrame(liked & (random.random(liked.shape) < 0.8)).astype(int).add_prefix("item ")


def _places(groups, random):
    """One group lies across the date line."""
    middles = np.array([[-17, 180], [-25, 165], [-5, -168]])
    north, east = (middles[groups] + random.uniform(-1, 1, (len(groups), 2))).T
    return pd.DataFrame({"longitude": (east + 180) % 360 - 180, "latitude": north})


MAKERS = {"precomputed": _distances, "gower": _mixed, "jaccard": _baskets, "haversine": _places}


def plain_settings(method, table, metric):
    """Only eps is given: well under the typical distance between the groups."""
    if "eps" not in METHODS[method].parameters:
        return {}
    return {"eps": (0.6 if metric == "jaccard" else 0.2) * np.median(distances(table, metric))}
