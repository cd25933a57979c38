"""How many clusters there are, if any: a verdict, eight criteria and the evidence behind them."""

import streamlit as st

from clustering.evaluation.criteria import STAGES, Criteria, Criterion
from clustering.evaluation.scores import SCORES
from clustering.evaluation.verdict import explain_disagreement
from clustering.methods.registry import METHODS
from clustering_ui.features.choose_k import analysis as views
from clustering_ui.figures.figure import Figure
from clustering_ui.figures.overlays import rule
from clustering_ui.html_tables import Cell, scrolling, table_html
from clustering_ui.session.tab import current_tab
from clustering_ui.settings.links import write_query
from clustering_ui.settings.parameter import Span
from clustering_ui.text import duration, for_markdown
from clustering_ui.widgets.actions import belongs_to
from clustering_ui.widgets.chart import chart
from clustering_ui.widgets.controls import accept, control, own_metric_control
from clustering_ui.widgets.data_picker import data_picker
from clustering_ui.widgets.mount import Gesture
from clustering_ui.widgets.panel import job, panel

COUNT_SLUGS = {slug: method.count for slug, method in METHODS.items() if method.count}
SLOW_STAGES = ("gap", "information", "stability")
SCATTER_HEIGHT, CURVE_HEIGHT, DETAIL_HEIGHT = 330, 145, 250
N_SILHOUETTES = 5
ABOUT = {key: f"{guide.measures} {guide.misleads}" for key, guide in SCORES.items()} | {
    "inertia": "The sum of squared distances from each point to its centre.",
    "gap": "How much tighter the clusters are than those found in evenly spread points.",
    "stability": "How well the weakest cluster comes back when the rows are resampled.",
    "bic": "A mixture's misfit, plus ln n for each parameter. Odd shapes take several Gaussians.",
    "aic": "The same with a price of 2 for each parameter, so it tends to pick too many.",
}
RULE = """
The verdict is that of **Find the clusters**, and no curve decides it.

1. **Cut** the rows into many small pieces.
2. **Join** two neighbours, unless the rows thin out between them more than chance explains.
   Such a place is a *valley*. It may be straight or curved.
3. **Count** the groups that are left. If there is only one, there is no evidence of clusters.

The curves can only add a runner-up. Most of them pick some k even in pure noise.
"""
Curves = dict[str, tuple[Criterion, Figure]]

tab = current_tab()


def show_verdict(judged: views.Judgement | None, curves: Curves) -> None:
    with st.container(horizontal=True, vertical_alignment="center", key="verdict"):
        text = judged.verdict.text if judged else "Weighing the evidence…"
        st.markdown(f"**{for_markdown(text)}**", width="content")
        criteria = Criteria({key: curve for key, (curve, _) in curves.items()})
        why = explain_disagreement(judged.verdict, criteria) if judged else ""
        st.caption(for_markdown(f"{why} {judged.basis}" if judged else ""), width="content")
        if judged and judged.verdict.non_round:
            method = tab.settings["sweep"]
            run = tab.settings.run(method, **{COUNT_SLUGS[method]: judged.verdict.best_k})
            runs = {"a_method": method, "b_method": "dbscan", "compare_view": "runs"}
            runs |= {f"a_{slug}": value for slug, value in run.settings.items()}
            query = write_query({**tab.settings.chosen, **runs})
            st.page_link("pages/compare.py", label="Compare with DBSCAN", query_params=query)


def overview(sweep: views.Swept | None, curves: Curves, best_k: int | None) -> int:
    """The clustering at one k beside all the curves. It follows the verdict until k is chosen."""
    slug, k_max = (
        COUNT_SLUGS[tab.settings["sweep"]],
        sweep.k_max if sweep else tab.settings["k_max"],
    )
    k: int = min(k_max, tab.settings.chosen.get(slug) or best_k or tab.settings[slug])

    def choose(click: Gesture) -> None:
        if isinstance(x := click.get("x"), int | float):
            accept(slug, min(max(1, round(x)), k_max))

    left, right = st.columns([3, 7], gap="medium")
    with left:
        control(slug, showing=k, span=Span(1, k_max))
        tab.carry_on(slug, k, method=tab.settings["sweep"])
        picture = job(views.clustering_view, tab.settings.data, sweep.plan, k) if sweep else None
        chart("k-scatter", picture, SCATTER_HEIGHT)
    with right:
        grid = st.grid(4, min_column_width=160, key="curves")
        for key, guide in views.CURVES.items():
            figure = curves[key][1] if key in curves else Figure([], title=guide.title)
            with grid.cell():
                marked = figure.adding(shapes=[rule("x", k)])
                chart(
                    f"curve-{key}",
                    marked,
                    CURVE_HEIGHT,
                    on_gesture=None if slug in tab.settings.hidden else choose,
                )
        st.caption(
            "◯ marks a pick and ✕ a k where the score is not defined. Click any k to see it."
        )
    return k


