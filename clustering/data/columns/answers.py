"""Answers in words that have an order: yes and no, rating scales, and bands of numbers."""

import re
from collections.abc import Iterable, Sequence

# Where a scale is asked, these are not on it.
_NO_ANSWER = re.compile(
    r"(?:i )?(?:do ?n.?t|do not|can.?t|cannot) (?:know|say|remember)|not sure|unsure|unknown"
    r"|no (?:opinion|answer|response)|not (?:applicable|stated|asked)|does not apply|refused"
    r"|prefer not .*|(?:.* \()?n/?a\)?|dk|missing|null|nan|-+|\?"
)
_NO = "no|n|false|f|0|off|absent|negative|unchecked|not selected|nein|falsch|non|faux|não|nie|нет"
_YES = "yes|y|true|t|1|on|present|positive|checked|selected|ja|wahr|oui|vrai|sí|si|sim|tak|да"

# Each ladder runs from low to high. Bars part the words that share a step.
_LADDERS = (
    "never, almost never|very rarely|hardly ever, rarely|seldom, occasionally, sometimes, "
    "often|frequently, very often|very frequently|usually|most of the time, almost always, always",
    "never, yearly|annually|once a year, quarterly, monthly|once a month, weekly|once a week, "
    "several times a week, daily|every day",
    "none|no, very low, low, below average, medium|med|mid|middle|moderate|average|normal, "
    "above average, high, very high",
    "xs|tiny|very small, s|small, m|medium|med, l|large|big, xl|very large|extra large|huge, xxl",
    "terrible|very poor|very bad, poor|bad, below average, fair|average|ok|okay|neutral|acceptable,"
    " above average, good, very good, excellent|outstanding",
    "none|absent|no, minimal, slight|mild, moderate, severe, very severe|extreme",
    "not at all, very little, a little|slightly, somewhat, moderately, quite|quite a bit, "
    "very|a lot|very much, extremely|a great deal|completely",
    "much worse, worse, same|about the same|no change, better, much better",
    "beginner|novice, intermediate, advanced, expert",
    "none, primary|primary school|elementary, less than high school|less than high school degree, "
    "secondary|high school|high school degree, some college|some college or associate degree, "
    "college|tertiary|bachelor|bachelors|bachelor's|bachelor degree|bachelor's degree, "
    "master|masters|master's|master's degree|graduate degree|postgraduate, phd|doctorate",
)
_STEPS = [
    {word: step for step, words in enumerate(ladder.split(", ")) for word in words.split("|")}
    for ladder in _LADDERS
]

# A rating is a quality, perhaps denied, with a strength: "somewhat dis-satisfied".
_STRENGTHS = {
    **dict.fromkeys(("slightly", "a little", "mildly"), 1),
    **dict.fromkeys(("somewhat", "rather", "tend to", "partly"), 2),
    **dict.fromkeys(("moderately", "fairly", "quite", "mostly"), 3),
    "": 4,
    **dict.fromkeys(("very", "strongly", "highly"), 5),
    **dict.fromkeys(("extremely", "completely", "totally", "very strongly"), 6),
}
_DENIALS = {"not at all": -6, "not": -4, "not very": -2, "not so": -2, "not too": -2}
_DEGREE = "|".join(sorted(filter(None, [*_STRENGTHS, *_DENIALS]), key=len, reverse=True))
_RATING = re.compile(rf"(?:({_DEGREE}) )?(\w+)(?: ({_DEGREE}|at all))?")
_MIDDLE = re.compile(r"neutral.*|neither.*|undecided|indifferent")
_OPPOSITES = {
    "bad": "good",
    "poor": "good",
    "difficult": "easy",
    "hard": "easy",
    "oppose": "support",
    "negative": "positive",
    "false": "true",
    "sad": "happy",
}

_NUMBER = r"\d[\d,]*(?:\.\d+)?"
_BELOW = r"<|≤|under |less than |below |up to |fewer than "
_ABOVE = r">|≥|over |more than |above "
_BAND = re.compile(
    rf"(?:(?P<below>{_BELOW})|(?P<above>{_ABOVE}))?=?\s*[(\[]?(?P<sign>-)?[$€£]?"
    rf"(?P<number>{_NUMBER})k?(?P<rest>|[^a-z\d].*)"
)
# Thousands, and lengths of time in minutes.
_UNITS = {
    "k": 1000,
    "min": 1,
    "hour": 60,
    "day": 1440,
    "week": 10_080,
    "month": 43_830,
    "year": 525_960,
}
_WITH_UNIT = re.compile(rf"({_NUMBER})\+?\s*({'|'.join(_UNITS)})(?:ute)?s?\b")


def plain(answer: str) -> str:
    return " ".join(answer.replace("_", " ").replace("’", "'").casefold().split())


def real_answers(answers: Iterable[str]) -> list[str]:
    return [answer for answer in answers if not _NO_ANSWER.fullmatch(plain(answer))]


def no_and_yes(answers: Sequence[str]) -> tuple[str, str] | None:
    """The answers for no and for yes, if there are just those two."""
    for no, yes in (answers, answers[::-1]) if len(answers) == 2 else ():
        if re.fullmatch(_NO, plain(no)) and re.fullmatch(_YES, plain(yes)):
            return no, yes
    return None


def in_order(answers: Sequence[str]) -> tuple[str, ...] | None:
    """The answers from low to high, if their words give each a place of its own."""
    words = [plain(answer) for answer in answers]
    on_ladders = ([steps[w] for w in words] for steps in _STEPS if steps.keys() >= set(words))
    places = next(on_ladders, None) or _ratings(words) or _bands(words)
    if not places or len(set(places)) < len(places):
        return None
    return tuple(answer for _, answer in sorted(zip(places, answers, strict=True)))


def _ratings(words: list[str]) -> list[int] | None:
    found = {word: _RATING.fullmatch(word) for word in words if not _MIDDLE.fullmatch(word)}
    parts = {word: match.groups("") for word, match in found.items() if match}
    if not parts or len(parts) < len(found):
        return None
    quality = min((_OPPOSITES.get(stem, stem) for _, stem, _ in parts.values()), key=len)
    opposites = [prefix + quality for prefix in ("dis", "un", "in", "im")]
    opposites += [word for word, other in _OPPOSITES.items() if other == quality]
    places = {}
    for word, (before, stem, after) in parts.items():
        degree = f"{before} {after}".strip()
        strength = _STRENGTHS.get(degree) or _DENIALS.get(degree)
        if strength is None or stem not in (quality, *opposites):
            return None
        places[word] = strength if stem == quality else -strength
    return [places.get(word, 0) for word in words]


def _bands(words: list[str]) -> list[tuple[float, int]] | None:
    """Places for answers that begin with a number: "18-29", "under 18", "5 - Very much"."""
    places = []
    for word in words:
        if not (band := _BAND.fullmatch(word)):
            return None
        number = float((band["sign"] or "") + band["number"].replace(",", ""))
        side = -1 if band["below"] else 1 if band["above"] else 0
        # In "25-50k" the unit is that of both ends, but not in "500-1k".
        if (unit := _WITH_UNIT.search(word)) and number <= float(unit[1].replace(",", "")):
            number *= _UNITS[unit[2]]
        places.append((number, side))
    # Bare numbers that were read as text are codes, such as 007.
    return None if all(word.isdigit() for word in words) else places
