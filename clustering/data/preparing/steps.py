"""The steps from a table to numbers. The app runs them, and exported scripts hold copies.

So each may use only NumPy, pandas and `answer_key`, and its constants must be plain data.
The first steps take a table and the rest an array, which they may change in place.
"""

import numpy as np
import pandas as pd


def answer_key(cell: object) -> str:
    """The same for "Yes" and "yes ", and for 1, 1.0 and "1". A blank cell gives ""."""
    if pd.isna(cell):
        return ""
    return " ".join(str(cell).casefold().split()).removesuffix(".0")


def score_answers(table: pd.DataFrame, scores: dict[str, dict[str, float]]) -> pd.DataFrame:
    """Give each answer on a scale its score. Any other answer is a gap."""
    for name, score in scores.items():
        places, answers = pd.factorize(table[name], use_na_sentinel=False)
        table[name] = np.array([score.get(answer_key(a), np.nan) for a in answers], float)[places]
    return table


def number_categories(table: pd.DataFrame, categories: dict[str, list[str]]) -> pd.DataFrame:
    """Number each column's categories from 0. One that is not listed is -1."""
    for name, listed in categories.items():
        number = {answer_key(answer): place for place, answer in enumerate(listed)}
        places, answers = pd.factorize(table[name], use_na_sentinel=False)
        keys = [answer_key(answer) for answer in answers]
        table[name] = np.array([number.get(key, -1) if key else np.nan for key in keys])[places]
    return table


def blank_codes(table: pd.DataFrame, codes: dict[str, list[float]]) -> pd.DataFrame:
    """Numbers that stand for a missing value become gaps."""
    for name, listed in codes.items():
        table[name] = table[name].mask(pd.to_numeric(table[name], errors="coerce").isin(listed))
    return table


def read_clocks(table: pd.DataFrame, clocks: list[str]) -> pd.DataFrame:
    """Times of day become hours since midnight."""
    for name in clocks:
        times = pd.to_datetime(
            "2000-01-01 " + table[name].astype(str), format="mixed", errors="coerce"
        )
        table[name] = (times - times.dt.normalize()) / pd.Timedelta(hours=1)
    return table


def read_dates(table: pd.DataFrame, day_first: dict[str, bool]) -> pd.DataFrame:
    """Dates become days since 1970."""
    for name, first in day_first.items():
        dates = pd.to_datetime(
            table[name], format="mixed", dayfirst=first, errors="coerce", utc=True
        )
        table[name] = (dates - pd.Timestamp(0, tz="UTC")) / pd.Timedelta(days=1)
    return table


def fill_with(X: np.ndarray, fills: dict[int, float]) -> np.ndarray:
    """Gaps get their column's median, or its commonest category."""
    for column, fill in fills.items():
        X[np.isnan(X[:, column]), column] = fill
    return X


def pull_in(X: np.ndarray, limits: dict[int, list[float]]) -> np.ndarray:
    """A wild cell counts as the nearest ordinary value of its column."""
    for column, (low, high) in limits.items():
        X[:, column] = X[:, column].clip(low, high)
    return X


def unwrap_longitudes(X: np.ndarray, west_edges: dict[int, float]) -> np.ndarray:
    """Count longitudes eastwards from an empty meridian, so that the date line splits nothing."""
    for column, west in west_edges.items():
        X[:, column] -= 360 * np.floor((X[:, column] - west) / 360)
    return X


def take_logs(X: np.ndarray, logs: dict[int, list[float]]) -> np.ndarray:
    """log(x + shift). A new value too low for that counts as the lowest one seen."""
    for column, (shift, lowest) in logs.items():
        X[:, column] = np.log(np.where(X[:, column] + shift <= 0, lowest, X[:, column]) + shift)
    return X


def take_roots(X: np.ndarray, roots: list[int]) -> np.ndarray:
    """Square roots, which keep their sign."""
    X[:, roots] = np.sign(X[:, roots]) * np.sqrt(np.abs(X[:, roots]))
    return X


def take_ranks(X: np.ndarray, ranks: dict[int, list[list[float]]]) -> np.ndarray:
    """Each value becomes the share of its column that lies below it."""
    for column, (values, shares) in ranks.items():
        X[:, column] = np.interp(X[:, column], values, shares)
    return X


def square(X: np.ndarray, factor: float) -> np.ndarray:
    """Classical scaling works on squared distances."""
    squares: np.ndarray = factor * X**2
    return squares


def spread_out(X: np.ndarray, periods: dict[int, float], n_levels: dict[int, int]) -> np.ndarray:
    """An angle becomes its sine and cosine, and each category a feature of 0 or 1."""
    parts = [np.delete(X, [*periods, *n_levels], axis=1)]
    for column, period in periods.items():
        turn = 2 * np.pi * X[:, [column]] / period
        parts += [np.sin(turn), np.cos(turn)]
    for column, count in n_levels.items():
        level = X[:, [column]]
        parts.append(np.where(np.isnan(level), np.nan, level == np.arange(count)))
    return np.hstack(parts)


def rescale(X: np.ndarray, centers: list[float], spreads: list[float]) -> np.ndarray:
    """Subtract each feature's centre and divide by its spread."""
    X -= centers
    X /= spreads
    return X


def fill_from_similar(X: np.ndarray, typical_rows: np.ndarray, scatter: float) -> np.ndarray:
    """Fill a row's gaps from the typical row that is most like it.

    Rows lie about their typical rows with the variance `scatter`. Where several fit what a row
    has, the one nearest their mean is taken, since the mean itself may lie between clusters.
    """
    rows, middle = np.flatnonzero(np.isnan(X).any(axis=1)), np.mean(typical_rows, axis=0)
    gaps, known, typical = np.isnan(X[rows]), np.nan_to_num(X[rows] - middle), typical_rows - middle
    misfit = (~gaps @ (typical**2).T - 2 * known @ typical.T) / (2 * scatter)
    odds = np.exp(misfit.min(axis=1, keepdims=True) - misfit)
    expected = np.where(gaps, odds @ typical / odds.sum(axis=1, keepdims=True), known)
    distances = ((typical**2).sum(axis=1) - 2 * expected @ typical.T) / scatter
    X[rows] = np.where(gaps, typical[distances.round(6).argmin(axis=1)] + middle, X[rows])
    return X


def rotate(X: np.ndarray, mean: list[float], axes: list[list[float]]) -> np.ndarray:
    """Each row's place along the principal axes."""
    places: np.ndarray = (X - mean) @ np.transpose(axes)
    return places
