"""The lessons in content/. A file with a mistake is skipped, so that all else goes on working."""

import logging
import re
import tomllib
from collections.abc import Mapping
from dataclasses import MISSING, fields
from pathlib import Path
from typing import Any, get_origin

from clustering import InputError
from clustering_ui.features.pages import PAGES
from clustering_ui.lessons.goals import GOALS
from clustering_ui.lessons.lesson import Lesson, Step, question_in
from clustering_ui.lessons.questions import QUESTIONS
from clustering_ui.lessons.samples import SAMPLES

CONTENT = Path(__file__).parent / "content"
# An explanation's {{question}}.
FACT = re.compile(r"\{\{(.+?)\}\}")
# For each type of field: what TOML may give for it, and how a message names that.
_TYPES: dict[Any, tuple[Any, str]] = {
    str: (str, "text in quotes"),
    int: (int | float, "a number"),
    int | None: (int | float | str, "a number"),
    float: (int | float, "a number"),
    list: (list, "a list of texts"),
    Mapping: (dict, "a table of texts"),
}


def read_lesson(path: Path) -> Lesson:
    try:
        given = tomllib.loads(path.read_text(encoding="utf-8-sig"))
        tables = given.pop("step", None)
        if not (isinstance(tables, list) and tables and all(isinstance(t, dict) for t in tables)):
            raise ValueError("it needs at least one [[step]]")
        _check_fields(Lesson, given, "the top of the file", supplied=("id", "steps"))
        steps = tuple(_read_step(path.stem, table, n) for n, table in enumerate(tables, 1))
        if len({step.id for step in steps}) < len(steps):
            raise ValueError("each step needs its own id")
    except (ValueError, OSError) as error:
        raise InputError(f"{path.name} is not a lesson: {error}. See docs/lessons.md.") from None
    return Lesson(id=path.stem, steps=steps, **given)


def _read_step(lesson: str, given: dict[str, Any], place: int) -> Step:
    where = f"step {given.get('id', place)}"
    _check_fields(Step, given, where, supplied=("lesson",))
    step = Step(lesson=lesson, **given)
    if bool(step.goal) == bool(step.ask and step.answer):
        raise ValueError(f"{where} needs either a goal, or both ask and answer")
    if bool(step.predict) != bool(step.guesses):
        raise ValueError(f"{where} needs predict and guesses together")
    names: list[tuple[str, str, Mapping[str, object]]] = [
        ("link", step.page, PAGES),
        ("goal", step.goal, GOALS),
        ("sample", step.sample, SAMPLES),
        ("answer", question_in(step.answer).name, QUESTIONS),
        *(("explain", question_in(fact).name, QUESTIONS) for fact in FACT.findall(step.explain)),
    ]
    for field, name, known in names:
        if name and name not in known:
            raise ValueError(f"{field} in {where} names “{name}”, which does not exist")
    return step


def _check_fields(kind: type, given: dict[str, Any], where: str, supplied: tuple[str, ...]) -> None:
    """Each field of the dataclass `kind` that is not `supplied` comes from the file."""
    wanted = {field.name: field for field in fields(kind) if field.name not in supplied}
    for name, value in given.items():
        if name not in wanted:
            raise ValueError(f"{where} has an unknown field, {name}")
        annotation = wanted[name].type
        allowed, words = _TYPES.get(annotation) or _TYPES[get_origin(annotation)]
        parts = value.values() if isinstance(value, dict) else value
        inner = parts if isinstance(value, dict | list) else ()
        if not (isinstance(value, allowed) and all(isinstance(part, str) for part in inner)):
            raise ValueError(f"{name} in {where} must be {words}")
    for name, field in wanted.items():
        if name not in given and field.default is MISSING and field.default_factory is MISSING:
            raise ValueError(f"{where} lacks the field {name}")


def read_lessons(folder: Path) -> tuple[dict[str, Lesson], list[str]]:
    """The lessons in their order, and what is wrong with each file that was skipped."""
    lessons, problems = [], []
    for path in sorted(folder.glob("*.toml")):
        try:
            lessons.append(read_lesson(path))
        except InputError as error:
            logging.getLogger(__name__).warning("%s", error)
            problems.append(str(error))
    return {lesson.id: lesson for lesson in sorted(lessons, key=lambda one: one.order)}, problems


LESSONS, SKIPPED = read_lessons(CONTENT)
STEPS = {step.key: step for lesson in LESSONS.values() for step in lesson.steps}
