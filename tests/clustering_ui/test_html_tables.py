import pandas as pd

from clustering_ui.html_tables import Cell, frame_html, scrolling, table_html
from clustering_ui.text import duration

TAG = '"><img>'


def test_every_part_of_a_table_stays_text():
    table = table_html([TAG, Cell(TAG, TAG)], [[TAG, Cell(TAG, best=True, link=TAG)]])
    assert scrolling(TAG, table).count("&quot;&gt;&lt;img&gt;") == 7


def test_a_frame_keeps_columns_of_the_same_name_and_heads_its_rows():
    html = frame_html(pd.DataFrame([["<b>", "2"]], columns=["x", "x"]))
    assert html.count('<th scope="col">x</th>') == 2
    assert '<tr><th scope="row">&lt;b&gt;</th><td>2</td></tr>' in html


def test_durations():
    assert list(map(duration, [0.0002, 0.0126, 0.9999, 12])) == [
        "< 1 ms",
        "13 ms",
        "1.0 s",
        "12.0 s",
    ]
