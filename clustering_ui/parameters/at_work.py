"""Parameters of the density, heatmap and digits pages. The page suggests what defaults to None."""

from clustering_ui.parameters.core import LARGEST_SEED
from clustering_ui.settings.kinds import Choice, Number, Parameter, Span, Switch

_DENSITY: dict[str, Parameter] = {
    "density_view": Choice(
        "View",
        "Fit a mixture, compare it with a kernel estimate, or use it to find outliers.",
        "mixture",
        per_data=False,
        options={"mixture": "Mixture", "kde": "KDE and samples", "outliers": "Outliers"},
        buttons=True,
    ),
    "density_column": Number(
        "Column", "The column to model, by its place in the table.", None, low=1, high=1_000_000
    ),
    "bins": Number("bins", "The bars of the histogram.", None, low=2, high=500, span=Span(5, 200)),
    "bandwidth": Number(
        "bandwidth",
        "The standard deviation of the kernel on each value. It opens on Silverman's rule.",
        None,
        low=1e-100,
        high=1e101,
        whole=False,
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
        "planted", "How many rows to move at random, in a copy of the column.", 0, low=0, high=1000
    ),
    "plant_spread": Number(
        "spread",
        "The standard deviation of a planted row's move.",
        None,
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
    ),
}

_HEATMAP: dict[str, Parameter] = {
    "row_tree": Switch("Row dendrogram", "Off, the rows keep the table's order.", True),
    "column_tree": Switch("Column dendrogram", "Off, the columns keep the table's order.", None),
    "heat_names": Switch("Names", "Write the names of rows and columns where they fit.", True),
    "transpose": Switch("Transpose", "Swap the table's rows and columns.", False),
    "heat_scaling": Choice(
        "Scaling",
        "Give each column or row of the table mean 0 and standard deviation 1, before any "
        "transposing. It changes both the colours and the distances.",
        None,
        options={"none": "No scaling", "columns": "Scale each column", "rows": "Scale each row"},
    ),
    "heat_cluster": Choice(
        "Show",
        "Fill the picture with one cluster.",
        "0",
        options={"0": "All clusters"} | {str(c): f"Cluster {c}" for c in range(1, 51)},
    ),
}

_DIGITS: dict[str, Parameter] = {
    "digit_view": Choice(
        "View",
        "Watch one run, or look at what k-means found.",
        "steps",
        per_data=False,
        options={
            "steps": "Iterations",
            "centres": "Centres",
            "confusion": "Confusion",
            "map": "Map",
        },
        buttons=True,
    ),
    "digit_k": Number(
        "k", "The number of centres.", 10, per_data=False, low=2, high=50, span=Span(2, 30)
    ),
    "digit_start": Choice(
        "Start",
        "The first centres: the ten rows of lab 1, or rows that the seed picks.",
        "lab",
        per_data=False,
        options={"lab": "Lab 1's start", "random": "Random rows", "spread": "k-means++"},
        buttons=True,
    ),
    "digit_fit": Choice(
        "Fit",
        "The best that a search finds, or where the run under Iterations ends.",
        "best",
        per_data=False,
        options={"best": "Best fit", "run": "The player's run"},
        buttons=True,
    ),
    "digit_row": Number(
        "first row", "Show ten digits from here.", 1, False, low=1, high=1797, span=Span(1, 1788)
    ),
    "digit_true": Number(
        "true digit", "The matrix's row.", None, per_data=False, low=0, high=9, span=Span(0, 9)
    ),
    "digit_named": Number(
        "named", "The matrix's column.", None, per_data=False, low=0, high=9, span=Span(0, 9)
    ),
    "digit_map": Choice(
        "Map",
        "PCA keeps the widest directions. t-SNE keeps neighbours, and takes a while at first.",
        "pca",
        per_data=False,
        options={"pca": "PCA", "tsne": "t-SNE"},
        buttons=True,
    ),
}

ROWS = _DENSITY | _HEATMAP | _DIGITS
