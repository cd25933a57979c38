"""What the server remembers of one browser tab."""

from collections import defaultdict
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from typing import Any, TypeVar

import streamlit as st

from clustering_ui.runtime.jobs import Slot
from clustering_ui.settings.settings import Settings
from clustering_ui.settings.table import base_slug

Kept = TypeVar("Kept")


@dataclass
class Screen:
    """What the page has drawn. Drawing writes here, and never to the settings."""

    # Each control, hidden ones included. A teacher can hide these.
    controls: dict[str, None] = field(default_factory=dict)
    # The values that the page depends on. A shared link spells them out.
    values: dict[str, Any] = field(default_factory=dict)
    # By name, what to do as the user leaves the page.
    on_leave: dict[str, Callable[[], None]] = field(default_factory=dict)
    # Given the settings before and after a user's action, those that should follow from it.
    follow_up: Callable[[Settings, Settings], Settings] = lambda _, after: after


@dataclass
class Tab:
    settings: Settings = field(default_factory=Settings)
    screen: Screen = field(default_factory=Screen)
    notices: list[str] = field(default_factory=list)
    # Each place on the page that shows a job's result.
    slots: defaultdict[str, Slot] = field(default_factory=lambda: defaultdict(Slot))
    # The method whose controls the user touched last.
    last_method: str | None = None
    _kept: dict[type, Any] = field(default_factory=dict)

    def choose(self, **choices: Any) -> None:
        self.settings, self.notices = self.settings.choose(choices), []

    def reset(self, *slugs: str) -> None:
        self.settings = self.settings.without(*slugs)

    def depends_on(self, *slugs: str) -> None:
        """Name settings that the page reads, but has no control for."""
        self.screen.values |= {slug: self.settings[slug] for slug in slugs}

    def carry_on(self, slug: str, value: Any, method: str | None = None) -> None:
        """The page shows a `value` that it worked out itself. The next page opens on it too."""

        def choose_it() -> None:
            if self.settings[slug] != value and slug not in self.settings.hidden:
                self.settings = replace(self.settings, chosen={**self.settings.chosen, slug: value})
            self.last_method = method or self.last_method

        self.screen.values[slug], self.screen.on_leave[slug] = value, choose_it

    def offers(self, slug: str) -> bool:
        """List a control among the page's, and say whether to draw it."""
        self.screen.controls[base_slug(slug)] = None
        return base_slug(slug) not in self.settings.hidden

    def kept(self, kind: type[Kept]) -> Kept:
        """This tab's one object of a class, for what is no setting, such as a cluster's name."""
        if kind not in self._kept:
            self._kept[kind] = kind()
        own: Kept = self._kept[kind]
        return own


def current_tab() -> Tab:
    if "tab" not in st.session_state:
        st.session_state["tab"] = Tab()
    tab: Tab = st.session_state["tab"]
    return tab
