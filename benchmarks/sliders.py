"""Each Playground slider beside the plain page's, on values not seen before."""

import sys

from playwright.sync_api import sync_playwright

from benchmarks.stopwatch import serve_plain, time_presses
from benchmarks.timing import heading, ms, row
from tests.browser import PATIENCE_MS, Lab, launch, serve

SLIDERS = {
    "k": "kmeans",
    "eps": "dbscan",
    "min_samples": "dbscan",
    "n_clusters": "hierarchical",
    "n_components": "mixture",
}
DENSITY = {1500: "eps=0.3&min_samples=10", 20_000: "eps=0.12&min_samples=20"}
PRESSES = 7


def main(sizes=tuple(DENSITY)):
    heading("Slider", "Points", "Plain", "Ours", "Speed-up", "Plain CPU", "Our CPU", "CPU ratio")
    with serve() as ours, serve_plain() as plain, sync_playwright() as playwright:
        browser = launch(playwright)
        for n in sizes:
            for slider, method in SLIDERS.items():
                lab = Lab(browser, ours.url).open(f"/?data=anisotropic&n={n}&{DENSITY[n]}")
                step = lab.slider("eps").get_attribute("step")
                graphs = f"[class*=st-key-{method}-] .js-plotly-plot"
                seconds, cpu = time_presses(lab.page, ours, lab.slider(slider), graphs, PRESSES)

                page = lab.page
                page.goto(f"{plain.url}/?method={method}&n={n}&{DENSITY[n]}&step={step}")
                page.get_by_text("silhouette").wait_for(timeout=PATIENCE_MS)
                page.locator(".js-plotly-plot .main-svg").nth(5).wait_for()
                control = page.get_by_role("slider", name=slider)
                peer, peer_cpu = time_presses(page, plain, control, ".js-plotly-plot", PRESSES)
                lab.close()
                times = ms(peer), ms(seconds), f"{peer / seconds:.1f}×"
                row(
                    f"`{slider}`", f"{n:,}", *times, ms(peer_cpu), ms(cpu), f"{peer_cpu / cpu:.0f}×"
                )


if __name__ == "__main__":
    main([int(n) for n in sys.argv[1:]] or tuple(DENSITY))
