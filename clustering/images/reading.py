"""Reading a picture file as a viewer would show it: upright, in sRGB, eight bits a channel."""

import contextlib
import functools
import io
from dataclasses import dataclass

import numpy as np
from PIL import Image, ImageCms, ImageFile, ImageOps, UnidentifiedImageError

from clustering.errors import InputError
from clustering.images.colors import Bytes

FORMATS = ("PNG", "JPEG", "WEBP", "GIF", "BMP", "TIFF", "AVIF", "HEIF")
FORMAT_NAMES = "PNG, JPEG, WebP, GIF, BMP, TIFF, AVIF or HEIC"
MOST_PIXELS = 64_000_000
# Decoding these takes two or three times the memory that JPEG does. Phones save up to 50.
MOST_MEGAPIXELS = {"WEBP": ("WebP", 25), "AVIF": ("AVIF", 32), "HEIF": ("HEIC", 51)}
# Pixels converted at once, so that no step needs another copy of a large picture.
BAND_PIXELS = 2**20

_TOO_LARGE = f"The limit is {MOST_PIXELS // 10**6} megapixels. Make a smaller copy."


@dataclass(frozen=True, eq=False)
class Decoded:
    """`notes` say what had to be assumed or left out."""

    pixels: Bytes
    notes: tuple[str, ...]


def read_image(data: bytes) -> Bytes:
    """A uint8 sRGB array: height × width × 3, or × 4 if any pixel is not opaque."""
    return decode_image(data).pixels


def decode_image(data: bytes) -> Decoded:
    notes: list[str] = []
    image = _to_eight_bits(_load(data, notes), notes)
    to_srgb = _srgb_transform(image, notes)
    width, height = image.size
    pixels = np.empty((height, width, 4 if image.has_transparency_data else 3), np.uint8)
    n_rows = max(1, BAND_PIXELS // width)
    for top in range(0, height, n_rows):
        band = image.crop((0, top, width, min(height, top + n_rows)))
        if image.has_transparency_data:
            band = band.convert("RGBA")
            pixels[top : top + n_rows, :, 3] = np.asarray(band.getchannel("A"))
        if to_srgb:
            band = to_srgb.apply(_in_mode(band, to_srgb.input_mode))
        pixels[top : top + n_rows, :, :3] = np.asarray(_in_mode(band, "RGB"))
    image.close()
    if pixels.shape[2] == 4 and pixels[..., 3].min() == 255:
        pixels = pixels[..., :3].copy()
    return Decoded(pixels, tuple(notes))


def _in_mode(image: Image.Image, mode: str) -> Image.Image:
    return image if image.mode == mode else image.convert(mode)


@functools.cache
def _register_heif() -> None:
    import pi_heif

    # An iPhone adds depth maps and previews that are not needed.
    pi_heif.register_heif_opener(thumbnails=False, depth_images=False, aux_images=False)


def _load(data: bytes, notes: list[str]) -> Image.Image:
    if not isinstance(data, bytes | bytearray | memoryview):
        raise InputError(f"data is a {type(data).__name__}. Pass the bytes of the file.")
    _register_heif()
    try:
        image = Image.open(io.BytesIO(data), formats=FORMATS)
        if image.width * image.height > MOST_PIXELS:
            raise InputError(f"The picture is {image.width:,} × {image.height:,}. {_TOO_LARGE}")
        name, most = MOST_MEGAPIXELS.get(image.format or "", ("", MOST_PIXELS))
        if image.width * image.height > most * 10**6:
            raise InputError(
                f"The limit for {name} is {most} megapixels. "
                "Save the picture as JPEG or PNG, or make a smaller copy."
            )
        _rescale_transparent_color(image)
        # A phone's JPEG often carries a second picture, such as a depth map, that no viewer shows.
        if image.format != "MPO" and getattr(image, "is_animated", False):
            notes.append("The file holds several frames, and the first is used.")
        image.load()
    except InputError:
        raise
    except Image.DecompressionBombError:
        raise InputError(f"The picture is far too large. {_TOO_LARGE}") from None
    except UnidentifiedImageError:
        raise InputError(
            f"The file is not a {FORMAT_NAMES} picture, or its start is damaged. "
            "Save it again in one of those formats."
        ) from None
    # Pillow's decoders report damage with exceptions of many kinds.
    except Exception:
        raise InputError(
            "The picture is damaged or cut short. Download or save it again."
        ) from None
    # Damaged EXIF data leave the pixels usable.
    with contextlib.suppress(Exception):
        ImageOps.exif_transpose(image, in_place=True)
    return image


def _rescale_transparent_color(image: ImageFile.ImageFile) -> None:
    """Pillow brings these PNG pixels to eight bits, but not the colour that means "transparent"."""
    if image.format == "PNG" and "transparency" in image.info:
        stored, color = image.tile[0].args, image.info["transparency"]
        if stored == "RGB;16B":
            image.info["transparency"] = tuple(channel >> 8 for channel in color)
        elif stored in ("L;2", "L;4"):
            image.info["transparency"] = color * (85 if stored == "L;2" else 17)


def _to_eight_bits(image: Image.Image, notes: list[str]) -> Image.Image:
    """Scale deep greys, which Pillow's own conversion would clip to white."""
    if image.mode[0] not in "IF":
        return image
    values = np.asarray(image)
    if image.mode.startswith("I;16"):
        greys = np.rint(np.arange(2**16) * (255 / 65535)).astype(np.uint8)[values]
    else:
        scaled = np.nan_to_num(values.astype(np.float32), copy=False, posinf=0, neginf=0)
        black, top = min(0.0, float(scaled.min())), float(scaled.max())
        white = next(usual for usual in (1.0, 255.0, 65535.0, top) if usual >= top)
        notes.append(f"The file sets no range, so {black:g} is black and {white:g} is white.")
        scaled *= 255 / (white - black)
        scaled -= black * 255 / (white - black)
        greys = np.rint(scaled, out=scaled).astype(np.uint8)
    result = Image.fromarray(greys)
    if "transparency" in image.info:
        result.putalpha(Image.fromarray(values != image.info["transparency"]))
    result.info["icc_profile"] = image.info.get("icc_profile")
    image.close()
    return result


def _srgb_transform(image: Image.Image, notes: list[str]) -> ImageCms.ImageCmsTransform | None:
    mode = {"1": "L", "L": "L", "LA": "L", "CMYK": "CMYK", "LAB": "LAB"}.get(image.mode, "RGB")
    if profile := image.info.get("icc_profile"):
        try:
            # The optimized transform interpolates, and gets dark greys wrong.
            flags = ImageCms.Flags.NOOPTIMIZE if mode == "L" else ImageCms.Flags.NONE
            srgb = ImageCms.createProfile("sRGB")
            return ImageCms.buildTransform(io.BytesIO(profile), srgb, mode, "RGB", flags=flags)
        except ImageCms.PyCMSError:
            notes.append("The colour profile could not be used, so colours may be a little off.")
    elif mode == "CMYK":
        notes.append("This CMYK file has no colour profile, so its colours are approximate.")
    return None
