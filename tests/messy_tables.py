"""Tables with plain groups and one everyday difficulty each. Each gives (table, true groups)."""

import numpy as np
import pandas as pd

SCALES = (
    ("Strongly disagree", "Disagree", "Neither agree nor disagree", "Agree", "Strongly agree"),
    ("Never", "Rarely", "Sometimes", "Often", "Always"),
    ("very dissatisfied", "dissatisfied", "neutral", "satisfied", "very satisfied"),
    ("Very poor", "Poor", "Fair", "Good", "Excellent"),
    (
        "Not at all likely",
        "Slightly likely",
        "Moderately likely",
        "Very likely",
        "Extremely likely",
    ),
)


def _groups(random, k):
    return random.choice(k, random.integers(120, 900), p=random.dirichlet(np.full(k, 25)))


def _measurements(random, k=3):
    group = _groups(random, k)
    centers = np.array([[20, 30], [50, 80], [80, 35]])[group]
    values = (centers + random.normal(0, 4, centers.shape)) * [1, random.choice([10, 700])]
    return pd.DataFrame(values.round(1), columns=["tenure", "turnover"]), group


def _ratings(random, low, high):
    group = _groups(random, 3)
    likes = np.arange(6) % 3 == group[:, None]
    step = (high - low) / 10
    answers = np.where(likes, high - step, low + step) + random.normal(0, 1.2 * step, likes.shape)
    return answers.round().clip(low, high).astype(int), group


def codes(random):
    low, high, used = [(1, 5, [8, 9]), (0, 10, [97, 98, 99]), (1, 7, [-9, -8]), (0, 100, [999])][
        random.integers(4)
    ]
    answers, group = _ratings(random, low, high)
    coded = random.random(answers.shape) < 0.04
    answers[coded] = random.choice(used, coded.sum())
    return pd.DataFrame(answers).add_prefix("item"), group


def typos(random):
    table, group = _measurements(random)
    rows = random.choice(len(table), random.integers(1, 3), replace=False)
    table.loc[rows, random.choice(table.columns)] *= random.choice([10, 100, 1000, -10])
    return table, group


def long_tails(random):
    group = _groups(random, 3)
    sizes = random.uniform(5, 9) ** group[:, None] * random.lognormal(0, 0.35, (len(group), 3))
    return pd.DataFrame((sizes * [4, 90, 15]).round(), columns=["calls", "bill", "texts"]), group


def flags(random):
    table, group = _measurements(random)
    for name, share in (("churned", 0.03), ("has_phone", 0.4), ("vip", 0.08)):
        table[name] = (random.random(len(table)) < share).astype(int)
    return table, group


def coded_columns(random):
    table, group = _measurements(random)
    table["sales_region"] = random.integers(1, 7, len(table))
    table["Sex"] = random.integers(1, 3, len(table))
    table["AccountNumber"] = random.integers(10**6, 10**7, len(table))
    table["postal_code"] = random.choice([10115, 50667, 80331, 20095], len(table))
    return table, group


def places(random):
    group = _groups(random, 4)
    east = random.choice([175, -60, 10]) + 3 * group + random.normal(0, 0.25, len(group))
    north = random.uniform(-55, 55) + random.normal(0, 0.15, len(group))
    names = [("lat", "lng"), ("Latitude", "Longitude"), ("site_lat", "site_long")]
    return pd.DataFrame(
        np.c_[north, (east + 180) % 360 - 180], columns=names[random.integers(3)]
    ), group


def gaps(random):
    table, group = _measurements(random, 2)
    return table.mask(random.integers(0, 9, len(table))[:, None] == [0, 1]), group


def circles(random):
    group = _groups(random, 2)
    name, period = [("start_hour", 24), ("WindDirection", 360), ("Time", 0)][random.integers(3)]
    turn = (group / 2 + random.normal(0, 0.05, len(group))) % 1
    clock = [f"{int(24 * share):02}:{int(1440 * share) % 60:02}" for share in turn]
    table = {name: (turn * period).astype(int) if period else clock}
    return pd.DataFrame({**table, "load": random.normal(40 + 8 * group, 5).round(1)}), group


def scales_in_words(random):
    answers, group = _ratings(random, 0, 4)
    words = np.array(SCALES[random.integers(len(SCALES))], object)[answers]
    words[random.random(words.shape) < 0.02] = "Don't know"
    return pd.DataFrame(words).add_prefix("Q"), group


def yes_and_no(random):
    group = _groups(random, 3)
    ticked = (np.arange(12) % 3 == group[:, None]) ^ (random.random((len(group), 12)) < 0.04)
    no, yes = [("No", "Yes"), ("FALSE", "TRUE"), (None, "x"), ("nein", "ja")][random.integers(4)]
    return pd.DataFrame(np.where(ticked, yes, no)).add_prefix("uses "), group


DIFFICULTIES = (
    codes,
    typos,
    long_tails,
    flags,
    coded_columns,
    places,
    gaps,
    circles,
    scales_in_words,
    yes_and_no,
)


def every_kind(n=120, seed=0):
    """One table with a column of each kind, gaps, a code and a wild cell."""
    random, group = np.random.default_rng(seed), np.arange(n) % 3
    table = pd.DataFrame(
        {
            "customer_id": np.arange(n) + 5000,
            "age": random.normal(30 + 15 * group, 3).round(1),
            "spend": (20 * 8.0**group * random.lognormal(0, 0.4, n)).round(2),
            "member": np.where(random.random(n) < 0.2 + 0.3 * group, "yes", "no"),
            "complained": (random.random(n) < 0.1).astype(int),
            "newsletter": np.where(random.random(n) < 0.5, "Newsletter", None),
            "town": np.array(["Köln", "Åre", "York"])[(group + (random.random(n) < 0.1)) % 3],
            "region": random.integers(1, 5, n),
            "service": np.array(SCALES[2])[(2 * group + random.integers(-1, 2, n)).clip(0, 4)],
            "stars": (1 + 2 * group + random.integers(-1, 2, n)).clip(1, 5),
            "arrival": [f"{(23 + 8 * g + random.integers(3)) % 24:02}:30" for g in group],
            "lat": random.normal(-17, 0.2, n).round(3),
            "lon": ((random.normal(179 + group, 0.2) + 180) % 360 - 180).round(3),
            "joined": pd.date_range("2024-01-01", periods=n).strftime("%d.%m.%Y"),
            "remark": [f"call back about order {row} soon" for row in range(n)],
        }
    )
    table.loc[7, "age"] = 4500
    table.loc[[3, 40, 41], "stars"] = 99
    table.loc[10::9, "spend"] = np.nan
    table.loc[[5, 50], ["town", "service"]] = None
    return table
