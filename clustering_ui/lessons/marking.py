"""Working out a step's answer, and judging a student's attempt at it."""

import math
import re
from collections.abc import Mapping
from typing import NamedTuple

from clustering import InputError
from clustering_ui.lessons.catalogue import STEPS, Step, settings_in
from clustering_ui.lessons.goals import GOALS, Outcome
from clustering_ui.lessons.questions import QUESTIONS, Answer
from clustering_ui.parameters.core import UPLOAD
from clustering_ui.runtime.cache import cached
from clustering_ui.session.state import State
from clustering_ui.settings.links import read_query
from clustering_ui.text import number

# Pages print four significant digits.
RELATIVE_SLACK = 0.001
_FACT = re.compile(r"\{\{(.+?)\}\}")
_THOUSANDS = re.compile(r"[-+]?[1-9]\d{0,2}(,\d{3})+(\.\d*)?")


class Attempt(NamedTuple):
    """What a student gave, and their state, at the moment they pressed Check."""

    step: str
    given: str
    query: tuple[tuple[str, str], ...]


def state_of(query: Mapping[str, str]) -> State:
    values, notices = read_query(query)
    if notices:
        raise InputError(notices[0])
    return State(values)


@cached
def compute(step: Step, question: str) -> Answer:
    """`question` is a name, as in `ari`. `b.ari` asks it of run B, and `ari?k=5` changes k."""
    name, _, changes = question.partition("?")
    run, _, name = name.rpartition(".")
    query = step.settings
    if run:
        query |= {slug[2:]: text for slug, text in query.items() if slug.startswith(f"{run}_")}
    return QUESTIONS[name](state_of(query | settings_in(changes)))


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
    text = _FACT.sub(lambda match: worded(compute(step, match[1].strip())), step.explain)
    return text if step.goal else f"**Answer: {answer_text(step)}.** {text}"


def readings(text: str) -> list[float]:
    """The numbers that `text` may mean: 1,204 is a thousand and more, or has a decimal comma."""
    text = re.sub(r"[\s%]", "", text).replace("−", "-")
    forms = [text.replace(",", ".")] + [text.replace(",", "")] * bool(_THOUSANDS.fullmatch(text))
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


def _mark_state(step: Step, query: Mapping[str, str]) -> Outcome:
    """What a step hides is fixed, even if it was changed on another page or in the link."""
    tab, opening = state_of(query), state_of(step.settings)
    fixed = opening.hidden - {"classes"}
    try:
        if tab["data"] == UPLOAD or ("data" in fixed and tab.data.recipe != opening.data.recipe):
            return Outcome(False, "These are not this task's data. Press Reset the page.")
        if changed := sorted(slug for slug in fixed if tab[slug] != opening[slug]):
            return Outcome(False, f"This task fixes {', '.join(changed)}. Press Reset the page.")
        return GOALS[step.goal](tab, step)
    except InputError as error:
        return Outcome(False, str(error))


@cached
def mark(attempt: Attempt) -> Outcome:
    step = STEPS[attempt.step]
    return (
        _mark_state(step, dict(attempt.query)) if step.goal else _mark_answer(step, attempt.given)
    )
