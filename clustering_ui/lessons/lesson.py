"""A lesson and its steps."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import NamedTuple
from urllib.parse import parse_qsl, urlsplit

from clustering_ui.lessons.samples import SAMPLES


def settings_in(query: str) -> dict[str, str]:
    """A query as lesson files write it, in which a plus, as in 1e+06, is no space."""
    return dict(parse_qsl(query.replace("+", "%2B")))


class Asked(NamedTuple):
    """`b.ari?k=5` asks the question `ari` of the run with the prefix b_, once k is 5."""

    name: str
    prefix: str
    changes: dict[str, str]


def question_in(text: str) -> Asked:
    head, _, changes = text.strip().partition("?")
    letter, _, name = head.rpartition(".")
    return Asked(name, letter and f"{letter}_", settings_in(changes))


@dataclass(frozen=True, eq=False, kw_only=True)
class Step:
    """It ends in a question (`ask` and `answer`) or in a `goal`. docs/lessons.md has the fields."""

    lesson: str
    id: str
    title: str
    minutes: int
    intro: str
    link: str
    do: str
    explain: str
    exercise: int | None = None
    predict: str = ""
    guesses: list[str] = field(default_factory=list)
    sample: str = ""
    scroll_to: str = ""
    ask: str = ""
    answer: str = ""
    choices: Mapping[str, str] = field(default_factory=dict)
    within: float = 0.0
    goal: str = ""
    hints: list[str] = field(default_factory=list)

    @property
    def key(self) -> str:
        """Its name in cache keys and in the browser's storage."""
        return f"{self.lesson}/{self.id}"

    @property
    def page(self) -> str:
        return urlsplit(self.link).path.strip("/")

    @property
    def place(self) -> dict[str, str]:
        """The query that names this step."""
        return {"lesson": self.lesson, "task": self.id}

    @property
    def opening(self) -> dict[str, str]:
        """The query on which its page opens."""
        query = settings_in(urlsplit(self.link).query)
        if self.sample:
            query = {"data": "drawing", "points": SAMPLES[self.sample].drawing.write()} | query
        return query

    @property
    def query(self) -> dict[str, str]:
        """The link that opens its page with the task pinned."""
        return self.opening | self.place


@dataclass(frozen=True, eq=False)
class Lesson:
    id: str
    title: str
    about: str
    order: int
    steps: tuple[Step, ...]

    @property
    def minutes(self) -> int:
        return sum(step.minutes for step in self.steps)

    @property
    def short_title(self) -> str:
        return self.title.partition(":")[0]

    def position(self, step: Step) -> str:
        return f"{self.steps.index(step) + 1} of {len(self.steps)}"

    def step(self, name: str) -> Step | None:
        return next((step for step in self.steps if step.id == name), None)

    def after(self, step: Step) -> Step | None:
        return next(iter(self.steps[self.steps.index(step) + 1 :]), None)