def silhouettes(sweep: views.Swept) -> None:
    first = min(tab.settings["k_from"], max(2, sweep.k_max - N_SILHOUETTES + 1))
    grid = st.grid(N_SILHOUETTES, min_column_width=200, key="silhouettes")
    for place, k in enumerate(range(first, min(first + N_SILHOUETTES, sweep.k_max + 1))):
        pair = job(views.silhouette_pair, tab.settings.data, sweep.plan, k, slot=str(place))
        with grid.cell():
            for name, figure in zip(("bands", "points"), pair or (None, None), strict=True):
                chart(f"{name}-{place}", figure, 200)


def gap(sweep: views.Swept) -> None:
    options = tab.settings["gap_reference"], tab.settings["n_references"]
    figures = job(views.gap_views, tab.settings.data, sweep.plan, *options, slow=True) or [None] * 4
    grid = st.grid(4, min_column_width=240, key="gap-parts")
    for name, figure in zip(("data", "reference", "w", "errors"), figures, strict=True):
        with grid.cell():
            chart(f"gap-{name}", figure, DETAIL_HEIGHT)


def costs(sweep: views.Swept, curves: Curves) -> None:
    work = Cell("Work for one k", "n rows, d features")
    head = [Cell("Criterion"), Cell("Picks"), Cell("Took"), work, Cell("How to read it")]
    fits = ("The clusterings", "", duration(sweep.seconds), "a fit", "Shared by all the criteria.")
    rows = [[Cell(text) for text in fits]]
    for key, guide in views.CURVES.items():
        pick, took, notes = "…", "…", ""
        if key in curves:
            curve = curves[key][0]
            pick, took = str(curve.pick or "none"), duration(curve.seconds)
            notes = " ".join(curve.notes)
        rows.append([*map(Cell, (guide.title, pick, took, guide.cost)), Cell(ABOUT[key], notes)])
    st.html(scrolling("Costs and caveats", table_html(head, rows), "score-table"))


def closer_look(sweep: views.Swept, curves: Curves, k: int) -> None:
    with st.container(horizontal=True, vertical_alignment="center", key="detail-bar"):
        detail = control("k_detail", width=600)
        if detail == "gap":
            control("gap_reference", width=300)
            control("n_references")
        elif detail == "silhouettes" and (last := sweep.k_max - N_SILHOUETTES + 1) > 2:
            control("k_from", showing=min(tab.settings["k_from"], last), span=Span(2, last))
    with st.container(key=f"detail-{detail}"):
        if detail == "silhouettes":
            silhouettes(sweep)
        elif detail == "gap":
            gap(sweep)
        elif detail == "stability":
            bars = job(views.stability_view, tab.settings.data, sweep.plan, k, slow=True)
            chart("stability", bars, DETAIL_HEIGHT)
        else:
            costs(sweep, curves)


@panel
def judge() -> None:
    with st.container(horizontal=True, vertical_alignment="center", key="sweep-bar"):
        method = control("sweep", width=390)
        control("k_max")
        belongs_to(method)
        if "linkage" in METHODS[method].parameters:
            control("linkage", width=200)
        own_metric_control(method, width=200)
        with st.popover("How the verdict is decided", type="tertiary"):
            st.markdown(RULE)
            query = write_query(tab.settings.without("n_groups").chosen)
            st.page_link("pages/find.py", label="See the valleys", query_params=query)
    sweep = job(views.swept, tab.settings.data, views.Plan.of(tab.settings))
    curves: Curves = {}
    judged = None
    if sweep:
        for stage in STAGES:
            slow = stage in SLOW_STAGES
            curves |= (
                job(views.curve_views, tab.settings.data, sweep.plan, stage, slow=slow, slot=stage)
                or {}
            )
            if stage == "silhouette":
                # Asked for here, it is queued ahead of the slower curves.
                judged = job(views.judgement, tab.settings.data, sweep.plan, slow=True)
    show_verdict(judged, curves)
    k = overview(sweep, curves, judged.verdict.best_k if judged else None)
    if sweep:
        closer_look(sweep, curves, k)


data_picker(classes=False)
judge()
