"""Working out a step's answer, and judging a student's attempt at it."""

import math
import re
from collections.abc import Mapping
from dataclasses import replace
from typing import NamedTuple

from clustering import InputError
from clustering_ui.features.pages import PAGES
from clustering_ui.lessons.catalogue import FACT, STEPS
from clustering_ui.lessons.goals import GOALS, Outcome
from clustering_ui.lessons.lesson import Step, question_in
from clustering_ui.lessons.questions import QUESTIONS
from clustering_ui.runtime.cache import cached
from clustering_ui.settings.links import read_query
from clustering_ui.settings.settings import UPLOAD, Answer, Settings
from clustering_ui.text import number

# Pages print four significant digits.
RELATIVE_SLACK = 0.001
_THOUSANDS = re.compile(r"[-+]?[1-9]\d{0,2}(,\d{3})+(\.\d*)?")


class Attempt(NamedTuple):
    """What a student gave, and their settings, at the moment they pressed Check."""

    step: str
    given: str
    query: tuple[tuple[str, str], ...]


def _chosen_in(query: Mapping[str, str]) -> dict[str, object]:
    chosen, notices = read_query(query)
    if notices:
        raise InputError(notices[0])
    return chosen


def settings_of(step: Step, query: Mapping[str, str]) -> Settings:
    """The settings of the step's page under this query."""
    return Settings(_chosen_in(query), default_data=PAGES[step.page].data)


@cached
def compute(step: Step, question: str) -> Answer:
    name, prefix, changes = question_in(question)
    settings = settings_of(step, step.opening).of_run(prefix)
    return QUESTIONS[name](replace(settings, chosen={**settings.chosen, **_chosen_in(changes)}))


def worded(answer: Answer) -> str:
    if isinstance(answer, float):
        return number(round(answer, 3 if abs(answer) >= 0.1 else 4) + 0.0)
    return answer if isinstance(answer, str) else f"{answer:,}"


def answer_text(step: Step) -> str:
    answer = compute(step, step.answer)
    return step.choices[str(answer)] if step.choices else worded(answer)


@cached
def explanation(step: Step) -> str:
    """The step's explanation, with each {{question}} replaced by its answer."""
    text = FACT.sub(lambda match: worded(compute(step, match[1])), step.explain)
    return text if step.goal else f"**Answer: {answer_text(step)}.** {text}"


def readings(text: str) -> list[float]:
    """The numbers that `text` may mean: 1,204 is a thousand and more, or has a decimal comma."""
    text = re.sub(r"[\s%]", "", text).replace("−", "-")
    forms = [text.replace(",", ".")]
    if _THOUSANDS.fullmatch(text):
        forms.append(text.replace(",", ""))
    pattern = r"[-+]?(\d+\.?\d*|\.\d+)([eE][-+]?\d{1,2})?"
    return [float(form) for form in forms if re.fullmatch(pattern, form)]


def _mark_answer(step: Step, given: str) -> Outcome:
    expected = compute(step, step.answer)
    if step.choices:
        return Outcome(given == step.choices[str(expected)], "")
    assert not isinstance(expected, str), "A question with a worded answer needs choices."
    slack = RELATIVE_SLACK if isinstance(expected, float) and not step.within else 0
    close = (
        math.isclose(value, expected, rel_tol=slack, abs_tol=step.within)
        for value in readings(given)
    )
    return Outcome(any(close), "")


def _mark_settings(step: Step, query: Mapping[str, str]) -> Outcome:
    """What a step hides is fixed, even if it was changed on another page or in the link."""
    settings, opening = settings_of(step, query), settings_of(step, step.opening)
    fixed = opening.hidden - {"classes"}
    try:
        if settings["data"] == UPLOAD or (
            "data" in fixed and settings.data.key != opening.data.key
        ):
            return Outcome(False, "These are not this task's data. Press Reset the page.")
        if changed := sorted(slug for slug in fixed if settings[slug] != opening[slug]):
            return Outcome(False, f"This task fixes {', '.join(changed)}. Press Reset the page.")
        return GOALS[step.goal](settings, step)
    except InputError as error:
        return Outcome(False, str(error))


@cached
def mark(attempt: Attempt) -> Outcome:
    step = STEPS[attempt.step]
    return (
        _mark_settings(step, dict(attempt.query))
        if step.goal
        else _mark_answer(step, attempt.given)
    )
