"""`Run`: a method with its settings, and the one place where settings that clash are settled."""

from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Any

from clustering.distance.metrics import EUCLIDEAN, GIVEN, METRICS
from clustering.methods.method import Method, Settings
from clustering.methods.registry import METHODS

if TYPE_CHECKING:
    from clustering.prepared_data import Data


@dataclass(frozen=True)
class Run:
    """`items` are settings by slug. They have a `metric` if the method can use more than one.

    `notes` say where the run differs from what was asked for.
    """

    method: str
    items: tuple[tuple[str, Any], ...]
    notes: tuple[str, ...] = ()

    @classmethod
    def of(cls, method: str, settings: Settings) -> "Run":
        return cls(method, tuple(sorted(settings.items())))

    @property
    def declared(self) -> Method[Any]:
        """The method's row in `METHODS`."""
        return METHODS[self.method]

    @property
    def settings(self) -> dict[str, Any]:
        return dict(self.items)

    @property
    def metric(self) -> str:
        return str(self.settings.get("metric", EUCLIDEAN.name))

    @property
    def fit_settings(self) -> dict[str, Any]:
        return {slug: self[slug] for slug in self.declared.fit_parameters}

    def __getitem__(self, slug: str) -> Any:
        return self.settings[slug]

    def but(self, **changes: Any) -> "Run":
        return replace(Run.of(self.method, self.settings | changes), notes=self.notes)

    def uncut(self) -> "Run":
        """Just what decides the fit. Runs that differ only in where they cut it have the same."""
        return Run.of(self.method, self.fit_settings | {"metric": self.metric})

    def cost(self, data: "Data") -> float:
        """About how many seconds one core needs for the fit, within a factor of a few."""
        space, method = data.space(self.metric), self.declared
        fitted = space.take(slice(method.row_limit(space, self.settings)))
        # Each row outside the sample is measured to every row in it.
        joining = 3e-10 * (len(space) - len(fitted)) * len(fitted) * (space.n_features + 6)
        return method.cost(fitted, self.settings) + joining


def settle(data: "Data", method: str, chosen: Settings) -> Run:
    """The run for what someone `chose`. All else comes from the data, then from the method.

    `chosen` may hold settings of other methods, and a `metric` that overrides the data's own.
    """
    metric = chosen.get("metric") or data.metric
    # Links spell out a metric even for a table of distances, where it has no meaning.
    if data.metric == GIVEN.name and GIVEN.name in METHODS[method].metrics:
        metric = GIVEN.name
    return usable_run(method, {**data.opening, **chosen}, metric)


def usable_run(method: str, chosen: Settings, metric: str) -> Run:
    """The method under `metric`, or on Euclidean coordinates if it, or a setting, needs those."""
    declared = METHODS[method]
    settings = {slug: chosen.get(slug, default) for slug, default in declared.defaults.items()}
    obstacle = None
    if metric not in declared.metrics:
        obstacle = declared.name
    elif metric not in (EUCLIDEAN.name, GIVEN.name):
        obstacle = declared.needs_euclidean(settings)
    if len(declared.metrics) > 1:
        settings["metric"] = EUCLIDEAN.name if obstacle else metric
    run = Run.of(method, settings)
    if not obstacle:
        return run
    note = f"{obstacle} cannot use {METRICS[metric].phrase}, so it uses Euclidean."
    return replace(run, notes=(note,))
