"""What a user chose, and the one rule for what is then in force."""

import contextlib
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from typing import Any, Self

from clustering import InputError
from clustering.data.catalogue import CATALOGUE, Recipe
from clustering.methods.registry import METHODS
from clustering.prepared_data import Data
from clustering.run import Run, settle
from clustering_ui.settings.parameter import Choice
from clustering_ui.settings.table import PARAMETERS, base_slug, parameter, split_slug
from clustering_ui.sources.data import built_in, in_space, prepared_as
from clustering_ui.sources.drawing import drawn_data
from clustering_ui.sources.upload import Upload

UPLOAD, DRAWING = "upload", "drawing"
RECIPE_SLUGS = ("n", "noise", "seed")
PREPARATION_SLUGS = ("scaling", "missing", "most_variable", "components")
DATA_SLUGS = ("data", *RECIPE_SLUGS, *PREPARATION_SLUGS, "space")
# Two methods can have a distance of their own, in place of the shared one in "space".
OWN_METRIC_SLUGS = {"kmeans": "metric", "hierarchical": "distance"}
FILE_WANTED = (
    "This link used an uploaded file, which links never hold. Upload it again, and the link's "
    "settings will apply to it."
)


@dataclass(frozen=True, eq=False)
class Settings:
    """`chosen` holds only what someone chose. `settings[slug]` gives the value in force.

    Nothing here changes in place, so a rerun or a job that holds settings sees one whole state.
    """

    chosen: Mapping[str, Any] = field(default_factory=dict)
    upload: Upload | None = None
    # The data set that the page opens on.
    default_data: str = "blobs"

    def resolve(self, slug: str) -> Any:
        """The choice, or else the default, unless the other settings rule it out."""
        prefix, base = split_slug(slug)
        row = parameter(slug)
        if prefix and row is parameter(base):
            return self.of_run(prefix).resolve(base)
        value = self.chosen[slug] if slug in self.chosen else self._default(slug)
        if isinstance(row, Choice) and row.allowed:
            options = self.options(slug)
            return value if value in options else options[0]
        return value

    __getitem__ = resolve

    def _default(self, slug: str) -> Any:
        row = parameter(slug)
        if callable(row.default):
            return row.default(self)
        if row.per_data and slug not in PREPARATION_SLUGS:
            # Data that cannot be used suggest nothing. The page says why when it asks for them.
            with contextlib.suppress(InputError):
                return self.data.opening.get(slug, row.default)
        return row.default

    def options(self, slug: str) -> list[str]:
        """The options of a choice that the other settings leave open."""
        row = parameter(slug)
        assert isinstance(row, Choice)
        allowed = set(row.allowed(self.of_run(split_slug(slug)[0])) if row.allowed else row.options)
        return [option for option in row.options if option in allowed]

    def choose(self, choices: Mapping[str, Any]) -> Self:
        """These settings with new choices, less the earlier ones that they make meaningless."""
        kept = self
        for slug in choices:
            prefix, row = split_slug(slug)[0], parameter(slug)
            kept = kept.without(*(prefix + other for other in set(row.resets) - self.hidden))
            if row.changes_units:
                kept = kept.without_units()
        if "data" in choices:
            kept = kept._for_other_data()
        return replace(kept, chosen={**kept.chosen, **choices})

    def without(self, *slugs: str) -> Self:
        """These settings with some back at their defaults."""
        return replace(self, chosen={s: v for s, v in self.chosen.items() if s not in slugs})

    def without_units(self) -> Self:
        return self.without(*(slug for slug in self.chosen if parameter(slug).in_units))

    def _for_other_data(self) -> Self:
        """What a teacher fixed stays fixed, unless it is in the old data's units."""
        own = [slug for slug in self.chosen if parameter(slug).per_data]
        free = [slug for slug in own if base_slug(slug) not in self.hidden]
        return self.without(*free, "noise").without_units()

    def of_run(self, prefix: str) -> Self:
        """The settings as one compared run sees them: it shares the data, but no method's own."""
        if not prefix:
            return self
        of_methods = {slug for method in METHODS.values() for slug in method.parameters}
        of_methods.update(OWN_METRIC_SLUGS.values())
        shared = {slug: value for slug, value in self.chosen.items() if slug not in of_methods}
        own = {
            base_slug(slug): value
            for slug, value in self.chosen.items()
            if slug.startswith(prefix) and base_slug(slug) not in DATA_SLUGS
        }
        return replace(self, chosen=shared | own)

    def run(self, method: str, **overrides: Any) -> Run:
        """A method with its settings in force."""
        values = {slug: self[slug] for slug in METHODS[method].parameters}
        if slug := self.own_metric_slug(method):
            values["metric"] = self[slug]
        return settle(self.data, method, values | overrides)

    def own_metric_slug(self, method: str) -> str | None:
        """The setting that gives this method another distance than the shared one, if any does."""
        slug = OWN_METRIC_SLUGS.get(method)
        return slug if slug and slug in self.chosen and self[slug] != self["space"] else None

    @property
    def recipe(self) -> Recipe | None:
        """The generator behind the data, if they are generated."""
        entry = CATALOGUE.get(self["data"])
        return entry.source if entry and isinstance(entry.source, Recipe) else None

    @property
    def data(self) -> Data:
        data = self.prepared_data
        return in_space(data, self["space"]) if "space" in self.chosen else data

    @property
    def prepared_data(self) -> Data:
        """The data under the distance that suits them, whatever was chosen."""
        source, preparation = self["data"], [self[slug] for slug in PREPARATION_SLUGS]
        if source == UPLOAD:
            if self.upload is None:
                raise InputError(FILE_WANTED)
            return self.upload.prepared_as(*preparation)
        if source == DRAWING:
            return prepared_as(drawn_data(self["points"]), *preparation)
        recipe = [self[slug] for slug in RECIPE_SLUGS] if self.recipe else [None, None, None]
        return prepared_as(built_in(source, *recipe), *preparation)

    @property
    def own_table(self) -> Upload | None:
        """The upload, if it is the data in use."""
        return self.upload if self["data"] == UPLOAD else None

    @property
    def hidden(self) -> frozenset[str]:
        """The controls that a teacher's link or a lesson has taken off the page."""
        named: frozenset[str] = self["hide"]
        rows = [PARAMETERS[slug] for slug in named if slug in PARAMETERS]
        # Another distance would make a fixed length, such as eps, meaningless.
        return named.union(*((*row.hides, "space") if row.in_units else row.hides for row in rows))

    def changes_hidden(self, earlier: "Settings") -> list[str]:
        """The hidden controls whose values differ from those in the `earlier` settings."""
        hidden = earlier.hidden
        return sorted(
            slug
            for slug in self.chosen.keys() | earlier.chosen.keys()
            if base_slug(slug) in hidden
            and self.chosen.get(slug) != earlier.chosen.get(slug)
            and self[slug] != earlier[slug]
        )

    @property
    def shows_truth(self) -> bool:
        """Whether scores may use the true classes, which a lesson can keep secret."""
        return "classes" not in self.hidden or bool(self["classes"])


# What lessons can ask of a page. Each function works its answer out from the settings.
Answer = int | float | str
Questions = dict[str, Callable[[Settings], Answer]]
