"""What each column of a table is for: a feature, the rows' names, the known class, or nothing."""

from collections.abc import Collection, Mapping
from contextlib import suppress
from dataclasses import dataclass, replace

import pandas as pd

from clustering.data.columns.answers import real_answers
from clustering.data.columns.choices import with_choice
from clustering.data.columns.judging import find_kinds, numeric_columns
from clustering.data.columns.kinds import MOST_LEVELS, UNUSED, ColumnChoice, ColumnKind, Role
from clustering.data.columns.names import Hint, hints
from clustering.errors import InputError

from .wording import quoted

# With fewer of its cells filled than this, a column would be nearly all guesses.
LEAST_FILLED = 0.1
ROW_NUMBERS = ColumnKind("identifier", "It numbers the rows.")
_WHY_UNUSED = {
    "identifier": "identifiers or row numbers",
    "date": "dates or times",
    "text": "free text",
}


@dataclass(frozen=True)
class Judged:
    """`notes` explain the roles. `suspects` has the columns of each likely missing-value code."""

    roles: dict[str, Role]
    kinds: dict[str, ColumnKind]
    notes: list[str]
    suspects: dict[str, list[str]]


def judge_table(
    frame: pd.DataFrame,
    unnamed: Collection[str] = (),
    declared: Mapping[str, ColumnChoice] | None = None,
) -> Judged:
    """`unnamed` columns had no name in the file. `declared` is what the file says about others."""
    declared = declared or {}
    said = {name: frozenset() if name in unnamed else hints(name) for name in frame.columns}
    kinds, numeric = find_kinds(frame, said), set(numeric_columns(frame))
    if len(numeric) > 1:
        counters = [name for name in numeric if _numbers_rows(frame, name, said[name], unnamed)]
        kinds |= dict.fromkeys(counters, ROW_NUMBERS)
    for name, choice in declared.items():
        kinds[name] = _as_declared(kinds[name], frame[name], choice)

    given = {name: choice.role for name, choice in declared.items() if choice.role}
    free = [name for name in frame.columns if name not in given]
    # Even a second known class must not be clustered, since it gives the answer away.
    answers = [name for name in free if "class" in said[name]]
    roles: dict[str, Role] = {
        name: "feature" if kind.varies and kind.kind not in UNUSED else "ignored"
        for name, kind in kinds.items()
    }
    sparse = _nearly_empty(frame, kinds)
    roles |= dict.fromkeys([*answers, *sparse], "ignored")
    roles |= given
    classes = [name for name in answers if _is_discrete(frame[name])]
    classes += _likely_classes(frame, free, kinds, said, unnamed)
    if classes and "class" not in given.values():
        roles[classes[0]] = "class"
    if "feature" not in roles.values():
        # The only numbers there are must be what the user came to cluster.
        for name in numeric.intersection(free).difference(answers, classes[:1]):
            if kinds[name].kind != "identifier" and frame[name].count():
                roles[name] = "feature"
    if "name" not in given.values():
        unused = [name for name in free if roles[name] == "ignored" and name not in answers]
        roles |= dict.fromkeys(_row_names(frame, unused, kinds, said)[:1], "name")

    suspects: dict[str, list[str]] = {}
    for name, kind in kinds.items():
        for code in kind.codes if roles[name] == "feature" else ():
            suspects.setdefault(f"{code:.12g}", []).append(name)
    return Judged(roles, kinds, _notes(frame, roles, kinds, answers, numeric, sparse), suspects)


def _nearly_empty(frame: pd.DataFrame, kinds: Mapping[str, ColumnKind]) -> list[str]:
    """A blank tick box is an answer, so it does not count as empty."""
    few = frame.columns[frame.notna().to_numpy().sum(axis=0) < LEAST_FILLED * len(frame)]
    return [name for name in few if kinds[name].varies and "" not in kinds[name].order]


def _numbers_rows(
    frame: pd.DataFrame, name: str, said: frozenset[Hint], unnamed: Collection[str]
) -> bool:
    first = name == frame.columns[0]
    like_id = "maybe_id" in said or (name in unnamed and len(unnamed) == 1)
    if not (first or like_id) or "class" in said or frame[name].count() < 2:
        return False
    values = frame[name].dropna()
    counts_rows = values.iloc[0] in (0, 1) and (values.diff().iloc[1:] == 1).all()
    if counts_rows and first and (len(frame) >= 20 or (name in unnamed and len(frame) > 4)):
        return True
    return bool(like_id and (counts_rows or first) and values.is_unique and _is_discrete(values))


