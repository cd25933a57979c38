from urllib.parse import parse_qsl

import pytest

from clustering import InputError
from clustering_ui.settings.links import read_query
from clustering_ui.settings.settings import Settings


def opened(query):
    return Settings(read_query(dict(parse_qsl(query)))[0])


def test_choosing_other_data_opens_on_their_own_settings():
    settings = Settings({"k": 9, "n": 50, "classes": True}).choose({"data": "moons"})
    assert [settings[slug] for slug in ("k", "n", "eps", "classes")] == [2, 500, 0.15, True]


def test_a_choice_leaves_the_earlier_settings_as_they_were():
    earlier = opened("k=9")
    assert (earlier.choose({"k": 2})["k"], earlier["k"]) == (2, 9)


def test_other_data_keep_what_a_teacher_fixed_except_lengths():
    settings = opened("hide=k.eps&k=7&eps=3&n_clusters=7").choose({"data": "moons"})
    assert (settings["k"], settings["eps"], settings["n_clusters"]) == (7, 0.15, 2)


@pytest.mark.parametrize("query", ["hide=k", "hide=k&k=4"])
def test_a_change_to_a_hidden_control_is_noticed(query):
    settings = opened(query)
    assert settings.choose({"k": 4, "init": "hand"}).changes_hidden(settings) == []
    assert settings.choose({"k": 5, "init": "hand"}).changes_hidden(settings) == ["k"]


def test_a_link_to_an_upload_gives_no_data_and_keeps_its_settings_until_other_data_are_chosen():
    settings = opened("data=upload&k=7")
    with pytest.raises(InputError, match="Upload it again"):
        _ = settings.data
    assert settings["k"] == 7
    assert "k" not in settings.choose({"data": "moons"}).chosen


def test_a_later_count_or_linkage_outdates_a_dragged_cut():
    dragged = opened("cut=height&height=3&n_clusters=4")
    counted = dragged.choose({"n_clusters": 2})
    assert (counted["cut"], counted["n_clusters"]) == ("count", 2)
    relinked = dragged.choose({"linkage": "single"})
    assert (relinked["cut"], relinked["height"], relinked["n_clusters"]) == ("height", None, 4)


def test_a_compared_run_has_its_own_settings_and_the_shared_data():
    settings = opened("data=moons&k=9&b_k=5&runs=2&baseline=f")
    assert (settings["a_k"], settings["b_k"], settings["b_method"]) == (2, 5, "dbscan")
    assert settings.of_run("b_").data is settings.data
    assert settings["baseline"] == "a"


@pytest.mark.parametrize("slug", ["eps", "linkage", "metric", "distance"])
def test_the_distance_is_hidden_with_any_control_that_it_would_change(slug):
    assert "space" in opened(f"hide={slug}").hidden
    assert "space" not in opened("hide=k").hidden
