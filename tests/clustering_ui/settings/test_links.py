import random
import string

import numpy as np
import pytest

from clustering_ui.parameters import PARAMETERS
from clustering_ui.session.state import State
from clustering_ui.settings.drawing import MOST_POINTS, Drawing
from clustering_ui.settings.kinds import Choice, Number, round_span
from clustering_ui.settings.links import read_query, write_query


def test_every_default_limit_and_option_survives_a_link():
    for slug, row in PARAMETERS.items():
        values = [] if row.default is None else [row.default]
        values += [row.low, row.high] if isinstance(row, Number) else []
        values += list(row.options) if isinstance(row, Choice) else []
        for value in values:
            assert read_query(write_query({slug: value})) == ({slug: value}, []), slug


@pytest.mark.parametrize("text", ["", "x", "nan", "inf", "-1", "0", "2.5", "1e99"])
def test_a_bad_value_falls_back_with_a_notice(text):
    tab = State()
    tab.open({"k": text, "eps": "0.4", "utm_source": "mail"})
    assert (tab["k"], tab["eps"]) == (4, 0.4)
    assert len(tab.notices) == 1
    assert "whole number" in tab.notices[0]


def test_any_text_is_read_or_refused():
    source = random.Random(0)
    pieces = [
        *string.printable,
        "~",
        "~",
        "_",
        "1e400",
        "nan",
        "-1",
        "0~0~1~",
        "٣",
        "²",
        "\0",
        "AAAA",
    ]
    for slug in PARAMETERS:
        for _ in range(200):
            text = "".join(source.choices(pieces, k=source.randrange(8)))
            values, notices = read_query({slug: text})
            assert len(values) + len(notices) == 1
            assert read_query(write_query(values))[1] == []


def test_choosing_other_data_opens_on_their_own_settings():
    tab = State({"k": 9, "n": 50, "classes": True})
    tab["data"] = "moons"
    assert (tab["k"], tab["n"], tab["eps"], tab["classes"]) == (2, 500, 0.15, True)


def test_a_link_to_an_upload_asks_for_the_file():
    tab = State()
    tab.open({"data": "upload"})
    assert tab["data"] == "blobs"
    assert "Upload it again" in tab.notices[0]


@pytest.mark.parametrize("scale", [1e-9, 1, 1e9])
def test_a_drawing_keeps_its_points_through_a_link(scale):
    xy = np.random.default_rng(0).normal(50, 1, (MOST_POINTS, 2)) * scale
    text = Drawing.copy_of(xy).write()
    assert len(text) < 6100
    np.testing.assert_allclose(Drawing.read(text).points, xy, atol=0.002 * scale)
    for damaged in (text[:-1], text + "AAAA"):
        with pytest.raises(ValueError, match="drawing"):
            Drawing.read(damaged)


def test_slider_steps_are_round_numbers():
    assert round_span(2.38, 100)[:3] == (0.02, 2.38, 0.02)
    assert round_span(7e-7, 100, from_zero=True)[::2] == (0, 5e-9)
