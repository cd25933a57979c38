"""Settings of the density page."""

from clustering_ui.features.density.column import chosen_column, suggested_bins
from clustering_ui.features.density.kde import suggested_bandwidth
from clustering_ui.features.density.outliers import suggested_spread
from clustering_ui.settings.parameter import Choice, Number, Span
from clustering_ui.settings.shared import LARGEST_SEED
from clustering_ui.settings.table import declare

declare(
    {
        "density_view": Choice(
            "View",
            "Fit a mixture, compare it with a kernel estimate, or use it to find outliers.",
            "mixture",
            per_data=False,
            options={"mixture": "Mixture", "kde": "KDE and samples", "outliers": "Outliers"},
            buttons=True,
        ),
        "density_column": Number(
            "Column",
            "The column to model, by its place in the table.",
            None,
            low=1,
            high=1_000_000,
            resets=("bandwidth", "plant_spread", "flag_below"),
        ),
        "bins": Number(
            "bins",
            "The bars of the histogram.",
            lambda settings: suggested_bins(chosen_column(settings)),
            low=2,
            high=500,
            span=Span(5, 200),
        ),
        "bandwidth": Number(
            "bandwidth",
            "The standard deviation of the kernel on each value. It opens on Silverman's rule.",
            lambda settings: suggested_bandwidth(chosen_column(settings)),
            low=1e-100,
            high=1e101,
            whole=False,
            in_units=True,
        ),
        "n_draws": Number(
            "draws",
            "How many new values to draw from each model.",
            1000,
            per_data=False,
            low=1,
            high=100_000,
            span=Span(10, 100_000, logarithmic=True),
        ),
        "draw_seed": Number(
            "draw_seed",
            "Another seed draws other values.",
            0,
            low=0,
            high=LARGEST_SEED,
            span=Span(0, 100),
        ),
        "planted": Number(
            "planted",
            "How many rows to move at random, in a copy of the column.",
            0,
            low=0,
            high=1000,
        ),
        "plant_spread": Number(
            "spread",
            "The standard deviation of a planted row's move.",
            lambda settings: suggested_spread(chosen_column(settings)),
            low=1e-100,
            high=1e101,
            whole=False,
        ),
        "plant_seed": Number(
            "plant_seed",
            "Another seed moves other rows.",
            0,
            low=0,
            high=LARGEST_SEED,
            span=Span(0, 100),
        ),
        "flag_by": Choice(
            "Threshold",
            "An absolute log-likelihood depends on the column's units. A quantile does not.",
            "quantile",
            options={"quantile": "Quantile", "absolute": "Absolute"},
            buttons=True,
        ),
        "flag_percent": Number(
            "percent",
            "Flag this percentage of the rows: the least likely ones.",
            1.0,
            low=0,
            high=100,
            whole=False,
            span=Span(0, 10, 0.05),
        ),
        "flag_below": Number(
            "threshold",
            "Flag the rows whose log-likelihood is below this.",
            None,
            low=-1e12,
            high=1e12,
            whole=False,
            in_units=True,
        ),
    }
)
