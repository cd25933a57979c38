"""What a method declares about itself, so that no caller needs to ask for its name."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any, Generic, NamedTuple, TypeVar

from clustering.arrays import Floats, Integers
from clustering.distance.metrics import METRICS
from clustering.distance.space import Space

Result = TypeVar("Result")
# Values by the slugs that links use.
Settings = Mapping[str, Any]

EVERY_METRIC = tuple(METRICS)
NOT_CONVERGED = "The fit stopped before it had converged."


class Assignment(NamedTuple):
    """New rows to label, the rows that were `fitted`, their `labels` and the fit's `settings`."""

    new: Space
    fitted: Space
    labels: Integers
    settings: Settings


def join_nearest(_: object, rows: Assignment) -> Integers:
    return rows.labels[rows.new.nearest(rows.fitted)[0]]


@dataclass(frozen=True, kw_only=True)
class Method(Generic[Result]):
    """`Result` is the method's own. It has `labels` (from 0, and −1 for noise) unless it is cut."""

    name: str
    # Its parameters, the most important first. The metric is not one of them.
    defaults: Settings
    # Takes a `Space`, and the parameters by their slugs.
    fit: Callable[..., Result]
    # About how many seconds one core needs for a fit, within a factor of a few.
    cost: Callable[[Space, Settings], float]
    # The parameter that sets the number of clusters.
    count: str | None = None
    # If it has this, `count` is applied after the fit, which can so be kept and cut again.
    cut: Callable[[Result, int], Integers] | None = None
    metrics: tuple[str, ...] = ("euclidean",)
    # Names a setting that rules out all of `metrics` but Euclidean and given distances.
    needs_euclidean: Callable[[Settings], str | None] = lambda _: None
    # Past this many rows a sample is fitted, and each other row joins its nearest.
    row_limit: Callable[[Space, Settings], int] = lambda space, _: len(space)
    # Raises an `InputError` for work that is too large, and that no sample can stand for.
    check: Callable[[Space, Settings], None] = lambda *_: None
    # Settings that suit some data, which may have given a few already.
    suggest: Callable[[Space, Settings], Settings] = lambda *_: {}
    assign: Callable[[Result, Assignment], Integers] = join_nearest
    # From 0 to 1, for each fitted row.
    sureness: Callable[[Result], Floats] | None = None
    notes: Callable[[Result], tuple[str, ...]] = lambda _: ()
    # For a method whose clusters can be empty, so that its labels do not show them all.
    n_clusters: Callable[[Result], int] = lambda _: 0

    @property
    def parameters(self) -> tuple[str, ...]:
        return tuple(self.defaults)

    @property
    def fit_parameters(self) -> tuple[str, ...]:
        return tuple(slug for slug in self.defaults if not (self.cut and slug == self.count))

    def label(self, result: Any, settings: Settings) -> Integers:
        if self.cut and self.count:
            return self.cut(result, settings[self.count])
        labels: Integers = result.labels
        return labels
