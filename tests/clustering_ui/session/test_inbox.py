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

from clustering.data.columns.kinds import ColumnChoice
from clustering_ui.methods import fits
from clustering_ui.methods.fits import fitted_of, model_of
from clustering_ui.runtime import cache
from clustering_ui.runtime.keys import Call
from clustering_ui.session import inbox
from clustering_ui.session.inbox import PASTED, Inbox
from clustering_ui.session.tab import Tab
from clustering_ui.settings.settings import Settings
from clustering_ui.sources.upload import File
from tests.known import CASES

GOOD = b"name,height,weight\nAnn,1.6,55\nBob,1.9,90\nCy,1.7,70\nDi,1.5,52\n"
AMBIGUOUS = b"a;b\n1.234;5\n2.345;6\n3.456;8\n"


class User:
    def __init__(self, content=GOOD, settings=None):
        self.tab, self.inbox = Tab(settings or Settings()), Inbox()
        self.upload(content)

    @property
    def settings(self):
        return self.tab.settings

    def upload(self, content):
        self.inbox.take(File("file.csv", content))
        self.inbox.deliver(self.tab)

    def offer(self, file, table=None):
        self.inbox.offer(file, table)
        self.inbox.deliver(self.tab)


@pytest.mark.parametrize("content", [AMBIGUOUS, b"", b"\0\1\2", b"a,b\nx,y\nz,w\n", b"x\n1e200\n2"])
def test_a_file_that_cannot_be_used_changes_nothing_and_is_kept(content):
    user = User()
    user.tab.choose(k=2, scaling="minmax")
    data, values = user.settings.data, dict(user.settings.chosen)
    user.upload(content)
    assert user.settings.data is data
    assert user.settings.chosen == values
    assert user.inbox.draft.problem
    assert user.inbox.draft.file.content == content


def test_a_corrected_file_is_taken_in_with_fresh_settings():
    user = User()
    user.tab.choose(k=2)
    user.upload(AMBIGUOUS)
    user.offer(user.inbox.draft.file.read_with("thousands", "."))
    assert user.settings.data.prepared.unscaled[0, 0] == 1234
    assert (user.inbox.draft, user.settings.chosen) == (None, {"data": "upload"})
    user.offer(user.settings.upload.file.read_with("decimal", "."))
    assert user.settings.data.prepared.unscaled[0, 0] == 1.234


def test_a_table_of_words_waits_for_its_roles():
    user = User(b"pet,town\ncat,York\ndog,Bath\nfish,Hull\n")
    draft = user.inbox.draft
    assert user.settings["data"] == "blobs"
    user.offer(draft.file.with_columns({"town": ColumnChoice("feature")}), draft.table)
    assert user.settings.data.prepared.features == ("town = Bath", "town = Hull", "town = York")


def test_corrections_keep_roles_and_settings_but_not_eps():
    user = User()
    user.tab.choose(k=2, eps=9.0, a_eps=9.0, scaling="none")
    user.offer(
        user.settings.upload.file.with_columns({"weight": ColumnChoice("ignored")}),
        user.settings.upload.table,
    )
    user.offer(user.settings.upload.file.read_with("missing", ("1.9",)))
    assert user.settings.chosen == {"data": "upload", "k": 2, "scaling": "none"}
    assert user.settings.data.values.ravel().tolist() == [1.6, 1.7, 1.5]


def test_other_sheets_are_offered_when_one_cannot_be_read():
    book = io.BytesIO()
    with pd.ExcelWriter(book) as writer:
        pd.DataFrame({"a": ["1.234", "2.345"]}).to_excel(writer, sheet_name="Vague", index=False)
        pd.DataFrame({"a": [1]}).to_excel(writer, sheet_name="Plain", index=False)
    assert User(book.getvalue()).inbox.draft.sheets == ("Vague", "Plain")


def test_overlapping_reruns_read_and_prepare_once(monkeypatch):
    user, reads, read_table = User(), [], inbox.read_table
    monkeypatch.setattr(inbox, "read_table", lambda *a, **k: reads.append(1) or read_table(*a, **k))
    user.inbox.take(File("again.csv", GOOD + b"Ed,1.8,80\n"))
    reruns = [threading.Thread(target=user.inbox.deliver, args=(user.tab,)) for _ in range(3)]
    for rerun in reruns:
        rerun.start()
    for rerun in reruns:
        rerun.join()
    assert reads == [1]
    assert user.settings.data is user.settings.data is user.settings.upload.data
    assert user.settings.data.n_rows == 5


def test_tabs_share_nothing_and_a_replaced_file_leaves_memory():
    first, second = User(), User()
    assert first.settings.data.key != second.settings.data.key
    run = first.settings.run("kmeans")
    model_of(first.settings.data, run)
    key, frame = (
        Call.of(fits._numbered, (first.settings.data, run)),
        first.settings.upload.table.frame,
    )
    frame = weakref.ref(frame)
    assert cache.peek(key)
    first.upload(GOOD + b"Ed,1.8,80\n")
    gc.collect()
    model_of(second.settings.data, run)
    assert (cache.peek(key), frame()) == (None, None)


def test_a_distance_matrix_reaches_the_hierarchy_as_it_is():
    user = User((CASES / "distance_matrix.csv").read_bytes())
    table = user.settings.upload.table
    tree = fitted_of(
        user.settings.data, user.settings.run("hierarchical", linkage="average")
    ).result
    expected = linkage(squareform(table.frame[table.features]), "average")
    np.testing.assert_allclose(tree.heights, expected[:, 2])
    user.offer(user.settings.upload.file.read_with("find_distances", False))
    assert user.settings.data.prepared.distances is None


def test_built_in_data_take_a_scaling_and_a_new_eps():
    settings = Settings({"data": "wine"})
    own = settings.data
    assert (own.prepared.scaling, settings["eps"]) == ("standard", 2.5)
    settings = settings.choose({"scaling": "standard"})
    assert settings.data is own
    settings = settings.choose({"scaling": "none"})
    assert settings.data.values.max() == 1680
    assert settings["eps"] > 20


def test_a_links_settings_apply_to_the_file_that_it_asks_for():
    user = User(settings=Settings({"data": "upload", "k": 2, "eps": 9.0}))
    assert (user.settings["k"], user.settings["eps"], user.settings.data.n_rows) == (2, 9.0, 4)


def test_refused_cells_go_back_in_their_box():
    user = User()
    for content, kept in ((AMBIGUOUS, AMBIGUOUS.decode()), (GOOD, "")):
        user.inbox.take(File(PASTED, content))
        user.inbox.deliver(user.tab)
        assert user.inbox.refused_paste == kept


def test_a_choice_made_while_a_correction_is_read_is_kept(monkeypatch):
    user, read_table = User(), inbox.read_table

    def read_slowly(*arguments, **keywords):
        user.tab.choose(k=2)
        return read_table(*arguments, **keywords)

    monkeypatch.setattr(inbox, "read_table", read_slowly)
    user.offer(user.settings.upload.file.read_with("missing", ("1.9",)))
    assert user.settings.chosen == {"data": "upload", "k": 2}
