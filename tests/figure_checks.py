"""Reading a `Figure` as Plotly would."""

import json

import plotly.graph_objects as go


def plotted(figure):
    """The figure as plain data, once Plotly has validated it and it has proved sendable."""
    plain = figure.to_plotly()
    go.Figure(plain)
    json.loads(figure.encoded)
    return plain


def rows_by_name(figure):
    """The rows drawn under each cluster's name."""
    rows = {}
    for trace in plotted(figure)["data"]:
        if "customdata" in trace:
            rows.setdefault(trace["name"], set()).update(trace["customdata"])
    return rows
