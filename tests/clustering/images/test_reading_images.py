import contextlib
import io
import json
import struct
import zlib

import numpy as np
import pytest
from PIL import Image

from clustering import InputError, quantize, read_image
from clustering.images.reading import FORMATS, decode_image
from tests.known import CASES

PIXELS = np.random.default_rng(0).integers(256, size=(6, 9, 3), dtype=np.uint8)


def case(name):
    """A case's pixels and its right result."""
    listed = json.loads((CASES / "cases.json").read_text(encoding="utf-8"))
    right = next(entry["right_result"] for entry in listed["cases"] if name in entry["files"])
    return read_image((CASES / name).read_bytes()), right.get(name, right)


HEIC = (CASES / "real-tables" / "photo.heic").read_bytes()


def saved(image, format="PNG", **options):
    file = io.BytesIO()
    (Image.fromarray(image) if isinstance(image, np.ndarray) else image).save(
        file, format, **options
    )
    return file.getvalue()


def raw_png(size, depth, color_type, row, transparent=b""):
    """A PNG of a kind that Pillow does not write."""
    chunks = [
        b"IHDR" + struct.pack(">IIBBBBB", *size, depth, color_type, 0, 0, 0),
        *[b"tRNS" + transparent] * bool(transparent),
        b"IDAT" + zlib.compress(b"\0" + row),
        b"IEND",
    ]
    framed = (struct.pack(">I", len(c) - 4) + c + struct.pack(">I", zlib.crc32(c)) for c in chunks)
    return b"\x89PNG\r\n\x1a\n" + b"".join(framed)


def colors_in(pixels):
    return np.unique(pixels.reshape(-1, 3), axis=0)


def test_sixteen_bit_greys_are_scaled():
    pixels, right = case("grey16.png")
    assert sorted(quantize(pixels, 4).palette.tolist()) == [[g] * 3 for g in right["greys"]]


def test_a_hidden_colour_is_ignored_and_transparency_survives():
    pixels, right = case("hidden_colour.png")
    result = quantize(pixels, 2)
    assert sorted(result.palette.tolist()) == sorted(right["palette"])
    assert np.count_nonzero(result.pixels[..., 3]) == right["visible_pixels"]


def test_a_rotated_photograph_is_upright():
    pixels, right = case("exif6.jpg")
    assert list(pixels.shape[1::-1]) == right["size"]
    assert (pixels[0, 0].argmax(), pixels[-1, 0].argmax()) == (0, 2)


def test_an_embedded_profile_is_applied():
    pixels, right = case("display_p3.png")
    assert colors_in(pixels) == pytest.approx(np.array(sorted(right["srgb"])), abs=1)


def test_a_profile_applies_to_palettes_and_leaves_alpha_alone():
    source = Image.open(CASES / "display_p3.png")
    expected, profile = case("display_p3.png")[0], source.info["icc_profile"]
    indexed = source.convert("RGB").quantize(2)
    assert np.array_equal(read_image(saved(indexed, icc_profile=profile)), expected)
    source.putalpha(77)
    pixels = read_image(saved(source, icc_profile=profile))
    assert np.array_equal(pixels[..., :3], expected)
    assert (pixels[..., 3] == 77).all()


def test_cmyk_without_a_profile_is_converted_with_a_note():
    pixels, right = case("cmyk.jpg")
    for color in right["naive_rgb"]:
        assert np.abs(colors_in(pixels).astype(int) - color).max(axis=1).min() <= 2
    assert "CMYK" in decode_image((CASES / "cmyk.jpg").read_bytes()).notes[0]


def test_a_palette_file_keeps_its_colours():
    pixels, right = case("palette.png")
    assert sorted(quantize(pixels, 8).palette.tolist()) == sorted(right["palette"])


# These two are never exact, and have tests of their own.
@pytest.mark.parametrize("format", [name for name in FORMATS if name not in ("AVIF", "HEIF")])
def test_every_format_is_read(format):
    file = saved(PIXELS, format, **{"JPEG": {"quality": 100, "subsampling": 0}}.get(format, {}))
    if format == "WEBP":
        file = saved(PIXELS, format, lossless=True)
    pixels = read_image(file)
    assert (pixels.dtype, pixels.shape) == (np.uint8, PIXELS.shape)
    assert np.abs(pixels.astype(int) - PIXELS).max() <= (4 if format == "JPEG" else 0)


@pytest.mark.parametrize("format", ["PNG", "TIFF", "WEBP"])
def test_all_eight_orientations(format):
    across = PIXELS.transpose(1, 0, 2)
    upright = [PIXELS, PIXELS[:, ::-1], PIXELS[::-1, ::-1], PIXELS[::-1]]
    upright += [across, across[:, ::-1], across[::-1, ::-1], across[::-1]]
    for orientation, expected in enumerate(upright, 1):
        exif = Image.Exif()
        exif[0x0112] = orientation
        assert np.array_equal(read_image(saved(PIXELS, format, exif=exif, lossless=True)), expected)


@pytest.mark.parametrize(
    ("values", "greys"),
    [
        (np.array([[False, True]]), [0, 255]),
        (np.array([[7, 200]], np.uint8), [7, 200]),
        (np.array([[0, 129, 32896, 65535]], "<u2"), [0, 1, 128, 255]),
        (np.array([[0, 129, 32896, 65535]], ">u2"), [0, 1, 128, 255]),
        (np.array([[0, 32896]], np.int32), [0, 128]),
        (np.array([[0, 0.2, 1, np.nan]], np.float32), [0, 51, 255, 0]),
    ],
)
def test_greys_of_any_depth(values, greys):
    assert read_image(saved(values, "TIFF")).tolist() == [[[grey] * 3 for grey in greys]]


