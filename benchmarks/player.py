"""One step of the player on 1,500 points, beside a bare `Plotly.react` of the same figure."""

import statistics

from playwright.sync_api import sync_playwright

from benchmarks.timing import heading, ms, row
from tests.browser import Lab, launch, serve

PAGES = ("kmeans", "dbscan", "hierarchical", "mixture")

# Both sides are timed until the frame that shows the new figure has been painted.
RACE = """async steps => {
    const player = document.querySelector(".lab-player"), graph = player.querySelector(".graph");
    const scrubber = player.querySelector("input[type=range]");
    const pause = ms => new Promise(resolve => setTimeout(resolve, ms));
    const painted = () => new Promise(resolve => requestAnimationFrame(() => setTimeout(resolve)));
    const ours = [], bare = [], figures = [];
    for (let step = 1; step <= steps; step++) {
        const drawn = new Promise(resolve => graph.once("plotly_react", resolve));
        const start = performance.now();
        scrubber.value = step;
        scrubber.dispatchEvent(new Event("input"));
        await drawn.then(painted);
        ours.push(performance.now() - start);
        figures.push(structuredClone([graph.data, graph.layout]));
        await pause(200);
    }
    for (const [data, layout] of figures) {
        const start = performance.now();
        await Plotly.react(graph, data, layout).then(painted);
        bare.push(performance.now() - start);
        await pause(200);
    }
    return [ours, bare];
}"""


def main():
    heading("Player", "Bare `Plotly.react`", "Our step", "Ratio")
    with serve() as server, sync_playwright() as playwright:
        lab = Lab(launch(playwright), server.url)
        for page in PAGES:
            lab.open(f"/{page}?data=anisotropic")
            steps = min(15, int(lab.slider("step").get_attribute("max")))
            ours, bare = (statistics.median(t) / 1000 for t in lab.page.evaluate(RACE, steps))
            row(f"`/{page}`", ms(bare), ms(ours), f"{ours / bare:.2f}")


if __name__ == "__main__":
    main()
