"""What the interface knows about a method: its controls, its marks and its step in a script."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, NamedTuple

from clustering.model import Model
from clustering_ui.figures.figure import Figure
from clustering_ui.figures.scatter import Cloud

TIES_MAY_DIFFER = "Where distances tie, rows may be placed unlike the app."


class Step(NamedTuple):
    """A call of `function(X, **arguments)`, which gives labels.

    The function is copied into scripts as it stands, so it may use `np` and its own imports, and
    nothing else. If it has a parameter `distance`, that gets the metric as a function of two
    arrays of rows. The app calls the very same function to see whether a script will agree with it.
    """

    function: Callable[..., Any]
    arguments: dict[str, Any]
    # Whether equal distances must be exactly equal, so that it needs the app's working units.
    breaks_ties: bool = False
    # Whether it gives each row's probability of each cluster, in place of labels.
    gives_probabilities: bool = False


@dataclass(frozen=True, kw_only=True)
class MethodView:
    # The slugs of the controls that are always on show, and of those that fold away.
    main: tuple[str, ...]
    folded: tuple[str, ...] = ()
    # The clusters, with the method's own marks.
    scatter: Callable[[Model, Cloud], Figure] = lambda model, cloud: cloud.colored(model.labels)
    # Whether its least sure rows lie between clusters, and not just at the rim of their own.
    sureness_finds_borders: bool = False
    # The ways to repeat a model in a script, the most familiar first.
    script: Callable[[Model], list[Step]]
    # Whether those start from the model's own centres, and so are quick on any number of rows.
    script_is_quick: bool = False
    # Whether a script can differ from the app only where distances tie.
    differs_only_on_ties: bool = False
    # What to know before running the script on so many rows that it was not tried.
    large_script_warning: Callable[[int], str] = lambda _: TIES_MAY_DIFFER

    @property
    def controls(self) -> tuple[str, ...]:
        return self.main + self.folded
