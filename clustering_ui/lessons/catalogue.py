"""The lessons, read from the TOML files in content/."""

import tomllib
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any
from urllib.parse import parse_qsl, urlsplit

from clustering import InputError
from clustering_ui.lessons.samples import SAMPLES

CONTENT = Path(__file__).parent / "content"


def settings_in(query: str) -> dict[str, str]:
    """A query as lesson files write it, in which a plus, as in 1e+06, is no space."""
    return dict(parse_qsl(query.replace("+", "%2B")))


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

    def __post_init__(self) -> None:
        if bool(self.goal) == bool(self.ask and self.answer):
            raise TypeError(f"step {self.id} needs either a goal, or both ask and answer")
        if bool(self.predict) != bool(self.guesses):
            raise TypeError(f"step {self.id} needs predict and guesses together")

    @property
    def recipe(self) -> str:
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
    def settings(self) -> dict[str, str]:
        """The state in which its page opens."""
        query = settings_in(urlsplit(self.link).query)
        if self.sample:
            query = {"data": "drawing", "points": SAMPLES[self.sample].drawing.write()} | query
        return query

    @property
    def query(self) -> dict[str, str]:
        """The link that opens its page with the task pinned."""
        return self.settings | self.place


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


def read_lesson(path: Path) -> Lesson:
    try:
        fields: dict[str, Any] = tomllib.loads(path.read_text(encoding="utf-8-sig"))
        steps = tuple(Step(lesson=path.stem, **step) for step in fields.pop("step", ()))
        if not steps or len({step.id for step in steps}) < len(steps):
            raise TypeError("it needs at least one [[step]], and each needs its own id")
        return Lesson(id=path.stem, steps=steps, **fields)
    except (tomllib.TOMLDecodeError, UnicodeDecodeError, TypeError) as error:
        raise InputError(f"{path.name} is not a lesson: {error}. See docs/lessons.md.") from None


LESSONS = {
    lesson.id: lesson
    for lesson in sorted(map(read_lesson, CONTENT.glob("*.toml")), key=lambda each: each.order)
}
STEPS = {step.recipe: step for lesson in LESSONS.values() for step in lesson.steps}
