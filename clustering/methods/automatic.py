"""The search of `find_clusters` as one more method, so that every page can show its clusters."""

from dataclasses import dataclass

from clustering.arrays import Integers
from clustering.distance.space import Space
from clustering.errors import InputError
from clustering.evaluation.finding.found import Found
from clustering.evaluation.finding.sample import MOST_ROWS
from clustering.methods.method import Method, Settings
from clustering.validation import whole_number

MOST_GROUPS = 200


@dataclass(frozen=True, eq=False)
class Automatic:
    found: Found
    labels: Integers


def check_count(name: str, count: object, n_rows: int) -> int:
    number = whole_number(name, count, 1)
    if number > min(n_rows, MOST_GROUPS):
        limit = f"there are {n_rows:,} rows" if number > n_rows else f"the limit is {MOST_GROUPS}"
        raise InputError(f"{name} is {number:,}, but {limit}. Choose a smaller number.")
    return number


def _fit(space: Space, n_groups: int, fit_seed: int) -> Automatic:
    """With `n_groups` 0, the search chooses the number."""
    if whole_number("n_groups", n_groups, 0):
        check_count("n_groups", n_groups, len(space))
    found = Found.of(space.points, whole_number("seed", fit_seed, 0))
    if n_groups:
        found = found.with_count(n_groups)
    return Automatic(found, found.predict(space.points))


def _cost(space: Space, _: Settings) -> float:
    sampled = min(len(space), MOST_ROWS)
    return 1e-4 * sampled + 2e-10 * len(space) * sampled * (min(space.n_features, 20) + 2)


METHOD = Method[Automatic](
    name="Automatic",
    defaults={"n_groups": 0, "fit_seed": 0},
    fit=_fit,
    cost=_cost,
    assign=lambda result, rows: result.found.predict(rows.new.points),
)
