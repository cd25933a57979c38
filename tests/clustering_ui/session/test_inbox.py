"""A file's way into a tab, without a browser."""

import gc
import io
import threading
import weakref

import numpy as np
import pandas as pd
import pytest
from scipy.cluster.hierarchy import linkage
from scipy.spatial.distance import squareform

from clustering_ui.methods.fits import model_of, result_of
from clustering_ui.runtime import cache
from clustering_ui.session import inbox
from clustering_ui.session.inbox import Inbox
from clustering_ui.session.state import State
from tests.known import CASES

GOOD = b"name,height,weight\nAnn,1.6,55\nBob,1.9,90\nCy,1.7,70\nDi,1.5,52\n"
AMBIGUOUS = b"a;b\n1.234;5\n2.345;6\n3.456;8\n"


class Tab:
    def __init__(self, content=GOOD):
        self.state, self.inbox = State(), Inbox()
        self.upload(content)

    def upload(self, content):
        self.inbox.take("file.csv", content)
        self.inbox.deliver(self.state)

    def offer(self, file, table=None):
        self.inbox.offer(file, table)
        self.inbox.deliver(self.state)


@pytest.mark.parametrize("content", [AMBIGUOUS, b"", b"\0\1\2", b"a,b\nx,y\nz,w\n", b"x\n1e200\n2"])
def test_a_file_that_cannot_be_used_changes_nothing_and_is_kept(content):
    tab = Tab()
    tab.state["k"], tab.state["scaling"] = 2, "minmax"
    data, values = tab.state.data, dict(tab.state.values)
    tab.upload(content)
    assert tab.state.data is data
    assert tab.state.values == values
    assert tab.inbox.draft.problem
    assert tab.inbox.draft.file.content == content


def test_a_corrected_file_is_taken_in_with_fresh_settings():
    tab = Tab()
    tab.state["k"] = 2
    tab.upload(AMBIGUOUS)
    tab.offer(tab.inbox.draft.file.read_with("thousands", "."))
    assert tab.state.data.prepared.unscaled[0, 0] == 1234
    assert (tab.inbox.draft, tab.state.values) == (None, {"data": "upload"})
    tab.offer(tab.state.upload.file.read_with("decimal", "."))
    assert tab.state.data.prepared.unscaled[0, 0] == 1.234


def test_a_table_of_words_waits_for_its_roles():
    tab = Tab(b"pet,town\ncat,York\ndog,Bath\nfish,Hull\n")
    draft = tab.inbox.draft
    assert tab.state["data"] == "blobs"
    tab.offer(draft.file.with_roles({"town": "feature"}), draft.table)
    assert tab.state.data.prepared.features == ("town = Bath", "town = Hull", "town = York")


def test_corrections_keep_roles_and_settings_but_not_eps():
    tab = Tab()
    tab.state.values |= {"k": 2, "eps": 9.0, "a_eps": 9.0, "scaling": "none"}
    tab.offer(tab.state.upload.file.with_roles({"weight": "ignored"}), tab.state.upload.table)
    tab.offer(tab.state.upload.file.read_with("missing", ("1.9",)))
    assert tab.state.values == {"data": "upload", "k": 2, "scaling": "none"}
    assert tab.state.data.values.ravel().tolist() == [1.6, 1.7, 1.5]


def test_other_sheets_are_offered_when_one_cannot_be_read():
    book = io.BytesIO()
    with pd.ExcelWriter(book) as writer:
        pd.DataFrame({"a": ["1.234", "2.345"]}).to_excel(writer, sheet_name="Vague", index=False)
        pd.DataFrame({"a": [1]}).to_excel(writer, sheet_name="Plain", index=False)
    assert Tab(book.getvalue()).inbox.draft.sheets == ("Vague", "Plain")


def test_overlapping_reruns_read_and_prepare_once(monkeypatch):
    tab, reads, read_table = Tab(), [], inbox.read_table
    monkeypatch.setattr(inbox, "read_table", lambda *a, **k: reads.append(1) or read_table(*a, **k))
    tab.inbox.take("again.csv", GOOD + b"Ed,1.8,80\n")
    reruns = [threading.Thread(target=tab.inbox.deliver, args=(tab.state,)) for _ in range(3)]
    for rerun in reruns:
        rerun.start()
    for rerun in reruns:
        rerun.join()
    assert reads == [1]
    assert tab.state.data is tab.state.data is tab.state.upload.data
    assert tab.state.data.n_rows == 5


def test_tabs_share_nothing_and_a_replaced_file_leaves_memory():
    first, second = Tab(), Tab()
    assert first.state.data.recipe != second.state.data.recipe
    run = first.state.run("kmeans")
    result_of(first.state.data, run)
    key, frame = cache.key_for(result_of, (first.state.data, run)), first.state.upload.table.frame
    frame = weakref.ref(frame)
    assert cache.peek(key)
    first.upload(GOOD + b"Ed,1.8,80\n")
    gc.collect()
    result_of(second.state.data, run)
    assert (cache.peek(key), frame()) == (None, None)


def test_a_distance_matrix_reaches_the_hierarchy_as_it_is():
    tab = Tab((CASES / "distance_matrix.csv").read_bytes())
    table = tab.state.upload.table
    tree = model_of(tab.state.data, tab.state.run("hierarchical", linkage="average")).result
    expected = linkage(squareform(table.frame[table.features]), "average")
    np.testing.assert_allclose(tree.heights, expected[:, 2])
    tab.offer(tab.state.upload.file.read_with("find_distances", False))
    assert tab.state.data.distances is None


def test_built_in_data_take_a_scaling_and_a_new_eps():
    tab = State({"data": "wine"})
    own = tab.data
    assert (own.prepared.scaling, tab["eps"]) == ("standard", 2.5)
    tab["scaling"] = "standard"
    assert tab.data is own
    tab["scaling"] = "none"
    assert tab.data.values.max() == 1680
    assert tab["eps"] > 20
