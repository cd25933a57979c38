"""How the data are prepared, for every page, and how the data page shows them."""

from clustering.data.tables.limits import MAX_COLUMNS
from clustering_ui.settings.kinds import Choice, Number, Parameter

ROWS: dict[str, Parameter] = {
    "scaling": Choice(
        "Scaling",
        "Unscaled, the feature with the largest numbers decides the clusters. Automatic "
        "standardises features that are in different units. Robust resists outliers, and "
        "logarithms suit long tails such as incomes.",
        "auto",
        options={
            "auto": "Automatic",
            "none": "None",
            "standard": "Standardise",
            "minmax": "Min–max",
            "robust": "Robust",
            "log": "Log, then standardise",
        },
    ),
    "missing": Choice(
        "Missing values",
        "Automatic drops incomplete rows if they are at most 5% of the table, and otherwise "
        "fills each gap with its column's median or commonest category.",
        "auto",
        options={"auto": "Automatic", "drop": "Drop those rows", "impute": "Fill them in"},
    ),
    "projection": Choice(
        "View",
        "PCA is the flat view that keeps the most variance. t-SNE keeps neighbours together.",
        "pca",
        options={"pair": "Two features", "pca": "PCA", "tsne": "t-SNE"},
        buttons=True,
    ),
    # By number, since a column's name is the user's own text and stays out of links.
    "across": Number("Across", "The feature on the x axis.", 1, low=1, high=MAX_COLUMNS),
    "up": Number("Up", "The feature on the y axis.", 2, low=1, high=MAX_COLUMNS),
}
