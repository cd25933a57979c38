import ast
import contextlib
import runpy
import sys
from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from scipy.spatial.distance import cdist

from clustering import ReadOptions, read_table
from clustering.data.columns.kinds import ColumnChoice
from clustering_ui.export import script_fitting
from clustering_ui.export.script import as_script
from clustering_ui.export.script_steps import to_number
from clustering_ui.export.subject import Subject
from clustering_ui.export.table import as_csv
from clustering_ui.methods.fits import model_of
from clustering_ui.sources.data import built_in
from clustering_ui.sources.upload import File, Upload
from tests.exports import (
    HOSTILE,
    customers,
    messy_csv,
    run_on,
    run_script,
    uploaded,
    with_run,
    workbook,
)
from tests.messy_tables import every_kind

CASES = Path(__file__).parents[2] / "cases"
MAIN_METHODS = ["kmeans", "dbscan", "hdbscan", "hierarchical", "mixture"]
CLEAN = customers().to_csv(index=False).encode()
MANY_GAPS = messy_csv(gaps=range(0, 90, 7))
FILES = {
    "clean": ("a.csv", CLEAN, {}),
    "unscaled": ("a.csv", CLEAN, {"scaling": "none"}),
    "min-max": ("a.csv", CLEAN, {"scaling": "minmax"}),
    "messy, a row dropped": ("a.csv", messy_csv(), {}),
    "imputed, robust": ("a.csv", MANY_GAPS, {"scaling": "robust"}),
    "one-hot, log": ("a.csv", MANY_GAPS, {"roles": {"town": "feature"}, "scaling": "log"}),
    "workbook": ("a.xlsx", workbook(), {"roles": {"town": "feature"}}),
    "parquet": ("a.parquet", customers().astype({"spending": "f4"}).to_parquet(), {}),
    "utf-16": ("a.txt", customers().to_csv(sep="\t", index=False).encode("utf-16"), {}),
    "spaces": ("a.txt", customers().to_string(index=False).encode(), {}),
    "double-spaced": ("a.csv", b"\xef\xbb\xbf" + CLEAN.replace(b"\n", b"\r\r\n"), {}),
}


@pytest.fixture
def repeat(tmp_path):
    """Runs a subject's script, checks that it finds the app's clusters, and returns its text."""

    def check(subject, content=None):
        script, data = as_script(subject), subject.data
        files = {data.title: content} if content else {}
        files |= {} if subject.table else {subject.csv_name: as_csv(subject)}
        saved = run_script(script, tmp_path, files)
        expected = np.full(len(data.dataset.frame), np.nan)
        expected[data.prepared.rows] = model_of(data, subject.run).labels + 1
        np.testing.assert_array_equal(saved["cluster"], expected)
        return script.decode()

    return check


@pytest.mark.parametrize(
    ("preparation", "columns"),
    [
        (("auto", "auto"), {}),
        (("robust", "impute"), {}),
        (("auto", "drop", 2, 3), {}),
        (
            ("auto", "auto"),
            {
                "joined": ColumnChoice(role="feature"),
                "age": ColumnChoice(transform="rank", weight=2),
                "spend": ColumnChoice(transform="sqrt"),
                "town": ColumnChoice(order=("York", "Köln", "Åre")),
            },
        ),
    ],
)
def test_the_script_prepares_every_kind_as_the_app_did(repeat, tmp_path, preparation, columns):
    content = every_kind().to_csv(index=False).encode()
    table = read_table(content, "a.csv").with_columns(columns)
    upload = Upload("a.csv", table, File("a.csv", content, left_out=frozenset({2, 30})))
    data = upload.prepared_as(*preparation)
    assert data.dataset.left_out == (0, 28)
    repeat(Subject(data, run_on(data, "kmeans"), {}, table), content)
    with contextlib.chdir(tmp_path):
        np.testing.assert_allclose(runpy.run_path("script.py")["X"], data.values, atol=1e-9)


def as_file(values):
    return pd.DataFrame(values).add_prefix("q").to_csv(index=False).encode()


@pytest.mark.parametrize("method", MAIN_METHODS)
@pytest.mark.parametrize("file", FILES)
def test_the_script_finds_the_same_clusters_in_the_original_file(repeat, file, method):
    name, content, preparation = FILES[file]
    subject = with_run(uploaded(name, content, **preparation), method)
    assert model_of(subject.data, subject.run).labels.max() >= 1
    assert "TIES" not in repeat(subject, content)


@pytest.mark.parametrize(
    ("slug", "method", "settings"),
    [
        ("penguins", "kmeans", {"start": "random", "k": 6}),
        ("iris", "kmeans", {"metric": "cosine"}),
        ("wine", "kmeans", {"metric": "manhattan"}),
        ("votes", "mixture", {}),
        ("mixture-1d", "mixture", {}),
        ("iris", "mixture", {"covariance": "tied"}),
        ("iris", "mixture", {"covariance": "spherical"}),
        ("iris", "dbscan", {"eps": 0.5}),
        ("moons", "dbscan", {"eps": 1e-6}),
        ("moons", "hierarchical", {"linkage": "single"}),
        ("blobs", "hierarchical", {"linkage": "centroid"}),
        ("wine", "hierarchical", {"linkage": "average", "distance": "correlation"}),
        ("moons", "spectral", {}),
        ("gauss90", "affinity", {}),
        ("uniform", "affinity", {}),  # fitted on a sample
    ],
)
@pytest.mark.filterwarnings("ignore:Graph is not fully connected")
def test_built_in_data_are_read_from_the_csv_download(repeat, slug, method, settings):
    data = built_in(slug, None, None, None)
    assert "TIES" not in repeat(Subject(data, run_on(data, method, **settings), {}))


