import random
import string

import numpy as np
import pytest

from clustering_ui.settings.links import read_query, write_query
from clustering_ui.settings.parameter import Choice, Number, round_span
from clustering_ui.settings.settings import Settings
from clustering_ui.settings.table import PARAMETERS
from clustering_ui.sources.drawing import MOST_POINTS, Drawing


def test_every_default_limit_and_option_survives_a_link():
    for slug, row in PARAMETERS.items():
        values = [] if row.default is None or callable(row.default) else [row.default]
        values += [row.low, row.high] if isinstance(row, Number) else []
        values += list(row.options) if isinstance(row, Choice) else []
        for value in values:
            assert read_query(write_query({slug: value})) == ({slug: value}, []), slug


@pytest.mark.parametrize("text", ["", "x", "nan", "inf", "-1", "0", "2.5", "1e99"])
def test_a_bad_value_falls_back_with_a_notice(text):
    chosen, notices = read_query({"k": text, "eps": "0.4", "utm_source": "mail"})
    settings = Settings(chosen)
    assert (settings["k"], settings["eps"]) == (4, 0.4)
    assert len(notices) == 1
    assert "whole number" in notices[0]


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
