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
from clustering_ui.session.tab import current_tab
from clustering_ui.settings.settings import Settings


def test_a_pick_follows_the_linkage():
    settings = Settings({"data": "gauss90", "sweep": "hierarchical", "k_max": 6})
    picks = {}
    for name in ("ward", "single"):
        settings = settings.choose({"linkage": name})
        known = choose_k(settings.data.values, 6, method="hierarchical", linkage=name)
        picks[name] = QUESTIONS["calinski_harabasz_pick"](settings)
        assert picks[name] == known.curves["calinski_harabasz"].pick
    assert picks["ward"] != picks["single"]


def test_a_branch_follows_the_heatmaps_scaling():
    settings = Settings(
        {"data": "wine", "linkage": "ward", "n_clusters": 3, "heat_scaling": "columns"}
    )
    found = fcluster(
        linkage(zscore(settings.data.prepared.unscaled), "ward"), 3, "maxclust"
    ).tolist()
    assert QUESTIONS["smallest_branch_size"](settings) == min(map(found.count, (1, 2, 3)))


def test_settings_that_a_page_suggests_need_not_be_in_the_link():
    settings = Settings({"data": "faithful", "planted": 5})
    assert QUESTIONS["kde_peaks"](settings) == 2
    assert QUESTIONS["kde_draws_spread"](settings) == pytest.approx(
        QUESTIONS["column_spread"](settings), 0.2
    )
    assert QUESTIONS["outliers_found"](settings) + QUESTIONS["outliers_missed"](settings) == 5


def test_an_attempt_that_cannot_be_marked_fails_once(monkeypatch):
    def fail(*_):
        raise InputError("No such data.")

    step = STEPS["lab1/objective"]
    monkeypatch.setattr(st, "session_state", {})
    current_tab().kept(task_panel.Task).attempt = Attempt(step.key, "1", ())
    monkeypatch.setattr(task_panel, "job", fail)
    with pytest.raises(InputError):
        task_panel._collect_outcome(step)
    assert not task_panel._collect_outcome(step)


def test_starting_the_app_does_not_load_scipy_signal():
    check = "import sys, clustering_ui.shell.navigation; sys.exit('scipy.signal' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", check], check=False).returncode == 0
