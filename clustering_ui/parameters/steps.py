"""Parameters of the step-by-step pages."""

from clustering_ui.settings.kinds import Choice, Coded, Number, Parameter, Span, Switch

Centers = tuple[tuple[float, float], ...]
MOST_PLACED_CENTERS = 30


def _read_centers(text: str) -> Centers:
    expected = ValueError(f"at most {MOST_PLACED_CENTERS} positions, written like 1.5_2~3_-4")
    try:
        pairs = [pair.split("_") for pair in text.split("~") if text]
        centers = tuple((float(x), float(y)) for x, y in pairs)
    except ValueError:
        raise expected from None
    if len(centers) > MOST_PLACED_CENTERS or not all(abs(v) < 1e99 for c in centers for v in c):
        raise expected
    return centers


def _write_centers(centers: Centers) -> str:
    return "~".join(f"{x:.15g}_{y:.15g}" for x, y in centers)


ROWS: dict[str, Parameter] = {
    "point": Number(
        "Ask why about point",
        "Click a point, or type its place in the data. 0 asks about none.",
        0,
        low=0,
        high=500_000,
    ),
    "init": Choice(
        "Starting centres",
        "k-means++ spreads the starts out. You can also place and drag them yourself.",
        "random",
        options={"random": "Random", "k-means++": "k-means++", "hand": "By hand"},
        buttons=True,
    ),
    "centers": Coded(
        "centers", "Hand-placed centres.", (), read=_read_centers, write=_write_centers
    ),
    "n_init": Number(
        "n_init", "Try this many starts, and show the one that ends best.", 1, low=1, high=30
    ),
    "max_iter": Number("max_iter", "Stop after this many updates.", 300, low=1, high=1000),
    "tol": Number(
        "tol",
        "Stop once the centres' squared shift is this share of the data's mean variance.",
        1e-4,
        low=0,
        high=1000,
        whole=False,
    ),
    "kmeans_view": Choice(
        "Experiment",
        "Two experiments on the same data.",
        "restarts",
        per_data=False,
        options={"restarts": "Nine restarts", "predict": "Fit and predict"},
        buttons=True,
    ),
    "fit_rows": Number(
        "fit_rows",
        "Fit on this many rows from the top of the table.",
        200,
        low=1,
        high=500_000,
        span=lambda data: Span(1, data.n_rows),
    ),
    "cut": Choice(
        "Cut",
        "Cut the tree into a number of clusters, or at a height. A merge at that height is kept.",
        "count",
        options={"count": "Cut by count", "height": "Cut by height"},
        buttons=True,
    ),
    "height": Number(
        "height", "Keep every merge at or below this height.", None, low=0, high=1e110, whole=False
    ),
    "contours": Switch("Density contours", "Lines of equal model density.", True, per_data=False),
    "new_points": Number(
        "new_points",
        "How many new points to draw from the fitted mixture.",
        300,
        low=10,
        high=3000,
        span=Span(10, 3000, 10),
    ),
}
