"""Settings of the k-means page."""

from clustering_ui.settings.parameter import Choice, Coded, Number, Span
from clustering_ui.settings.table import declare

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


declare(
    {
        "init": Choice(
            "Starting centres",
            "k-means++ spreads the starts out. You can also place and drag them yourself.",
            "random",
            options={"random": "Random", "k-means++": "k-means++", "hand": "By hand"},
            buttons=True,
        ),
        "centers": Coded(
            "centers",
            "Hand-placed centres.",
            (),
            read=_read_centers,
            write=_write_centers,
            in_units=True,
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
    }
)
