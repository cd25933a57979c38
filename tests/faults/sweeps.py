"""Journeys over pages, controls and links. They read the app's tables, so new rows are covered."""

import random
from urllib.parse import urlencode

from clustering.data.catalogue import CATALOGUE
from clustering_ui.features.pages import PAGES
from clustering_ui.settings.parameter import Choice, Number, Switch
from clustering_ui.settings.table import PARAMETERS, parameter
from tests.faults.files import PAST_A_LIMIT
from tests.faults.watch import faults_after
from tests.socket_client import Tab

PATHS = [f"/{path}" for path in PAGES]
DATA_PATHS = [path for path in PATHS if path not in ("/lessons", "/image", "/digits")]
# These choose the data, and are the same on every page.
DATA_BAR = {"data", "n", "noise", "seed"}
NONSENSE = [
    "",
    "-1",
    "0",
    "nan",
    "inf",
    "1e999",
    "0.5",
    "1,2",
    "1_2~3",
    "é",
    "9" * 400,
    "0~0~1~AAAA",
]


def ends(slug):
    """The extreme values that a link may give a parameter."""
    row = parameter(slug)
    if isinstance(row, Number):
        return [row.format(row.low), row.format(row.high)]
    if isinstance(row, Choice):
        return list(row.options)
    return ["0", "1"] if isinstance(row, Switch) else []


def controls(tab):
    slugs = {key.split("-")[1] for key in tab.elements if key.startswith("control-")}
    return sorted(slug for slug in slugs if slug in PARAMETERS or slug[2:] in PARAMETERS)


async def visit(tab, path, **query):
    link = f"{path}?{urlencode(query)}"
    return await faults_after(tab.open(link), tab, link)


async def every_data_set(url, path, slugs=CATALOGUE):
    async with Tab(url) as tab:
        return [fault for slug in slugs for fault in await visit(tab, path, data=slug)]


async def both_ends(url, path, skip=DATA_BAR, **start):
    """Each control at its ends, including the controls that another's setting brings out."""
    faults, seen, links = [], set(skip), [start]
    async with Tab(url) as tab:
        for query in links:
            faults += await visit(tab, path, **query)
            for slug in [slug for slug in controls(tab) if slug not in seen]:
                seen.add(slug)
                values = ends(slug)
                if slider := tab.elements.get(f"control-{slug}-slider"):
                    values += [parameter(slug).format(slider.props[end]) for end in ("low", "high")]
                links += [query | {slug: value} for value in dict.fromkeys(values)]
    return faults


def _random_link(chance):
    query = {"data": chance.choice(list(CATALOGUE)), "n": chance.choice([10, 11, 60, 300])}
    for slug in chance.sample(sorted(PARAMETERS.keys() - query.keys()), 25):
        usable = chance.random() < 0.9 and ends(slug)
        query[chance.choice(["", "", "", "a_"]) + slug] = chance.choice(usable or NONSENSE)
    return query


async def random_walk(url, seed, n_steps):
    """Links with many settings at once, some of them nonsense, and slider moves in between."""
    chance, faults, path = random.Random(seed), [], "/"
    async with Tab(url) as tab:
        for _ in range(n_steps):
            sliders = [s for s in controls(tab) if f"control-{s}-slider" in tab.elements]
            if sliders and chance.random() < 0.5:
                slug = chance.choice(sliders)
                props = tab.elements[f"control-{slug}-slider"].props
                value = props["low"] + chance.random() ** 3 * (props["high"] - props["low"])
                value = round(value) if props["whole"] else value
                where = f"{path}?{tab.query}, then {slug} to {value}"
                explained = tab.alerts
                found = await faults_after(tab.slide(slug, value), tab, where)
                # A slider reruns its own panel, and the others keep their messages.
                faults += [fault for fault in found if not (explained and "blank" in fault)]
                tab.alerts = tab.alerts or explained
            else:
                path = chance.choice(PATHS)
                faults += await visit(tab, path, **_random_link(chance))
    return faults


async def send(tab, name, content, path="/data"):
    await tab.open(path)
    return await faults_after(tab.upload(name, content), tab, f"uploading {name}")


async def own_table(url, name, content, paths=DATA_PATHS):
    """Upload a table and, unless it is refused with a reason, take it round the pages."""
    async with Tab(url) as tab:
        faults = await send(tab, name, content)
        if "data=upload" not in tab.query:
            refused = any("could not be used" in alert for alert in tab.alerts)
            return faults + [f"{name} was dropped without a word"] * (not refused)
        for path in paths:
            faults += await visit(tab, path, data="upload", table=name)
    return faults


async def one_link(url, path, **query):
    async with Tab(url) as tab:
        return await visit(tab, path, **query)


async def refused(tab, name):
    make, reason = PAST_A_LIMIT[name]
    assert not await send(tab, name, make(), "/image" if name.endswith(".png") else "/data")
    assert "=upload" not in tab.query
    assert reason in tab.alerts[-1], tab.alerts
