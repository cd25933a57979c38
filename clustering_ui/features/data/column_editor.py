"""The controls that change one column, or many at once."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import partial
from typing import Any

import streamlit as st

from clustering.data.columns.kinds import MEASURES, ColumnChoice, ColumnKind
from clustering.data.columns.words import count_answers
from clustering.data.preparing.steps import answer_key
from clustering.data.tables import Table
from clustering_ui.features.data.column_cards import KINDS, ROLES, TRANSFORMS, possible_kinds
from clustering_ui.session.tab import current_tab
from clustering_ui.sources.upload import File
from clustering_ui.text import for_markdown
from clustering_ui.widgets.binding import bound, keyed, pick
from clustering_ui.widgets.uploader import inbox

KIND_WIDTH, ROLE_WIDTH = 132, 126


@dataclass
class UnfinishedOrders:
    """By widget, an order that has too few answers yet to be used."""

    answers: dict[str, list[str]] = field(default_factory=dict)


@dataclass(frozen=True)
class Editor:
    """Controls for the columns in `names`. Where those differ, a control is empty."""

    file: File
    table: Table
    names: Sequence[str]
    key: str

    @property
    def kinds(self) -> list[ColumnKind]:
        return [self.table.kinds[name] for name in self.names]

    def _shared(self, setting: str) -> Any:
        found = {getattr(kind, setting) for kind in self.kinds}
        return found.pop() if len(found) == 1 else None

    def _set(self, setting: str, value: Any) -> None:
        if value is not None:
            choices = dict.fromkeys(self.names, ColumnChoice(**{setting: value}))
            inbox().offer(self.file.with_columns(choices), self.table)

    def _setter(self, setting: str) -> Callable[[Any], None]:
        return partial(self._set, setting)

    def _pick(
        self, label: str, setting: str, options: Mapping[Any, str], value: Any, **look: Any
    ) -> None:
        key = f"{setting}-{self.key}"
        pick(label, key, options, value, self._setter(setting), placeholder="Mixed", **look)

    def in_a_row(self) -> None:
        """For one column: its kind and role, and a button for the rest."""
        (name,) = self.names
        kind, title = self.table.kinds[name], for_markdown(name[:60])
        options = possible_kinds(self.table.frame[name], kind)
        look = {"label_visibility": "collapsed"}
        self._pick(f"Kind of {title}", "kind", options, kind.kind, width=KIND_WIDTH, **look)
        role = self.table.roles[name]
        self._pick(f"Role of {title}", "role", ROLES, role, width=ROLE_WIDTH, **look)
        with st.popover(
            f"More for {title}", type="tertiary", icon=":material/tune:", key=f"more-{self.key}"
        ):
            self._details()

    def in_a_list(self) -> None:
        """For many columns. Only one can be the name or the class."""
        roles = {self.table.roles[name] for name in self.names}
        options = {role: ROLES[role] for role in ROLES if role in ("feature", "ignored")}
        shared = roles.pop() if len(roles) == 1 and roles <= set(options) else None
        self._pick("Role", "role", options, shared)
        hint = "Columns whose cells do not allow it keep their kind."
        self._pick("Kind", "kind", KINDS, self._shared("kind"), help=hint)
        self._details()

    def _details(self) -> None:
        st.number_input(
            "Weight",
            0.01,
            100.0,
            step=0.5,
            format="%g",
            placeholder="Mixed",
            help="A column of weight 2 counts as if the table had it twice.",
            **bound(f"weight-{self.key}", self._shared("weight"), self._setter("weight")),
        )
        if any(kind.kind in MEASURES for kind in self.kinds):
            hint = "Automatic takes logarithms of a long tail. Ranks keep only the order."
            self._pick("Transform", "transform", TRANSFORMS, self._shared("transform"), help=hint)
        if self._shared("kind") == "angle":
            shared = bound(f"period-{self.key}", self._shared("period"), self._setter("period"))
            st.number_input("Full turn", 0.001, step=1.0, format="%g", **shared)
        if self._shared("kind") == "scale" and self._shared("order"):
            self._order()
        if any(kind.codes or kind.limits for kind in self.kinds):
            on = bool(self._shared("as_written"))
            shared = bound(f"as_written-{self.key}", on, self._setter("as_written"))
            st.toggle("Count wild cells and codes as written", **shared)

    def _order(self) -> None:
        key, order = f"order-{self.key}", self._shared("order")
        unfinished = current_tab().kept(UnfinishedOrders).answers
        given = count_answers(self.table.frame[self.names[0]])
        answers = {answer_key(answer): answer for answer in (*given, *order)}
        options = sorted(answers.values())

        def change(chosen: list[str]) -> None:
            unfinished[key] = chosen
            if len(chosen) > 1:
                self._set("order", unfinished.pop(key))

        shown = [answer for answer in unfinished.get(key, order) if answer in options]
        st.multiselect(
            "Answers, from low to high",
            options,
            shown,
            help="Clear the list and choose the answers in order. Any that you leave out are gaps.",
            width=340,
            wrap=True,
            **keyed(key, shown, change),
        )
