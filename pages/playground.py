"""Four methods side by side on the same data. Each column reruns alone."""

import streamlit as st

from clustering.methods.registry import METHODS
from clustering_ui.features.playground.columns import COLUMNS
from clustering_ui.methods import views
from clustering_ui.session.tab import current_tab
from clustering_ui.widgets.actions import belongs_to
from clustering_ui.widgets.chart import chart
from clustering_ui.widgets.controls import control, own_metric_control
from clustering_ui.widgets.data_picker import data_picker
from clustering_ui.widgets.panel import errors_shown, job, panel

SCATTER_HEIGHT, DETAIL_HEIGHT = 270, 160
GUIDE = """
Four methods cluster the same points. Move a slider, or choose other data, and see where they part.

- **Silhouette** runs from −1 to 1. It is high when points lie much nearer to their own cluster
  than to the next, so it favours round clusters, even where they are wrong.
- **ARI** compares the clusters with the true classes, if there are any: 1 is a perfect match and
  0 is chance.
- **k-distances** show how far each point must reach to find `min_samples` points. A good `eps`
  lies near the bend.
- **The dendrogram** shows every merge at its height. The dashed line cuts it into clusters.
- **BIC and AIC** weigh a mixture's fit against its size. Lower is better.

The pages under *Step by step* show each method at work.
"""

tab = current_tab()


@panel
def column(method: str) -> None:
    belongs_to(method)
    tab.depends_on(*METHODS[method].parameters)
    slugs, detail = COLUMNS[method]
    for slug in slugs:
        control(slug)
    own_metric_control(method)
    settings = tab.settings
    data, run = settings.data, settings.run(method)
    picture = job(views.run_scatter, data, run, settings.shows_truth)
    chart(f"{method}-scatter", picture, SCATTER_HEIGHT)
    with errors_shown():
        chart(f"{method}-detail", detail(data, run), DETAIL_HEIGHT)


data = data_picker()
with_classes = tab.settings["classes"] and data.classes is not None
grid = st.grid(5 if with_classes else 4, min_column_width=225, gap="medium", key="playground")
for method in COLUMNS:
    with grid.cell():
        st.subheader(METHODS[method].name, anchor=False)
        column(method)
if with_classes:
    with grid.cell():
        st.subheader("True classes", anchor=False)
        chart("truth-scatter", job(views.truth_scatter, data), SCATTER_HEIGHT)
with st.expander("How to read this page"):
    st.markdown(GUIDE)
