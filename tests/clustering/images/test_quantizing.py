import io
import tracemalloc

import numpy as np
import pytest
from PIL import Image
from sklearn.datasets import load_sample_image

from clustering import InputError, quantize
from clustering.images.colors import ColorTable
from clustering.images.palettes import PALETTES
from clustering.images.png import image_of, png_of
from tests.known import ANSWERS

CHINA = ANSWERS["china"]["mse_0_255_per_channel"]


@pytest.fixture(scope="module")
def china():
    return load_sample_image("china.jpg")


def random_picture(seed):
    """Any size and spread of colours. Odd seeds have invisible and translucent pixels."""
    random = np.random.default_rng(seed)
    shape = (*random.integers(2, 70, 2), 3)
    colors = random.normal(random.uniform(0, 255, 3), random.choice([1, 10, 100]), shape)
    pixels = colors.clip(0, 255).astype(np.uint8)
    alpha = random.choice([0, 90, 255, 255], shape[:2]).astype(np.uint8)
    return np.dstack([pixels, alpha]) if seed % 2 else pixels


def visible(pixels):
    return pixels[..., 3] > 0 if pixels.shape[2] == 4 else np.ones(pixels.shape[:2], bool)


def test_a_case_worked_by_hand():
    result = quantize([[[0, 0, 0], [0, 0, 0], [6, 3, 0], [200, 200, 200]]], 2)
    assert result.palette.tolist() == [[2, 1, 0], [200, 200, 200]]
    assert result.indices.tolist() == [[0, 0, 0, 1]]
    assert result.shares.tolist() == [0.75, 0.25]
    assert result.mse == (5 + 5 + 20) / 12
    assert result.psnr == pytest.approx(44.1514, abs=1e-4)


def test_china_has_the_labs_number_of_colours(china):
    assert len(ColorTable.of(china).colors) == ANSWERS["china"]["distinct_colours"]


@pytest.mark.parametrize("n_colors", [16, 64])
def test_china_matches_the_labs_errors(china, n_colors):
    known = CHINA[str(n_colors)]
    result = quantize(china, n_colors)
    assert len(result.palette) == n_colors
    assert 0.95 < result.mse / known["all_pixels"] < 1.02
    for name, options in [
        ("1000_pixels", {"sample_size": 1000}),
        ("random_codebook", {"method": "random"}),
    ]:
        typical = np.median([quantize(china, n_colors, seed=s, **options).mse for s in range(7)])
        assert known[name][0] <= typical <= known[name][1]


def test_median_cut_is_about_as_good_as_pillows_own(china):
    theirs = np.asarray(Image.fromarray(china).quantize(16).convert("RGB"), float)
    ours = quantize(china, 16, method="median-cut")
    assert ours.mse == pytest.approx(np.mean((theirs - china) ** 2), rel=0.1)
    assert ours.mse > quantize(china, 16).mse


@pytest.mark.parametrize("method", PALETTES)
@pytest.mark.parametrize("seed", range(12))
def test_every_visible_pixel_takes_its_nearest_colour(method, seed):
    pixels, n_colors = random_picture(seed), [1, 2, 7, 40, 256][seed % 5]
    result, seen = quantize(pixels, n_colors, method=method, seed=seed), visible(pixels)
    colors = pixels[seen][:, :3].astype(float)
    costs = ((colors[:, None] - result.palette) ** 2).sum(axis=2)
    assert np.array_equal(((result.pixels[seen][:, :3] - colors) ** 2).sum(1), costs.min(axis=1))
    assert result.mse == pytest.approx(costs.min(axis=1).mean() / 3)
    assert result.shares == pytest.approx(np.bincount(result.indices[seen]) / seen.sum())
    assert len(np.unique(result.palette, axis=0)) == len(result.palette) <= n_colors
    assert result.palette.dtype == result.pixels.dtype == np.uint8
    assert np.array_equal(result.pixels[..., 3:], pixels[..., 3:])


@pytest.mark.parametrize("seed", range(8))
def test_the_table_and_its_histograms_account_for_every_pixel(seed):
    pixels = random_picture(seed)
    colors, table = pixels[visible(pixels)][:, :3], ColorTable.of(pixels)
    distinct, counts = np.unique(colors, axis=0, return_counts=True)
    order = np.lexsort(table.colors.T[::-1])
    assert np.array_equal(table.colors[order], distinct)
    assert np.array_equal(table.counts[order], counts)
    for most in (1, 10, 300, 10_000):
        means, weights = table.histogram(most)
        assert min(most, len(distinct)) / 2 <= len(means) <= most
        assert weights.sum() == len(colors)
        assert weights @ means == pytest.approx(colors.sum(axis=0))
    assert np.array_equal(means, table.colors)


