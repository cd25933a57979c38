"""Small tables as coloured cells with their values written in."""

from collections.abc import Sequence
from typing import Any

from clustering_ui.figures.figure import Figure
from clustering_ui.text import for_plotly, shortened


def label_axis(labels: Sequence[str], longest: int = 24, **more: Any) -> dict[str, Any]:
    """Labels at 0, 1, 2…, so that Plotly neither merges equal ones nor reads them as dates."""
    short = [shortened(text, longest) for text in labels]
    return {
        "tickvals": list(range(len(labels))),
        "ticktext": list(map(for_plotly, short)),
        "ticklabelstandoff": 4,
        "showgrid": False,
        "automargin": True,
        "fixedrange": True,
        **more,
    }


def written_grid(
    z: Sequence[Sequence[float]],
    text: Sequence[Sequence[str]],
    rows: Sequence[str],
    columns: Sequence[str],
    *,
    most_written: int = 10,
    **look: Any,
) -> Figure:
    """`z` colours the cells. Past `most_written` columns, `text` shows only on hover."""
    hover = [
        [
            f"{for_plotly(column)}<br>{for_plotly(row)}: {cell}"
            for column, cell in zip(columns, cells, strict=True)
        ]
        for row, cells in zip(rows, text, strict=True)
    ]
    trace = {
        "type": "heatmap",
        "z": z,
        "hovertext": hover,
        "hovertemplate": "%{hovertext}<extra></extra>",
        "showscale": False,
        "xgap": 2,
        "ygap": 2,
        **look,
    }
    # A heatmap's own text would turn white on the stronger cells, taking them for opaque.
    written = {
        "type": "scatter",
        "mode": "text",
        "x": list(range(len(columns))) * len(rows),
        "y": [row for row in range(len(rows)) for _ in columns],
        "text": [cell for cells in text for cell in cells],
        "textfont": {"size": 12 if len(columns) <= 6 else 10},
        "hoverinfo": "skip",
    }
    if len(columns) > 5:
        columns = [column.removeprefix("Cluster ") for column in columns]
    layout = {
        "xaxis": label_axis(columns, max(6, 60 // len(columns)), range=[-0.5, len(columns) - 0.5]),
        "yaxis": label_axis(rows, range=[len(rows) - 0.5, -0.5]),
    }
    return Figure([trace, written] if len(columns) <= most_written else [trace], layout)
