"""Each method's half in the interface, under each metric that the method declares."""

import numpy as np
import pandas as pd
import pytest

from clustering.methods.registry import METHODS
from clustering.run import settle
from clustering_ui.export.script import as_script
from clustering_ui.export.subject import Subject
from clustering_ui.methods.fits import model_of
from clustering_ui.methods.registry import VIEWS
from clustering_ui.methods.views import run_scatter
from clustering_ui.sources.data import in_space
from tests.exports import run_script, uploaded
from tests.figure_checks import plotted
from tests.metrics import EVERY_PAIR, grouped_table, plain_settings


def test_every_method_has_a_control_for_each_of_its_parameters():
    assert list(VIEWS) == list(METHODS)
    for slug, method in METHODS.items():
        assert set(VIEWS[slug].controls) == set(method.parameters)


def subject_for(table, method, metric, **settings):
    content = pd.DataFrame(table).rename(columns=lambda c: c if isinstance(c, str) else f"x{c}")
    content = content.to_csv(index=False).encode()
    plain = uploaded("a.csv", content, scaling="none")
    data = in_space(plain.data, metric)
    run = settle(data, method, settings)
    assert run.metric == metric
    return Subject(data, run, {}, plain.table), content


def assert_script_repeats(subject, content, folder):
    script = as_script(subject)
    assert b"TIES" not in script
    saved = run_script(script, folder, {"a.csv": content})
    np.testing.assert_array_equal(saved["cluster"], model_of(subject.data, subject.run).labels + 1)


@pytest.mark.parametrize(("method", "metric"), EVERY_PAIR)
@pytest.mark.filterwarnings("ignore:Graph is not fully connected")
def test_every_method_is_drawn_and_repeated_under_each_metric(method, metric, tmp_path):
    table = grouped_table(metric)[0]
    subject, content = subject_for(table, method, metric, **plain_settings(method, table, metric))
    picture = run_scatter(subject.data, subject.run, False)
    assert plotted(picture)
    assert picture.caption.startswith("3 clusters")
    assert_script_repeats(subject, content, tmp_path)


def test_in_a_script_rows_past_the_limit_join_by_the_methods_metric(tmp_path):
    random = np.random.default_rng(0)
    table = random.normal(size=(700, 6)) + random.normal(0, 30, (700, 1))
    subject, content = subject_for(table, "affinity", "correlation")
    assert model_of(subject.data, subject.run).fitted.sample is not None
    assert_script_repeats(subject, content, tmp_path)
