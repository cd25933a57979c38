"""The report: one HTML file that holds its figures and needs no network."""

import base64
import datetime
import hashlib
import platform
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import jinja2
from markupsafe import Markup

from clustering.prepared_data import Data
from clustering_ui.export.subject import Subject, versions
from clustering_ui.features.choose_k.analysis import verdict_of
from clustering_ui.features.results import analysis as views
from clustering_ui.figures import theme
from clustering_ui.figures.figure import Figure
from clustering_ui.figures.scatter import key_entry
from clustering_ui.html_tables import frame_html
from clustering_ui.methods.views import silhouette_view
from clustering_ui.settings.parameter import Choice
from clustering_ui.settings.table import parameter
from clustering_ui.text import count
from clustering_ui.widgets.assets import plotly_source

MOST_DISTRIBUTIONS, MOST_NAMED_FEATURES = 8, 100
PACKAGES = (
    "clustering-lab",
    "numpy",
    "pandas",
    "scipy",
    "scikit-learn",
    "fastcluster",
    "hdbscan",
    "plotly",
)

_TEMPLATES = jinja2.Environment(
    loader=jinja2.FileSystemLoader(Path(__file__).parent),
    autoescape=True,
    undefined=jinja2.StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
)
_DRAW = """
for (const source of document.querySelectorAll("figure script")) {
  const { data, layout } = JSON.parse(source.textContent);
  const config = { responsive: true, displaylogo: false, showSendToCloud: false };
  Plotly.newPlot(source.previousElementSibling, data, layout, config);
}
"""


def as_report(subject: Subject) -> bytes:
    data, names = subject.data, subject.names
    analysis = views.analysis_of(data, subject.run, subject.with_truth)
    overview, details, tables = [views.scatter_view(analysis, names)], [], {}
    if analysis.shown:
        overview += [
            views.profiles_view(analysis, names),
            views.sizes_view(analysis, names),
            silhouette_view(data, subject.run),
            *filter(None, [views.classes_view(analysis, names)]),
        ]
        features = analysis.profiles.separation.index[:MOST_DISTRIBUTIONS]
        details = [views.distribution_view(analysis, names, feature) for feature in features]
        tables = {
            "Means in original units": views.means_table(analysis, names),
            "Typical rows": views.typical_table(data, analysis, names),
            "Borderline rows": views.borderline_table(data, analysis, names),
        }
    scripts = [plotly_source().decode(), _DRAW]
    page = _TEMPLATES.get_template("report.html").render(
        subject=subject,
        analysis=analysis,
        today=datetime.date.today(),
        verdict=verdict_of(data),
        clusters=[(c, key_entry(c, title)) for c, title in analysis.titles(names).items()],
        overview=overview,
        distributions=details,
        tables={title: Markup(frame_html(table)) for title, table in tables.items() if len(table)},
        plotted=_plotted,
        settings=_settings(subject),
        notes=[*(subject.table.notes if subject.table else ()), *data.prepared.notes],
        versions={"Python": platform.python_version(), **versions(*PACKAGES)},
        scripts=[Markup(script) for script in scripts],
        hashes=[base64.b64encode(hashlib.sha256(s.encode()).digest()).decode() for s in scripts],
    )
    return page.encode()


def _plotted(figure: Figure) -> dict[str, Any]:
    plain = figure.to_plotly()
    # SVG prints sharply and needs no WebGL.
    traces = [t | {"type": "scatter"} if t["type"] == "scattergl" else t for t in plain["data"]]
    return {"data": traces, "layout": plain["layout"] | {"template": theme.TEMPLATES["light"]}}


def _features(data: Data) -> str:
    names = data.prepared.preparation.columns
    more = f" and {len(names) - MOST_NAMED_FEATURES:,} more" if names[MOST_NAMED_FEATURES:] else ""
    return ", ".join(names[:MOST_NAMED_FEATURES]) + more


def _settings(subject: Subject) -> Mapping[str, str]:
    data = subject.data
    chosen = {"method": subject.run.method, **subject.run.settings}
    chosen.pop("metric", None)
    # Columns that were each treated by their kind have no one scaling. The notes say what was done.
    chosen["scaling"] = "auto" if data.prepared.by_kind else data.prepared.scaling
    settings = {}
    for slug, value in chosen.items():
        row = parameter(slug)
        settings[row.label] = row.options[value] if isinstance(row, Choice) else row.format(value)
    return settings | {
        "Distance": data.space(subject.run.metric).metric.title,
        "Rows": f"{data.n_rows:,} of {count(len(data.dataset.frame), 'row')} clustered",
        "Features": _features(data),
    }
