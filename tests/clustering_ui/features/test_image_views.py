import base64
import gc
import io

import numpy as np
import pandas as pd
import plotly.graph_objects as go
import pytest
from PIL import Image

from clustering import quantize, read_image
from clustering.images.png import png_of
from clustering_ui.features.image import analysis as views
from clustering_ui.features.image.figures import ERROR_COLORS, hex_codes
from clustering_ui.features.image.picture_picker import describe
from clustering_ui.features.image.pictures import PREVIEW_PIXELS, Picture, photo
from clustering_ui.runtime import cache
from clustering_ui.runtime.keys import Call
from tests.figure_checks import plotted
from tests.known import CASES

SIXTEEN = views.Reduction("kmeans", 16)


def shown(figure):
    return read_image(base64.b64decode(plotted(figure)["data"][0]["source"].split(",")[1]))


def uploaded(pixels, name="mine.png"):
    return Picture.read(name, png_of(Image.fromarray(pixels), 0))


def test_the_original_is_shown_without_loss():
    figure = views.original_view(photo("china"))
    assert np.array_equal(shown(figure), photo("china").full.pixels)
    assert figure.caption == "640 × 427 pixels in 96,615 colours, of 16,777,216 possible."


@pytest.mark.parametrize(
    ("how", "options"),
    [
        (SIXTEEN, {}),
        (views.Reduction("random", 64, 3), {"method": "random", "seed": 3}),
        (views.Reduction("median-cut", 5), {"method": "median-cut"}),
        (views.Reduction("sampled", 64, 0, 1000), {"sample_size": 1000}),
    ],
)
def test_picture_strip_table_and_downloads_all_agree_with_quantize(how, options):
    picture = photo("flower")
    expected = quantize(picture.full.pixels, how.n_colors, **options)
    figure, file = views.reduced_view(picture, how), views.png_file(picture, how)
    assert np.array_equal(shown(figure), expected.pixels)
    assert np.array_equal(read_image(file), expected.pixels)

    strip = plotted(figure)["data"][1]
    assert strip["marker"]["color"] == hex_codes(expected.palette)
    assert strip["width"] == pytest.approx(expected.shares)
    palette = pd.read_csv(io.StringIO(views.palette_file(picture, how)))
    assert palette[["red", "green", "blue"]].to_numpy().tolist() == expected.palette.tolist()
    assert palette["share"].to_numpy() == pytest.approx(expected.shares, rel=1e-5)

    row = dict(zip(views.HEADINGS, views.reduced_measures(picture, how).row, strict=True))
    assert float(row["MSE"]) == pytest.approx(expected.mse, rel=1e-3)
    assert row["Bits per pixel"] == {5: "3", 16: "4", 64: "6"}[how.n_colors]
    assert row["PNG size"] == f"{len(file) / 1000:.0f} kB"


def test_the_error_map_shows_each_pixels_error():
    # Two colours split these greys into (0, 24) and (160, 160, 160, 240): means 12 and 180.
    greys = np.array([[0, 24, 160, 160, 160, 240]], np.uint8)
    errors = shown(views.error_view(uploaded(greys), views.Reduction("kmeans", 2)))[0]
    assert errors[[0, 1, 5]].tolist() == ERROR_COLORS[[1, 1, 4]].tolist()
    assert errors[2] == pytest.approx((ERROR_COLORS[1] + 2.0 * ERROR_COLORS[2]) / 3, abs=1)


def test_transparency_is_shown_and_counts_as_no_error():
    picture = Picture.read("hidden.png", (CASES / "hidden_colour.png").read_bytes())
    how = views.Reduction("kmeans", 2)
    assert np.array_equal(shown(views.reduced_view(picture, how))[..., 3], picture.full.alpha)
    assert (shown(views.error_view(picture, how)) == ERROR_COLORS[0]).all()
    assert views.reduced_measures(picture, how).row[1:4] == ("2", "0", "exact")


def test_the_cube_and_its_flat_views_hold_the_palette():
    figure = plotted(views.cube_view(photo("china"), SIXTEEN))
    palette = sorted(quantize(photo("china").full.pixels, 16).palette.tolist())
    pixels, centers = figure["data"]
    assert np.column_stack([centers[axis] for axis in "xyz"]).tolist() == palette
    assert len(pixels["x"]) == views.CUBE_PIXELS
    flat = figure["layout"]["meta"]["withoutWebGL"]
    go.Figure(flat)
    assert (flat["data"][5]["x"], flat["data"][5]["y"]) == (centers["x"], centers["z"])


def test_a_large_picture_is_previewed_small_and_exported_whole():
    pixels = np.tile(photo("china").full.pixels, (3, 2, 1))
    picture = uploaded(pixels)
    preview = shown(views.reduced_view(picture, SIXTEEN))
    assert preview[..., 0].size == pytest.approx(PREVIEW_PIXELS, rel=0.01)
    exported = read_image(views.png_file(picture, SIXTEEN))
    assert np.array_equal(exported, quantize(pixels, 16).pixels)
    assert np.array_equal(*(np.unique(p.reshape(-1, 3), axis=0) for p in (preview, exported)))


def test_a_pixel_that_the_preview_misses_is_still_exported():
    pixels = np.zeros((1500, 1500, 4), np.uint8)
    pixels[1, 1] = (9, 8, 7, 255)
    picture = uploaded(pixels)
    assert views.reduced_view(picture, SIXTEEN).caption.startswith("1 colour,")
    assert read_image(views.png_file(picture, SIXTEEN))[1, 1].tolist() == [9, 8, 7, 255]


def test_an_upload_is_private_and_its_results_go_with_it():
    pixels = np.arange(48, dtype=np.uint8).reshape(4, 4, 3)
    picture = uploaded(pixels)
    assert picture.key != uploaded(pixels).key
    views.reduced_view(picture, SIXTEEN)
    key = Call.of(views.reduced_view, (picture, SIXTEEN))
    assert cache.peek(key)
    del picture
    gc.collect()
    photo("china")
    assert cache.peek(key) is None


def test_photographs_are_credited_and_file_names_stay_text():
    assert "vultilion" in describe(photo("flower"))
    assert "CC BY 2.0" in describe(photo("china"))
    assert "![" not in describe(uploaded(np.zeros((1, 1), np.uint8), "![x](y).png"))
