"""Settings of the heatmap."""

from clustering_ui.features.heatmap.analysis import suggested_scaling
from clustering_ui.settings.parameter import Choice, Switch
from clustering_ui.settings.settings import Settings
from clustering_ui.settings.table import declare


def _columns_are_worth_a_tree(settings: Settings) -> bool:
    # The votes' columns are years, which mean most in their own order.
    return settings["data"] != "votes" and len(settings.data.dataset.features) > 2


declare(
    {
        "row_tree": Switch("Row dendrogram", "Off, the rows keep the table's order.", True),
        "column_tree": Switch(
            "Column dendrogram",
            "Off, the columns keep the table's order.",
            _columns_are_worth_a_tree,
        ),
        "heat_names": Switch("Names", "Write the names of rows and columns where they fit.", True),
        "transpose": Switch("Transpose", "Swap the table's rows and columns.", False),
        "heat_scaling": Choice(
            "Scaling",
            "Give each column or row of the table mean 0 and standard deviation 1, before any "
            "transposing. It changes both the colours and the distances.",
            lambda settings: suggested_scaling(settings.data),
            options={
                "none": "No scaling",
                "columns": "Scale each column",
                "rows": "Scale each row",
            },
        ),
        "heat_cluster": Choice(
            "Show",
            "Fill the picture with one cluster.",
            "0",
            options={"0": "All clusters"} | {str(c): f"Cluster {c}" for c in range(1, 51)},
            allowed=lambda settings: map(str, range(settings["n_clusters"] + 1)),
        ),
    }
)
