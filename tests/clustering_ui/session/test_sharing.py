from types import SimpleNamespace
from urllib.parse import parse_qsl, urlsplit

import pytest
import streamlit as st

from clustering_ui.session.address import open_link
from clustering_ui.session.sharing import share_link, shared_query
from clustering_ui.session.tab import Tab
from clustering_ui.settings.settings import DATA_SLUGS, Settings
from clustering_ui.settings.shared import LONGEST_PROMPT
from clustering_ui.sources.drawing import Drawing


def opened(query):
    tab = Tab()
    open_link(tab, dict(parse_qsl(query)))
    return tab


def test_a_link_spells_out_the_defaults_of_its_own_page_only():
    tab = Tab(Settings(default_data="moons"))
    assert tab.settings.data.n_rows == 500
    tab.depends_on(*DATA_SLUGS, "eps", "min_samples")
    query = shared_query(tab)
    assert (query["v"], query["data"], query["n"], query["eps"]) == ("1", "moons", "500", "0.15")
    assert query.keys() == {"v", *DATA_SLUGS, "eps", "min_samples"}


def test_a_page_without_data_leaves_them_out_of_its_link():
    tab = Tab(Settings({"data": "upload", "points": Drawing().with_cells([[1, 2]])}))
    tab.depends_on("n_colors", "fit_seed")
    assert shared_query(tab) == {"v": "1", "fit_seed": "0", "n_colors": "16"}


def test_an_empty_drawing_can_still_be_shared():
    tab = Tab(Settings({"data": "drawing"}))
    tab.depends_on("k", "points")
    assert shared_query(tab) == {"v": "1", "data": "drawing", "k": "3", "points": "0~0~10~"}


def test_a_link_without_a_drawing_leaves_the_drawing_at_hand():
    drawing = Drawing().with_cells([[1, 2], [30, 40]])
    tab = Tab(Settings({"data": "drawing", "points": drawing}))
    open_link(tab, {"data": "iris", "k": "2"})
    assert (tab.settings["data"], tab.settings["points"]) == ("iris", drawing)
    assert "drawing" in tab.settings.options("data")


@pytest.mark.parametrize(
    ("prefix", "page", "start"),
    [
        ("", "", "https://school.example:8443/?"),
        ("/maths/data/", "data", "https://school.example:8443/maths/data/data?"),
        ("lab", "", "https://school.example:8443/lab/?"),
    ],
)
def test_a_link_has_the_browsers_origin_and_the_servers_prefix(monkeypatch, prefix, page, start):
    monkeypatch.setattr(st, "context", SimpleNamespace(url="https://school.example:8443/any"))
    monkeypatch.setattr(st, "get_option", {"server.baseUrlPath": prefix}.get)
    prompt = "Is 1 + 1 = 2 & why?\n#élève 100%"
    link = share_link(Tab(), page, {"prompt": prompt})
    assert link.startswith(start)
    assert opened(urlsplit(link).query).settings["prompt"] == prompt


def test_an_overlong_prompt_is_refused():
    tab = opened("prompt=" + "x" * (LONGEST_PROMPT + 1))
    assert tab.settings["prompt"] == ""
    assert "at most 500 characters" in tab.notices[0]