@pytest.mark.parametrize("method", ["kmeans", "median-cut"])
@pytest.mark.parametrize("n_distinct", [1, 2, 100, 256])
def test_a_picture_with_few_colours_comes_back_exactly(method, n_distinct):
    # Neighbouring shades, all but one on a single pixel.
    pixels = np.zeros((300, 300, 3), np.uint8)
    pixels[0, :n_distinct, 2] = range(n_distinct)
    for n_colors in (n_distinct, 256):
        result = quantize(pixels, n_colors, method=method)
        assert np.array_equal(result.pixels, pixels)
        assert (len(result.palette), result.mse, result.psnr) == (n_distinct, 0, np.inf)


def test_invisible_colours_neither_steer_the_palette_nor_reach_the_result():
    pixels = random_picture(3)
    other = pixels.copy()
    other[~visible(pixels), :3] = (1, 255, 2)
    assert np.array_equal(quantize(pixels, 5).pixels, quantize(other, 5).pixels)


def test_the_seed_alone_decides_the_result(china):
    first, again, other = (quantize(china[::4, ::4], 40, seed=seed) for seed in (1, 1, 2))
    assert np.array_equal(first.pixels, again.pixels)
    assert not np.array_equal(first.pixels, other.pixels)


def test_other_array_types_give_the_same_result():
    pixels = random_picture(4)
    expected = quantize(pixels, 6).pixels
    for form in (pixels.tolist(), pixels.astype(float), np.asfortranarray(pixels)):
        assert np.array_equal(quantize(form, 6).pixels, expected)
    assert np.array_equal(quantize(pixels.reshape(-1, 3), 6).pixels, expected.reshape(-1, 3))
    assert pixels.flags.writeable


@pytest.mark.parametrize(
    ("pixels", "n_colors", "options", "message"),
    [
        (np.zeros((5, 5)), 2, {}, r"shape \(5, 5\)"),
        (np.zeros((0, 5, 3)), 2, {}, "shape"),
        ([[1, 2, 3], [1, 2]], 2, {}, "different lengths"),
        (np.full((2, 2, 3), 0.5), 2, {}, "multiply by 255"),
        (np.full((2, 2, 3), 256), 2, {}, "0 to 255"),
        (np.full((2, 2, 3), np.nan), 2, {}, "0 to 255"),
        (np.zeros((2, 2, 4)), 2, {}, "Every pixel is transparent"),
        (np.zeros((2, 2, 3)), 0, {}, "n_colors"),
        (np.zeros((2, 2, 3)), 257, {}, "at most 256"),
        (np.zeros((2, 2, 3)), 2, {"method": "octree"}, "median-cut"),
        (np.zeros((2, 2, 3)), 2, {"sample_size": 0}, "sample_size"),
    ],
)
def test_bad_input_is_named(pixels, n_colors, options, message):
    with pytest.raises(InputError, match=message):
        quantize(pixels, n_colors, **options)


@pytest.mark.parametrize(
    ("seed", "n_colors", "mode", "depth"),
    [(0, 2, "P", 1), (4, 16, "P", 4), (4, 256, "P", 8), (3, 4, "P", 4), (3, 256, "RGBA", 8)],
)
def test_the_png_is_lossless_and_indexed_where_it_can_be(seed, n_colors, mode, depth):
    pixels = random_picture(seed)
    pixels[..., :3] = np.random.default_rng(seed).integers(256, size=(*pixels.shape[:2], 3))
    result = quantize(pixels, n_colors)
    file = png_of(image_of(result))
    image = Image.open(io.BytesIO(file))
    assert (image.mode, file[24]) == (mode, depth)
    assert np.array_equal(image.convert("RGBA"[: pixels.shape[2]]), result.pixels)


def test_memory_stays_below_the_size_of_the_picture(china):
    pixels = np.tile(china, (5, 5, 1))
    quantize(china, 2)
    tracemalloc.start()
    quantize(pixels, 64)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < pixels.nbytes
