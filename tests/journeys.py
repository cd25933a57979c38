"""What must work however the app is served."""

import io

import pandas as pd
from playwright.sync_api import expect

# Three tight groups of ten rows, far apart.
TABLE = pd.DataFrame(
    [(100 * (row % 3) + row / 10, 100 * (row % 3 == 1) + row % 7) for row in range(30)],
    columns=["width", "height"],
)


def upload_and_download(lab):
    """On an open results page, the rows that go in come back with their three clusters."""
    lab.upload("groups.csv", TABLE.to_csv(index=False).encode())
    expect(lab.part("cluster-cards")).to_contain_text("width")
    with lab.settle().page.expect_download() as started:
        lab.part("download-csv").locator("button:visible").click()
    table = pd.read_csv(io.BytesIO(started.value.path().read_bytes()))
    pd.testing.assert_frame_equal(table[TABLE.columns], TABLE)
    assert table["cluster"].factorize()[0].tolist() == [0, 1, 2] * 10
