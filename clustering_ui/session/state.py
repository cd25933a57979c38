"""The one state object of a browser tab. Controls and the URL are both views of it."""

import contextlib
from collections import defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from typing import Any

import streamlit as st
from streamlit.runtime.scriptrunner import get_script_run_ctx

from clustering import InputError
from clustering.data.catalogue import CATALOGUE, Recipe
from clustering.methods.registry import METHODS
from clustering_ui.methods.fits import Run
from clustering_ui.parameters import base_slug, parameter
from clustering_ui.parameters.core import DRAWING, UPLOAD
from clustering_ui.runtime.jobs import Slot
from clustering_ui.session.data import Data, built_in, prepared_as
from clustering_ui.session.upload import Upload
from clustering_ui.settings.drawing import drawn_data
from clustering_ui.settings.links import read_query, write_query

RECIPE_SLUGS = ("n", "noise", "seed")
PREPARATION_SLUGS = ("scaling", "missing")
# Settings that are in the features' units, and so mean nothing once the features change.
LENGTHS = ("eps", "height", "centers", "bandwidth", "flag_below")


@dataclass
class State:
    """`values` holds only what someone chose; everything else follows from the data."""

    values: dict[str, Any] = field(default_factory=dict)
    upload: Upload | None = None
    notices: list[str] = field(default_factory=list)
    slots: defaultdict[str, Slot] = field(default_factory=lambda: defaultdict(Slot))
    last_method: str = "kmeans"
    last_gesture: object = None
    dragging: bool = False
    # Why the last gesture failed, until that has been shown.
    failure: str = ""
    # What the player last showed: its data, its story and that story's last step.
    watching: tuple[object, int, int] | None = None
    # What the page on show has read, the controls it has, and the defaults it worked out itself.
    consulted: set[str] = field(default_factory=set)
    offered: dict[str, None] = field(default_factory=dict)
    suggestions: dict[str, Any] = field(default_factory=dict)
    # A link's settings for a file that has yet to be uploaded.
    _awaiting_file: dict[str, Any] = field(default_factory=dict)
    _preferred: str | None = None
    _page: str | None = None
    _linked: dict[str, Any] | None = None

    def __getitem__(self, slug: str) -> Any:
        self.consulted.add(slug)
        return self._value(slug)

    def _value(self, slug: str) -> Any:
        return self.values[slug] if slug in self.values else self.default(slug)

    def __setitem__(self, slug: str, value: Any) -> None:
        if slug == "data":
            # What a teacher fixed stays fixed, unless it is in the old data's units.
            fixed = self.hidden - {*LENGTHS, "noise"}
            own = [s for s in self.values if parameter(s).per_data and base_slug(s) not in fixed]
            self.reset(*own)
            self.values |= self._awaiting_file if value == UPLOAD else {}
            self._awaiting_file = {}
        if slug in PREPARATION_SLUGS:
            self.forget(*LENGTHS)
        self.values[slug] = value
        owners = [name for name, method in METHODS.items() if slug in method.all_parameters]
        if slug == "method":
            self.last_method = value
        elif owners and self.last_method not in owners and slug != "fit_seed":
            self.last_method = owners[0]
        self.notices = []

    def prefer(self, slug: str) -> None:
        """Open this page on a data set of its own, unless someone has chosen one."""
        self._preferred = slug

    def reset(self, *slugs: str) -> None:
        for slug in slugs:
            self.values.pop(slug, None)

    def forget(self, *slugs: str) -> None:
        """Send these settings back to their defaults, in every compared run too."""
        self.reset(*[slug for slug in self.values if base_slug(slug) in slugs])

    def default(self, slug: str) -> Any:
        row = parameter(slug)
        if slug == "data" and self._preferred:
            return self._preferred
        if slug in RECIPE_SLUGS:
            return getattr(self.recipe, slug, None)
        if not row.per_data:
            return row.default
        return self._data().opening.get(base_slug(slug), row.default)

    def spelled_out(self) -> dict[str, Any]:
        """What someone chose, and every default on which the page on show depends."""
        defaults = {}
        for slug in self.consulted - self.values.keys():
            # Data that cannot be clustered, such as an empty drawing, suggest no settings.
            with contextlib.suppress(InputError):
                defaults[slug] = self.default(slug)
        settings = defaults | self.suggestions | self.values
        return {slug: value for slug, value in settings.items() if value is not None}

    @property
    def recipe(self) -> Recipe | None:
        """The generator behind the current data, if they are generated."""
        source = getattr(CATALOGUE.get(self._value("data")), "source", None)
        return source if isinstance(source, Recipe) else None

    @property
    def data(self) -> Data:
        self.consulted.update(("data", *RECIPE_SLUGS, *PREPARATION_SLUGS))
        return self._data()

    def _data(self) -> Data:
        # Not self[slug], whose default would ask for the data.
        preparation = [self.values.get(slug, "auto") for slug in PREPARATION_SLUGS]
        source = self._value("data")
        if source == UPLOAD and self.upload:
            return self.upload.prepared_as(*preparation)
        if source == DRAWING:
            return prepared_as(drawn_data(self._value("points")), *preparation)
        recipe = (self._value(slug) if self.recipe else None for slug in RECIPE_SLUGS)
        return prepared_as(built_in(source, *recipe), *preparation)

    @property
    def hidden(self) -> frozenset[str]:
        """The controls that a teacher's link or a lesson has taken off the page."""
        slugs: frozenset[str] = self["hide"]
        # A cut by height would change the number of clusters.
        return slugs | {"cut"} if "n_clusters" in slugs else slugs

    @contextlib.contextmanager
    def keeping_hidden(self) -> Iterator[None]:
        """Undo all that happens inside, if it changes the value of a hidden control."""
        before, hidden = dict(self.values), self.hidden
        yield
        for slug in before.keys() | self.values.keys():
            if base_slug(slug) in hidden and before.get(slug) != self.values.get(slug):
                was = before[slug] if slug in before else self.default(slug)
                if was != self._value(slug):
                    self.values = before
                    return

    def offers(self, slug: str) -> bool:
        """Whether to show this control. Asking lists it among those that a teacher can hide."""
        self.offered[base_slug(slug)] = None
        return base_slug(slug) not in self.hidden

    @property
    def shows_truth(self) -> bool:
        """Whether scores may use the true classes, which a lesson can keep secret."""
        return "classes" not in self.hidden or bool(self["classes"])

    def run(self, method: str, prefix: str = "", **overrides: Any) -> Run:
        """A method with its current settings."""
        slugs = METHODS[method].all_parameters
        return Run.of(method, {slug: self[prefix + slug] for slug in slugs} | overrides)

    def open(self, query: Mapping[str, str]) -> None:
        """Take on the state that a link describes."""
        self.values, notices = read_query(query)
        self._awaiting_file = {}
        if self._value("data") == UPLOAD and self.upload is None:
            settings = {s: v for s, v in self.values.items() if parameter(s).per_data}
            self["data"] = parameter("data").default
            self._awaiting_file = settings
            notices = [
                "This link used an uploaded file, which links never hold. Upload it again, and "
                "the link's settings will apply to it."
            ]
        self.notices, self.watching = notices, None

    def read_url(self, page: str) -> None:
        """Adopt the URL on arrival, on Back or Forward, and on following a link to another page.

        At other times it is our own last write or, if the user was quick, the one before it.
        """
        query, previous, self._page = st.query_params.to_dict(), self._page, page
        if previous != page:
            self._preferred, self.consulted = None, set()
            self.slots.clear()
        self.offered, self.suggestions = {}, {}
        context = get_script_run_ctx()
        went_back = context is not None and context.is_history_navigation
        if previous is None or went_back or (previous != page and query):
            self.open(query)
            self._linked = dict(self.values)
        elif previous != page:
            # Navigation clears the query string; the state carries on and is written again.
            self._linked = self.watching = None
            self.reset("step")

    def write_url(self) -> None:
        """Each write adds a history entry, so write only what has settled and changed."""
        if not self.dragging and self.values != self._linked:
            self._linked = dict(self.values)
            st.query_params.from_dict(write_query(self.values))


def current() -> State:
    if "state" not in st.session_state:
        st.session_state["state"] = State()
    state: State = st.session_state["state"]
    return state
