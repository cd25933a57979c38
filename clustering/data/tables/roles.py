"""What each column is for, and what the numbers as a whole look like."""

import re

import numpy as np
import pandas as pd

from .table import Role
from .wording import quoted

CLASS = (
    r"(?:.* )?(?:truth|class|classes|label|labels|species|target|cluster)(?: id| name| no)?"
    r"|klasse|classe|clase|y true"
)
MAYBE_CLASS = r"group|category|type|variety|cultivar|diagnosis|outcome|quality|segment"
ID = (
    r"(?:.* )?(?:id|uuid|key|code|zip|zipcode|postcode|phone|sku|isbn)|id .*|unnamed 0"
    r"|(?:customer|user|order|product|row|sample|patient|student) ?(?:id|no|nr|num|number)"
    r"|idx|row|rownames?|obs"
)
MAYBE_ID = r"(?:.* )?(?:index|no|nr|number|num)|"
DATE = r"(?:.* )?(?:date|datum|timestamp)|date .*|year|jahr|année"
DATE_VALUE = (
    r"\d{1,4}[-./:]\d{1,2}(?:[-./:]\d{1,4})?(?:[ T].*)?"
    r"|[A-Za-z]{3,9} \d\d?,? \d{4}|\d\d?[- ][A-Za-z]{3,9}[- ]\d{2,4}"
)
EVENT = r"opened|closed|created|updated|joined|born|dob|day|start|end|.* (?:at|on)"
EXCEL_DAYS = (15_000, 55_000)  # how Excel counts the days from 1941 to 2050
MAX_CLASSES = 20
# Loggers and survey tools write these where there is no value.
SENTINELS = (-99999, -9999, -999.9, -999, -200, -99.9, -99, -9, -1, 99, 999, 9999, 99999, 999999)

_WHY = {
    "empty": "empty",
    "constant": "the same in every row",
    "id": "identifiers or row numbers",
    "date": "dates or times",
    "class": "known classes or outcomes",
    "text": "text",
}


def assign_roles(frame: pd.DataFrame, unnamed: set[str]) -> tuple[dict[str, Role], list[str]]:
    """A role for each column, and notes on those that are not features."""
    kinds = {name: _kind(frame, name, unnamed) for name in frame}
    if "feature" not in kinds.values():
        # The only numbers there are must be what the user came to cluster.
        for name, kind in kinds.items():
            if kind in ("constant", "date") and frame[name].dtype.kind in "if":
                kinds[name] = "feature"

    def having(*wanted: str) -> list[str]:
        return [name for kind in wanted for name in kinds if kinds[name] == kind]

    roles: dict[str, Role] = {
        name: "feature" if kind == "feature" else "ignored" for name, kind in kinds.items()
    }
    distinct = {name: frame[name].nunique() for name in having("class", "text", "id")}
    classes = [name for name in having("class") if _is_discrete(frame[name])]
    classes += [n for n in having("text") if distinct[n] <= min(MAX_CLASSES, len(frame) / 2)]
    classes.sort(key=lambda name: not re.fullmatch(CLASS, _words(name)))
    names = [n for n in having("text", "id") if n not in classes and distinct[n] > len(frame) / 2]
    # “Ann Lee” says more on hover than “007”, though both are text.
    names.sort(key=lambda name: bool(re.fullmatch(ID, _words(name))))
    notes = []
    if names:
        roles[names[0]] = "name"
        notes.append(f"{quoted(names[:1])} names the rows and is not clustered.")
    if classes:
        roles[classes[0]] = "class"
        notes.append(f"{quoted(classes[:1])} is taken as the known class and is not clustered.")
    for kind, why in _WHY.items():
        if ignored := [name for name in having(kind) if roles[name] == "ignored"]:
            notes.append(f"Not clustered ({why}): {quoted(ignored)}.")
    if "feature" not in roles.values():
        notes.append("No column holds measurements. Check how the file was read, or pick features.")
    return roles, notes


def _words(name: str) -> str:
    """CustomerID, customer_id and Customer-Id all give "customer id"."""
    return " ".join(re.findall(r"[^\W_]+", re.sub("(?<=[a-z])(?=[A-Z])", " ", name))).lower()


def _is_discrete(column: pd.Series) -> bool:
    return column.dtype.kind != "f" or bool((np.rint(values := column.dropna()) == values).all())


def _kind(frame: pd.DataFrame, name: str, unnamed: set[str]) -> str:
    column = frame[name]
    values = column.dropna() if column.hasnans else column
    if values.empty:
        return "empty"
    words = _words(name)
    if len(frame) > 1 and (values == values.iloc[0]).all():
        return "class" if re.fullmatch(CLASS, words) else "constant"
    if column.dtype.kind not in "if":
        if values.head(100).str.fullmatch(DATE_VALUE).mean() > 0.8:
            return "date"
        repeats = not values.is_unique
        return "class" if repeats and re.fullmatch(f"{CLASS}|{MAYBE_CLASS}", words) else "text"
    if re.fullmatch(DATE, words) or (
        re.fullmatch(EVENT, words) and values.between(*EXCEL_DAYS).all()
    ):
        return "date"
    if not _is_discrete(values):
        return "class" if words in ("target", "truth", "label", "class") else "feature"
    if re.fullmatch(CLASS, words):
        return "class"
    if re.fullmatch(ID, words):
        return "id"
    others = frame.dtypes.drop(name)
    if not any(dtype.kind in "if" for dtype in others):
        return "feature"
    first, last = name == frame.columns[0], name == frame.columns[-1]
    counts_rows = values.iloc[0] in (0, 1) and (values.diff().iloc[1:] == 1).all()
    if counts_rows and first and (len(frame) >= 20 or (name in unnamed and len(frame) > 4)):
        return "id"
    like_id = re.fullmatch(MAYBE_ID, words) or (name in unnamed and len(unnamed) == 1)
    if like_id and (counts_rows or first) and values.is_unique:
        return "id"
    if re.fullmatch(MAYBE_CLASS, words) and (last or words != "quality"):
        return "class" if values.nunique() <= MAX_CLASSES else "feature"
    if (
        name in unnamed
        and last
        and sum(dtype.kind == "f" for dtype in others) > max(1, len(others) / 2)
    ):
        few = values.nunique() <= min(MAX_CLASSES, len(frame) / 5)
        return "class" if few and values.min() in (-1, 0, 1) else "feature"
    return "feature"


def suspect_codes(features: pd.DataFrame) -> dict[str, list[str]]:
    """Likely missing-value codes, and the columns where each lies far from all other values."""
    suspects: dict[str, list[str]] = {}
    for name, column in features.items():
        values = column.dropna().to_numpy()
        for code in {values.min(), values.max()}.intersection(SENTINELS):
            rest = values[values != code]
            if len(rest) < 3 or not np.ptp(rest):
                continue
            gap = np.abs(rest - code).min()
            below_zero = code < 0 <= rest.min() and len(values) - len(rest) > 1
            if gap > 2 * np.ptp(rest) or (below_zero and (code < -1 or gap > 1)):
                suspects.setdefault(f"{code:g}", []).append(name)
    return suspects