@pytest.mark.parametrize("scaling", ["none", "standard"])
@pytest.mark.parametrize(
    ("method", "settings", "exact"),
    [
        ("kmeans", {"k": 5}, True),
        ("mixture", {}, True),
        ("dbscan", {"eps": 0.1, "min_samples": 3}, True),
        ("hierarchical", {"linkage": "single", "n_clusters": 5}, True),
        ("hierarchical", {"linkage": "complete", "n_clusters": 5}, True),
        ("hierarchical", {"linkage": "ward", "n_clusters": 5}, False),
        ("hdbscan", {"min_cluster_size": 5}, False),
    ],
)
def test_tied_data_give_the_same_clusters(repeat, scaling, method, settings, exact):
    content = as_file(np.random.default_rng(1).integers(1, 8, (200, 3)) / 10)
    subject = with_run(uploaded("a.csv", content, scaling=scaling), method, **settings)
    script = repeat(subject, content)
    # Where the libraries break ties another way, the script lists the rows and says so at its top.
    assert ("TIES = " in script) == ("see TIES" in " ".join(script.split()))
    assert not (exact and "TIES" in script)


def test_hdbscan_treats_repeated_rows_as_the_app_does(repeat):
    content = (CASES / "hdbscan_duplicates.csv").read_bytes()
    subject = with_run(uploaded("a.csv", content), "hdbscan", min_cluster_size=5)
    assert "TIES" not in repeat(subject, content)


@pytest.mark.parametrize("method", ["hierarchical", "kmeans"])
def test_a_distance_matrix_with_one_triangle(repeat, method):
    points, names = np.random.default_rng(0).normal(size=(12, 3)), list("ABCDEFGHIJKL")
    table = pd.DataFrame(cdist(points, points), names, names).where(np.tri(12, dtype=bool))
    content = table.to_csv().encode()
    subject = with_run(uploaded("a.csv", content), method)
    assert subject.data.prepared.distances is not None
    assert "TIES" not in repeat(subject, content)


@pytest.mark.parametrize("name", ["decimal_comma.csv", "missing_markers.csv", "workbook.xlsx"])
def test_the_hard_tables(repeat, name):
    content = (CASES / name).read_bytes()
    assert "TIES" not in repeat(with_run(uploaded(name, content), "kmeans", k=2), content)


def test_a_missing_value_code(repeat):
    content = customers().assign(spending=lambda t: t.spending.mask(t.index < 3, -200))
    content = content.to_csv(index=False).encode()
    subject = uploaded("a.csv", content, options=ReadOptions(missing=("-200",)))
    assert subject.data.n_rows == 87
    repeat(subject, content)


def test_pasted_cells_are_written_into_the_script(repeat):
    text = customers().to_csv(sep="\t", index=False)
    repeat(replace(uploaded("Pasted cells", text.encode()), pasted=text))


def test_data_too_large_to_try_say_what_may_differ(repeat, monkeypatch):
    monkeypatch.setattr(script_fitting, "MOST_TRIED_ROWS", 50)
    script = repeat(with_run(uploaded("a.csv", CLEAN), "hierarchical"), CLEAN)
    assert "Where distances tie" in " ".join(script.split())


def test_users_text_stays_text_and_only_the_promised_libraries_are_needed(repeat, capsys):
    table = customers().drop(columns="town").rename(columns={"income": HOSTILE})
    content = table.to_csv(index=False).encode()
    subject = uploaded('a"""\nraise SystemExit #.csv', content)
    script = repeat(replace(subject, names={0: HOSTILE}), content)
    assert capsys.readouterr().out.count(HOSTILE) == 2
    nodes = list(ast.walk(ast.parse(script)))
    modules = [node.module for node in nodes if isinstance(node, ast.ImportFrom)]
    modules += [node.names[0].name for node in nodes if isinstance(node, ast.Import)]
    needed = {module.split(".")[0] for module in modules} - sys.stdlib_module_names
    assert needed == {"numpy", "pandas", "sklearn"}
    assert len(script.splitlines()) < 90


@pytest.mark.parametrize(
    "cells",
    [
        ["1.200,50 €", "-3,5 €", "1.234 €", "1.234.567 €", "0,125 €", "2,125 €"],
        ["$1,200.50", "($45)", "-$3.5", "$1,234", "$.5", "$1,23,456"],
        ["1 200,5", "5-", "−7,25", "1,5e-3", "1.5", "2,5"],
        ["1'200.5 m2", "3 m2", "4.125 m2", "+5. m2"],
    ],
)
def test_the_script_reads_numbers_as_the_app_does(cells):
    text = "\n".join(["a\tb", *(f"{cell}\t{i * i}" for i, cell in enumerate(cells))])
    table = read_table(text.encode(), "a.tsv")
    assert [to_number(cell, table.columns["a"].decimal) for cell in cells] == list(table.frame["a"])
