"""Data for views, and reading their figures as Plotly would."""

import json

import pandas as pd
import plotly.graph_objects as go

from clustering.data.dataset import Dataset
from clustering.prepared_data import Data


def own(table, **roles):
    """A user's own table, prepared as by default."""
    frame = pd.DataFrame(table).rename(columns=str)
    return Data.of(object(), "own", Dataset.of(frame, **roles), "auto", {})


def plotted(figure):
    """The figure as plain data, once Plotly has validated it and it has proved sendable."""
    plain = figure.to_plotly()
    go.Figure(plain)
    json.loads(figure.encoded)
    return plain


def traces(figure):
    return {trace["name"]: trace for trace in plotted(figure)["data"]}


def rows_by_name(figure):
    """The rows drawn under each cluster's name."""
    rows = {}
    for trace in plotted(figure)["data"]:
        if "customdata" in trace:
            rows.setdefault(trace["name"], set()).update(trace["customdata"])
    return rows
