"""A question follows every setting of its page, also those that no shipped lesson uses."""

import subprocess
import sys

import pytest
import streamlit as st
from scipy.cluster.hierarchy import fcluster, linkage
from scipy.stats import zscore

from clustering import InputError, choose_k
from clustering_ui.lessons import task_panel
from clustering_ui.lessons.catalogue import STEPS
from clustering_ui.lessons.marking import Attempt
from clustering_ui.lessons.questions import QUESTIONS
from clustering_ui.session.state import State


def test_a_pick_follows_the_linkage():
    tab = State({"data": "gauss90", "sweep": "hierarchical", "k_max": 6})
    picks = {}
    for name in ("ward", "single"):
        tab["linkage"] = name
        known = choose_k(tab.data.values, 6, method="hierarchical", linkage=name)
        picks[name] = QUESTIONS["calinski_harabasz_pick"](tab)
        assert picks[name] == known.curves["calinski_harabasz"].pick
    assert picks["ward"] != picks["single"]


def test_a_branch_follows_the_heatmaps_scaling():
    tab = State({"data": "wine", "linkage": "ward", "n_clusters": 3, "heat_scaling": "columns"})
    found = fcluster(linkage(zscore(tab.data.prepared.unscaled), "ward"), 3, "maxclust").tolist()
    assert QUESTIONS["smallest_branch_size"](tab) == min(map(found.count, (1, 2, 3)))


def test_settings_that_a_page_suggests_need_not_be_in_the_link():
    tab = State({"data": "faithful", "planted": 5})
    assert QUESTIONS["kde_peaks"](tab) == 2
    assert QUESTIONS["kde_draws_spread"](tab) == pytest.approx(QUESTIONS["column_spread"](tab), 0.2)
    assert QUESTIONS["outliers_found"](tab) + QUESTIONS["outliers_missed"](tab) == 5


def test_an_attempt_that_cannot_be_marked_fails_once(monkeypatch):
    def fail(*_):
        raise InputError("No such data.")

    step = STEPS["lab1/objective"]
    monkeypatch.setattr(
        st, "session_state", {task_panel.PENDING: (Attempt(step.recipe, "1", ()), "")}
    )
    monkeypatch.setattr(task_panel, "job", fail)
    with pytest.raises(InputError):
        task_panel._collect_outcome(step)
    assert not task_panel._collect_outcome(step)


def test_starting_the_app_does_not_load_scipy_signal():
    check = "import sys, clustering_ui.shell; sys.exit('scipy.signal' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", check], check=False).returncode == 0
