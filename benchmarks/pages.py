"""Opening each page, and each of its controls, beside the Playground and its `k`."""

import asyncio
import io
import statistics
import sys
import time

import pandas as pd
from PIL import Image
from playwright.sync_api import sync_playwright
from sklearn.datasets import load_sample_image

from benchmarks.inputs import blobs
from benchmarks.stopwatch import time_presses, wait_until_quiet
from benchmarks.timing import heading, ms, row
from clustering_ui.features.pages import PAGES
from clustering_ui.settings.parameter import Choice, Number, Switch
from clustering_ui.settings.table import PARAMETERS, base_slug
from tests.browser import Lab, launch, serve
from tests.socket_client import Tab

PATHS = [f"/{path}" for path in PAGES]
# These bring out sliders that a page does not show at first.
EXTRAS = [
    "/kmeans?kmeans_view=predict",
    "/density?density_view=kde",
    "/density?density_view=outliers",
    "/image?palette=sampled",
    "/hierarchical?cut=height",
]
DATA_SLIDERS = {"n", "noise", "seed"}
PRESSES = 5
LARGE = "data=anisotropic&n=20000"
OWN_DATA = ("/lessons", "/image", "/digits")


def time_opening(lab, path):
    """From the address bar until the page is idle, with the browser's cache warm."""
    seconds = []
    for _ in range(2):
        start = time.perf_counter()
        lab.page.goto(lab.url + path)
        lab.wait_until_idle()
        seconds.append(time.perf_counter() - start)
    return statistics.mean(seconds)


def time_sliders(lab, server, skip):
    for slider in lab.page.locator(".lab-slider input[type=range]:visible").all():
        name = slider.get_attribute("aria-label")
        if name not in skip:
            room = slider.evaluate("s => (s.max - s.value) / s.step")
            key = "ArrowRight" if room >= PRESSES else "ArrowLeft"
            graphs = ".js-plotly-plot"
            yield name, time_presses(lab.page, server, slider, graphs, PRESSES, key, every=False)[0]
            lab.settle()


def large_files():
    table = pd.DataFrame(blobs(5000, 50)).add_prefix("x").to_csv(index=False)
    yield "/heatmap", "5,000 × 50 table", "wide.csv", table.encode()
    photo = Image.fromarray(load_sample_image("china.jpg")).resize((4240, 2830))
    photo.save(file := io.BytesIO(), "JPEG")
    yield "/image", "12-megapixel photo", "large.jpg", file.getvalue()


def other_value(element, parameter):
    """A value for a Streamlit widget that differs from the parameter's default."""
    if isinstance(parameter, Switch):
        return {"bool_value": not parameter.default}
    if isinstance(parameter, Number):
        return {"double_value": min(parameter.high, 2 * (parameter.default or 0) or 1)}
    offered = [getattr(option, "content", option) for option in element.proto.options]
    names = parameter.options if isinstance(parameter, Choice) else {}
    default = names.get(parameter.default, offered[0])
    label = next((option for option in offered if option != default), offered[0])
    if element.kind == "button_group":
        return {"string_array_value": {"data": [label]}}
    return {"string_value": label}


async def time_other_controls(url, path):
    """The server's seconds for each box, switch and menu, until all its figures are ready."""
    timings = {}
    async with Tab(url) as tab:
        await tab.open(path)
        await tab.settle()
        slugs = [key.removeprefix("control-") for key in tab.elements]
        for slug in (s for s in slugs if base_slug(s) in PARAMETERS and s != "data"):
            await tab.open(path)
            await tab.settle()
            if (element := tab.elements.get(f"control-{slug}")) is None:
                continue
            start = time.perf_counter()
            value = other_value(element, PARAMETERS[base_slug(slug)])
            await tab.set_widget(f"control-{slug}", **value)
            await tab.settle()
            timings[slug] = tab.last_element_at - start
    return timings


def on_large_data(paths):
    return [f"{p}{'&' if '?' in p else '?'}{LARGE}" for p in paths if not p.startswith(OWN_DATA)]


def listed(timings):
    return ", ".join(f"`{name}` {ms(seconds)}" for name, seconds in timings.items())


def main(paths=(*PATHS, *EXTRAS)):
    with serve() as server:
        with sync_playwright() as playwright:
            lab, base = Lab(launch(playwright), server.url).open("/"), {}
            heading("Page", "Opens in", "× Playground", "Sliders: key press to redraw (× `k`)")
            for path in dict.fromkeys(("/", *paths)):
                lab.open(path)
                wait_until_quiet(server)
                opening = time_opening(lab, path)
                sliders = dict(time_sliders(lab.settle(), server, DATA_SLIDERS if base else ()))
                base = base or {"opening": opening, "k": sliders["k"]}
                cells = [f"`{name}` {ms(s)} ({s / base['k']:.1f})" for name, s in sliders.items()]
                row(f"`{path}`", ms(opening), f"{opening / base['opening']:.1f}", ", ".join(cells))
            heading("Page", "Large input", "Sliders: key press to redraw")
            for link in on_large_data(dict.fromkeys(("/", *paths))):
                skip = () if link.startswith("/?") else DATA_SLIDERS
                sliders = dict(time_sliders(lab.open(link), server, skip))
                row(f"`{link.removesuffix(LARGE)[:-1]}`", "20,000 points", listed(sliders))
            for path, about, name, content in large_files():
                sliders = dict(time_sliders(lab.open(path).upload(name, content), server, ()))
                row(f"`{path}`", about, listed(sliders))
        heading("Page", "Other controls, on default data", "On 20,000 points")
        for path in (path for path in paths if "?" not in path):
            links = [path, *on_large_data([path])]
            cells = [listed(asyncio.run(time_other_controls(server.url, link))) for link in links]
            row(f"`{path}`", *cells, *[""] * (2 - len(cells)))


if __name__ == "__main__":
    main(*([sys.argv[1:]] if sys.argv[1:] else []))
