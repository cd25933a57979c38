"""Every step's introduction and page, run without a browser, with all their jobs done."""

import re
import textwrap

import pytest
from streamlit.testing.v1 import AppTest

from clustering_ui.features.pages import PAGES
from clustering_ui.lessons.catalogue import STEPS
from clustering_ui.widgets import mount, panel
from tests.browser import ROOT


def pinned_page(script, path):
    import runpy

    from clustering_ui.features.pages import PAGES
    from clustering_ui.lessons.task_panel import pin_task
    from clustering_ui.session.address import read_address
    from clustering_ui.session.tab import current_tab
    from clustering_ui.widgets.panel import scope

    read_address(current_tab(), path, PAGES[path].data)
    with scope("page"):
        pin_task(path)
        runpy.run_path(script)


@pytest.fixture
def show(monkeypatch):
    """Runs a page patiently. Links between pages need the shell, so they are left out."""
    monkeypatch.setattr(panel, "PATIENCE", 120)
    monkeypatch.setattr(panel, "SLOW_JOB_PATIENCE", 120)
    monkeypatch.setattr("streamlit.page_link", lambda *_, **__: None)

    def run(path, query, script=None):
        # Each AppTest has its own registry of components.
        mount._component.cache_clear()
        arguments = str(script or ROOT / PAGES[path].script), path
        app = AppTest.from_function(pinned_page, args=arguments, default_timeout=150)
        app.query_params.update(query)
        app.run()
        assert [alert.value for alert in (*app.exception, *app.error, *app.warning)] == []
        assert app.session_state["tab"].notices == []
        return app

    return run


def keys_in(block):
    for child in getattr(block, "children", {}).values():
        yield getattr(child, "key", None) or ""
        yield from keys_in(child)


@pytest.mark.parametrize("name", STEPS)
def test_a_step_and_its_page_show_no_alert(show, name):
    step = STEPS[name]
    assert show("lessons", step.place).header[-1].value == step.title
    app = show(step.page, step.query)
    assert app.sidebar.header[0].value == step.title
    if step.scroll_to:
        assert step.scroll_to in [key.replace(" ", "-") for key in keys_in(app.main)]


def test_the_manuals_example_of_a_page_runs(show, tmp_path):
    recipe = (ROOT / "docs" / "architecture.md").read_text("utf-8").partition("### A page")[2]
    script = tmp_path / "example.py"
    script.write_text(textwrap.dedent(re.search(r"```py\n(.*?) *```", recipe, re.DOTALL)[1]))
    assert show("", {"k": "2"}, script).session_state["tab"].screen.values["k"] == 2


@pytest.mark.parametrize("path", ["", "hierarchical", "heatmap", "results"])
def test_ward_with_cosine_distance_comes_out_the_same_on_every_page(show, path):
    query = {"data": "iris", "method": "hierarchical", "linkage": "ward", "distance": "cosine"}
    app = show(path, query)
    lists = {box.key: box.value for box in app.selectbox}
    assert (lists["control-linkage"], lists["control-distance"]) == ("complete", "cosine")
    assert app.session_state["tab"].settings.chosen == query


def test_a_point_is_known_by_its_row_in_the_table(show):
    # The fourth penguin has no measurements.
    said = [text.value for text in show("kmeans", {"data": "penguins", "point": "10"}).markdown]
    assert any(text.startswith("Point 10 ends") for text in said)
    said = [text.value for text in show("kmeans", {"data": "penguins", "point": "4"}).caption]
    assert any(text.startswith("Point 4 was left out") for text in said)


def test_a_drawing_copied_from_a_set_keeps_its_eps(show):
    app = show("dbscan", {"data": "moons", "eps": "0.17"})
    settings = app.button("draw").click().run().session_state["tab"].settings
    assert (settings["data"], settings["eps"], settings["k"]) == ("drawing", 0.17, 2)
