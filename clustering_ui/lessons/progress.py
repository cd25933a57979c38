"""A student's progress. The browser keeps it, one entry a step; the server stores nothing."""

import json
import re
import uuid
from dataclasses import asdict, dataclass, field, replace
from typing import Any
from urllib.parse import parse_qsl

import streamlit as st

from clustering_ui.lessons.catalogue import STEPS
from clustering_ui.lessons.lesson import Lesson, Step
from clustering_ui.session.tab import current_tab
from clustering_ui.widgets.mount import Gesture, mount

STATUSES = {
    "": "Not started",
    "started": "Started",
    "tried": "Not solved yet",
    "shown": "Answer shown",
    "solved": "Solved",
}
LONGEST_TEXT, LONGEST_LINK, LONGEST_ENTRY, MOST_TRIES = 400, 12_000, 16_000, 999


@dataclass(frozen=True)
class Record:
    """`given` is the last answer, or what a goal saw. `link` restores the state at that check."""

    status: str = ""
    prediction: str = ""
    given: str = ""
    link: str = ""
    tries: int = 0
    hints: int = 0

    @property
    def is_done(self) -> bool:
        return self.status in ("solved", "shown")

    @property
    def query(self) -> dict[str, str]:
        return dict(parse_qsl(self.link.partition("?")[2]))

    def write(self) -> str:
        return json.dumps(asdict(self), ensure_ascii=False)

    @classmethod
    def read(cls, text: object) -> "Record | None":
        """None for anything that `write` would not have written."""
        if not isinstance(text, str) or len(text) > LONGEST_ENTRY:
            return None
        try:
            record = cls(**json.loads(text))
            record.write().encode()
        except (ValueError, TypeError, RecursionError):
            return None
        sound = (
            all(type(getattr(record, name)) is type(blank) for name, blank in vars(cls()).items())
            and record.status in STATUSES
            and max(len(record.prediction), len(record.given)) <= LONGEST_TEXT
            and all(0 <= n <= MOST_TRIES for n in (record.tries, record.hints))
            and re.fullmatch(rf"(https?://[!-~]{{1,{LONGEST_LINK}}})?", record.link)
        )
        return record if sound else None


@dataclass
class Progress:
    """`unsaved` holds each change, under a stamp, until the browser says that it has stored it."""

    stored: dict[str, Record] = field(default_factory=dict)
    unsaved: dict[str, tuple[str, Record]] = field(default_factory=dict)
    loaded: bool = False
    blocked: bool = False
    # The name for the hand-in, which is never stored.
    student: str = ""

    def __getitem__(self, step: Step) -> Record:
        if step.key in self.unsaved:
            return self.unsaved[step.key][1]
        return self.stored.get(step.key, Record())

    def update(self, step: Step, **changes: Any) -> None:
        started = replace(self[step], status=self[step].status or "started")
        self.unsaved[step.key] = uuid.uuid4().hex, replace(started, **changes)

    def forget(self, lesson: Lesson) -> None:
        self.unsaved |= {step.key: (uuid.uuid4().hex, Record()) for step in lesson.steps}

    def n_done(self, lesson: Lesson) -> int:
        return sum(self[step].is_done for step in lesson.steps)

    def has_started(self, lesson: Lesson) -> bool:
        return any(self[step].status for step in lesson.steps)

    def resume(self, lesson: Lesson) -> Step:
        return next((step for step in lesson.steps if not self[step].is_done), lesson.steps[0])

    def hear(self, report: Gesture) -> None:
        """Take in what the browser's storage holds, and which changes have reached it."""
        entries, saved = report.get("entries"), report.get("saved")
        if not (isinstance(entries, dict) and isinstance(saved, list)):
            return
        records = {key: Record.read(entries.get(key)) for key in STEPS}
        self.stored = {key: record for key, record in records.items() if record}
        # A change made before the first report knew nothing of its step's stored record.
        blind = () if self.loaded else self.stored
        self.unsaved = {
            key: item
            for key, item in self.unsaved.items()
            if not (item[0] in saved or key in blind)
        }
        self.loaded, self.blocked = True, bool(report.get("blocked"))


def current() -> Progress:
    return current_tab().kept(Progress)


def keep_in_browser() -> None:
    """Call this last in the panel that shows or changes progress."""
    progress = current()
    changes = [
        {"key": key, "stamp": stamp, "text": record.write() if record.status else None}
        for key, (stamp, record) in progress.unsaved.items()
        if progress.loaded
    ]
    props = {
        "keys": list(STEPS),
        "longest": LONGEST_ENTRY,
        "loaded": progress.loaded,
        "changes": changes,
    }
    mount("progress", "lesson-progress", props, progress.hear)
    if progress.blocked:
        st.caption("This browser will not store your progress. Download the hand-in before you go.")