@pytest.mark.parametrize(
    ("depth", "color_type", "row", "transparent"),
    [
        (1, 0, bytes([0b1000_0000]), b"\0\1"),
        (2, 0, bytes([0b1001_0000]), b"\0\2"),
        (4, 0, bytes([0xF1]), b"\0\x0f"),
        (8, 0, bytes([9, 1]), b"\0\x09"),
        (16, 0, bytes([9, 9, 9, 8]), b"\x09\x09"),
        (8, 2, bytes([1, 2, 3, 4, 5, 6]), bytes([0, 1, 0, 2, 0, 3])),
        (16, 2, bytes(range(1, 13)), bytes(range(1, 7))),
    ],
)
def test_a_transparent_colour_at_any_depth(depth, color_type, row, transparent):
    pixels = read_image(raw_png((2, 1), depth, color_type, row, transparent))
    assert pixels[0, :, 3].tolist() == [0, 255]


def test_an_opaque_alpha_channel_is_dropped():
    assert np.array_equal(read_image(saved(Image.fromarray(PIXELS).convert("RGBA"))), PIXELS)


def test_a_picture_of_several_bands_is_whole():
    pixels = np.tile(np.dstack([PIXELS, PIXELS[..., 0]]), (301, 100, 1))
    assert np.array_equal(read_image(saved(pixels, "TIFF")), pixels)


def test_what_was_left_out_is_said():
    frames = {"save_all": True, "append_images": [Image.fromarray(255 - PIXELS)]}
    for file, note in [
        (saved(PIXELS, "GIF", **frames), "first is used"),
        (saved(PIXELS, icc_profile=b"not a profile"), "profile could not be used"),
    ]:
        decoded = decode_image(file)
        assert np.array_equal(decoded.pixels, PIXELS)
        assert note in decoded.notes[0]


@pytest.mark.parametrize("size", [(8001, 8000), (10_000, 10_000), (60_000, 60_000)])
@pytest.mark.filterwarnings("ignore::PIL.Image.DecompressionBombWarning")
def test_a_huge_picture_is_refused_from_its_header(size):
    # The file holds one byte of pixels, so decoding it would report damage instead.
    with pytest.raises(InputError, match="limit is 64 megapixels"):
        read_image(raw_png(size, 8, 0, b"\0"))


@pytest.mark.parametrize(
    ("file", "message"),
    [
        (b"", "not a PNG, JPEG"),
        (b"x,y\n1,2\n", "not a PNG, JPEG"),
        (saved(PIXELS, "PPM"), "not a PNG, JPEG"),
        (saved(PIXELS)[:100], "damaged or cut short"),
        (saved(PIXELS, "JPEG")[:-20], "damaged or cut short"),
        ("photo.png", "Pass the bytes"),
    ],
    ids=["empty", "text", "other format", "short PNG", "short JPEG", "a path"],
)
def test_a_broken_file_gets_a_clear_message(file, message):
    with pytest.raises(InputError, match=message):
        read_image(file)


@pytest.mark.parametrize("format", FORMATS)
@pytest.mark.filterwarnings("ignore")
def test_damage_gives_a_picture_or_an_input_error(format):
    random, whole = np.random.default_rng(1), HEIC if format == "HEIF" else saved(PIXELS, format)
    for _ in range(60):
        file = bytearray(whole)
        file[random.integers(len(file))] ^= 1 << random.integers(8)
        with contextlib.suppress(InputError):
            assert read_image(bytes(file)).shape[2] in (3, 4)


def test_a_grey_profile_is_applied():
    # The least that makes a profile: a header, and one tag for a tone curve of gamma 1.
    header = struct.pack(">I4xI", 160, 0x02100000) + b"mntrGRAYXYZ " + bytes(12) + b"acsp"
    tags = struct.pack(">I4sII", 1, b"kTRC", 144, 14) + struct.pack(">4s4xIH2x", b"curv", 1, 256)
    linear = np.arange(256) / 255
    expected = 255 * np.where(
        linear < 0.0031308, 12.92 * linear, 1.055 * linear ** (1 / 2.4) - 0.055
    )
    file = saved(np.arange(256, dtype=np.uint8)[None], icc_profile=header.ljust(128, b"\0") + tags)
    assert read_image(file)[0, :, 1] == pytest.approx(expected, abs=1)


def test_lab_is_converted():
    colors = np.array([[[200, 60, 50], [110, 130, 180], [128, 128, 128]]], np.uint8)
    file = saved(Image.fromarray(colors).convert("LAB"), "TIFF")
    assert read_image(file).astype(int) == pytest.approx(colors.astype(int), abs=3)


def test_an_iphones_heic():
    pixels = read_image(HEIC)
    assert pixels.shape == (64, 96, 3)
    assert pixels[32, [16, 48, 80]].argmax(axis=1).tolist() == [0, 1, 2]


def test_avif_keeps_its_colours_and_its_turn():
    picture, file, exif = Image.new("RGB", (40, 20), (200, 30, 60)), io.BytesIO(), Image.Exif()
    exif[0x0112] = 6
    picture.save(file, "AVIF", quality=100, exif=exif)
    pixels = read_image(file.getvalue())
    assert pixels.shape == (40, 20, 3)
    np.testing.assert_allclose(pixels[10, 10], (200, 30, 60), atol=3)


def test_a_heic_that_is_cut_off():
    with pytest.raises(InputError, match="damaged"):
        read_image(HEIC[:-60])
