from types import SimpleNamespace
from urllib.parse import parse_qsl, urlsplit

import pytest
import streamlit as st

from clustering_ui.parameters.core import LONGEST_PROMPT
from clustering_ui.session.sharing import share_link, shared_query
from clustering_ui.session.state import State
from clustering_ui.settings.drawing import Drawing


def opened(query):
    tab = State()
    tab.open(dict(parse_qsl(query)))
    return tab


def test_a_link_spells_out_the_defaults_of_its_own_page_only():
    tab = State()
    tab.prefer("moons")
    assert tab.data.n_rows == 500
    tab.run("dbscan")
    query = shared_query(tab)
    assert (query["v"], query["data"], query["n"], query["eps"]) == ("1", "moons", "500", "0.15")
    assert query.keys() == {
        *("v", "data", "n", "noise", "seed", "scaling", "missing", "eps", "min_samples")
    }


def test_a_page_without_data_leaves_them_out_of_its_link():
    tab = State({"points": Drawing().with_cells([[1, 2]])})
    assert (tab["n_colors"], tab["fit_seed"]) == (16, 0)
    assert shared_query(tab) == {"v": "1", "fit_seed": "0", "n_colors": "16"}


def test_an_empty_drawing_can_still_be_shared():
    tab = State({"data": "drawing"}, consulted={"k", "points"})
    assert shared_query(tab) == {"v": "1", "data": "drawing", "points": "0~0~10~"}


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
    link = share_link(State(), page, {"prompt": prompt})
    assert link.startswith(start)
    assert opened(urlsplit(link).query)["prompt"] == prompt


def test_an_overlong_prompt_is_refused():
    tab = opened("prompt=" + "x" * (LONGEST_PROMPT + 1))
    assert tab["prompt"] == ""
    assert "at most 500 characters" in tab.notices[0]


@pytest.mark.parametrize("query", ["hide=k", "hide=k&k=4"])
def test_a_gesture_that_changes_a_hidden_control_is_undone(query):
    tab = opened(query)
    with tab.keeping_hidden():
        tab["k"], tab["init"] = 4, "hand"
    with tab.keeping_hidden():
        tab["k"], tab["init"] = 5, "k-means++"
    assert (tab["k"], tab["init"]) == (4, "hand")


def test_other_data_keep_what_a_teacher_fixed_except_lengths():
    tab = opened("hide=k.eps&k=7&eps=3&n_clusters=7")
    tab["data"] = "moons"
    assert (tab["k"], tab["eps"], tab["n_clusters"]) == (7, 0.15, 2)


def test_a_links_settings_wait_for_its_file_but_not_past_other_data():
    tab = opened("data=upload&k=7")
    assert tab["k"] == 4
    tab["data"] = "upload"
    assert tab.values["k"] == 7
    tab = opened("data=upload&k=7")
    tab["data"] = "moons"
    tab["data"] = "upload"
    assert "k" not in tab.values