def _as_declared(found: ColumnKind, column: pd.Series, choice: ColumnChoice) -> ColumnKind:
    """A file's word stands, unless the cells say the same more exactly, or contradict it."""
    more_exact = {
        "number": ("amount", "yes_no", "scale", "angle", "latitude", "longitude", "identifier"),
        "category": ("yes_no", "scale") if column.dtype.kind not in "biuf" else ("yes_no",),
        "text": ("identifier", "date", "category", "yes_no", "scale"),
    }
    if choice.kind is None or not found.varies or found.kind in more_exact.get(choice.kind, ()):
        return found
    order = tuple(real_answers(choice.order or ())) if column.dtype.kind not in "biuf" else ()
    with suppress(InputError):
        return with_choice(found, column, replace(choice, order=order), "The file says so.")
    return found


def _is_discrete(column: pd.Series) -> bool:
    return column.dtype.kind != "f" or bool((column.dropna() % 1 == 0).all())


def _likely_classes(
    frame: pd.DataFrame,
    names: list[str],
    kinds: Mapping[str, ColumnKind],
    said: Mapping[str, frozenset[Hint]],
    unnamed: Collection[str],
) -> list[str]:
    """A few values under a name such as "group", or ending a headerless file of decimals."""
    last = frame.columns[-1]
    found = [
        name
        for name in names
        if "maybe_class" in said[name] or ("grade" in said[name] and name == last)
    ]
    if last in unnamed and last in names and frame[last].nunique() <= len(frame) / 5:
        n_decimals = sum(dtype.kind == "f" for dtype in frame.dtypes.iloc[:-1])
        coded = frame[last].dtype.kind not in "biuf" or frame[last].min() in (-1, 0, 1)
        if coded and n_decimals > max(1, (frame.shape[1] - 1) / 2):
            found.append(last)
    others = [name for name in names if kinds[name].varies and name not in found]
    return [
        name
        for name in found
        if others and kinds[name].varies and _is_discrete(frame[name])
        if frame[name].nunique() <= min(MOST_LEVELS, frame[name].count() - 1)
    ]


def _row_names(
    frame: pd.DataFrame,
    unused: list[str],
    kinds: Mapping[str, ColumnKind],
    said: Mapping[str, frozenset[Hint]],
) -> list[str]:
    labels = [name for name in unused if kinds[name].kind in ("identifier", "text")]
    names = [name for name in labels if frame[name].nunique() > len(frame) / 2]
    # “Ann Lee” says more on hover than “007”, though both are text.
    return sorted(names, key=lambda name: ("id" in said[name], frame[name].dtype.kind in "biuf"))


def _notes(
    frame: pd.DataFrame,
    roles: Mapping[str, Role],
    kinds: Mapping[str, ColumnKind],
    answers: list[str],
    numeric: set[str],
    sparse: list[str],
) -> list[str]:
    def having(wanted: Role) -> list[str]:
        return [name for name, role in roles.items() if role == wanted]

    notes = [f"{quoted([name])} names the rows and is not clustered." for name in having("name")]
    notes += [
        f"{quoted([name])} is taken as the known class and is not clustered."
        for name in having("class")
    ]
    reasons: dict[str, list[str]] = {}
    for name in having("ignored"):
        why = _WHY_UNUSED.get(kinds[name].kind, "as the file says")
        if name in answers:
            why = "known classes or outcomes"
        elif name in sparse:
            why = "nearly empty"
        elif not kinds[name].varies:
            why = "the same in every row" if frame[name].count() else "empty"
        reasons.setdefault(why, []).append(name)
    notes += [f"Not clustered ({why}): {quoted(names)}." for why, names in reasons.items()]
    if coded := [n for n in having("feature") if n in numeric and kinds[n].kind == "category"]:
        notes.append(f"The numbers in {quoted(coded)} are taken as codes for categories.")
    if not having("feature"):
        notes.append("No column holds measurements. Check how the file was read, or pick features.")
    return notes
