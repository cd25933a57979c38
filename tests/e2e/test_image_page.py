import base64
import io

import numpy as np
from PIL import Image
from sklearn.datasets import load_sample_image

from clustering import quantize, read_image
from tests.known import CASES


def shown(lab, key):
    return read_image(base64.b64decode(lab.traces(key)[0]["source"].split(",")[1]))


def downloaded(lab, key):
    with lab.page.expect_download() as download:
        lab.part(key).get_by_role("button").click()
    return download.value.suggested_filename, download.value.path().read_bytes()


def table(lab):
    rows = lab.page.locator(".image-measures tr:has(td)").all()
    return [row.locator("th, td").all_inner_texts() for row in rows]


def test_the_labs_exercise_on_china(lab):
    china = load_sample_image("china.jpg")
    lab.open("/image")
    assert np.array_equal(shown(lab, "original"), china)
    assert np.array_equal(shown(lab, "palette-picture"), quantize(china, 16).pixels)
    assert [trace["type"] for trace in lab.traces("cube")] == ["scatter3d"] * 2

    lab.drag(lab.pixel("original", 100, 100), lab.pixel("original", 250, 200))
    lab.set("n_colors", 64).choose("palette", "k-means fitted on m pixels")
    expected = quantize(china, 64, sample_size=1000)
    assert np.array_equal(shown(lab, "palette-picture"), expected.pixels)
    assert np.array_equal(shown(lab, "versus-picture"), quantize(china, 64, method="random").pixels)
    assert table(lab)[1][:3] == ["k-means on 1,000 pixels", "64", f"{expected.mse:.4g}"]
    assert len(lab.traces("cube")[1]["x"]) == 64
    for key in ("original", "palette-picture", "versus-picture", "versus-errors"):
        assert np.allclose(lab.layout(key)["xaxis"]["range"], [100, 250], atol=5)
    assert lab.query == {"n_colors": "64", "palette": "sampled", "v": "1"}

    name, file = downloaded(lab, "palette-png")
    assert (name, Image.open(io.BytesIO(file)).mode) == ("china-sampled-64.png", "P")
    assert np.array_equal(read_image(file), expected.pixels)
    assert len(downloaded(lab, "palette-csv")[1].splitlines()) == 65


def test_an_upload_is_private_and_outlives_a_broken_one(new_lab, browser_without_webgl):
    lab = new_lab(browser_without_webgl).open("/image?n_colors=2")
    assert [trace["type"] for trace in lab.traces("cube")] == ["scatter"] * 6
    lab.drag(lab.pixel("original", 100, 100), lab.pixel("original", 250, 200))
    file = (CASES / "hidden_colour.png").read_bytes()
    expected = quantize(read_image(file), 2).pixels
    lab.upload("logo.png", file)
    assert np.array_equal(shown(lab, "palette-picture"), expected)
    for key in ("original", "palette-picture", "versus-errors"):
        assert np.allclose(lab.layout(key)["xaxis"]["range"], [0, expected.shape[1]])

    lab.upload("broken.png", file[:50])
    assert "broken.png could not be used" in lab.alerts()[0]
    assert np.array_equal(read_image(downloaded(lab, "palette-png")[1]), expected)

    assert lab.query["picture"] == "upload"
    other = new_lab(browser_without_webgl).open("/image?picture=upload")
    assert "Upload it again" in other.alerts()[0]
    assert other.page.locator(".lab-plot").count() == 0
