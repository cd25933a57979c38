"""The picture whose colours are reduced: a built-in photograph or a user's own file."""

import math
from dataclasses import dataclass
from importlib.util import find_spec
from pathlib import Path
from typing import NamedTuple

import numpy as np

from clustering.images.colors import ColorTable
from clustering.images.reading import decode_image
from clustering_ui.runtime.cache import cached, owner_of
from clustering_ui.runtime.keys import Key

# Larger pictures are shown, and repainted during a drag, at about this size.
PREVIEW_PIXELS = 300_000


class Photo(NamedTuple):
    title: str
    photographer: str


PHOTOS = {"china": Photo("china.jpg", "danielbuechele"), "flower": Photo("flower.jpg", "vultilion")}


@dataclass(frozen=True, eq=False)
class Picture:
    """Palettes are chosen from `full`, so the preview and the download have the same colours."""

    key: Key
    title: str
    notes: tuple[str, ...]
    full: ColorTable
    preview: ColorTable

    @classmethod
    def read(cls, title: str, data: bytes, slug: str | None = None) -> "Picture":
        """Without a photograph's `slug` it is private: its results go when the picture does."""
        decoded = decode_image(data)
        full = ColorTable.of(decoded.pixels)
        # A palette is fitted to the distinct colours. Repainting a pixel is far less work.
        cost = len(full.colors) + math.prod(full.pixels.shape[:2]) // 10
        key = Key(slug, cost, None if slug else owner_of(full))
        return cls(key, title, decoded.notes, full, _preview(full))

    @property
    def size(self) -> tuple[int, int]:
        return self.full.pixels.shape[1], self.full.pixels.shape[0]

    @property
    def is_reduced(self) -> bool:
        return self.preview is not self.full


def _preview(full: ColorTable) -> ColorTable:
    """Evenly spaced pixels. Averaging them would invent colours and flatter the error."""
    height, width = full.pixels.shape[:2]
    scale = math.sqrt(PREVIEW_PIXELS / (height * width))
    if scale >= 1:
        return full
    rows, columns = (
        np.linspace(0, side - 1, min(PREVIEW_PIXELS, math.ceil(side * scale))).round().astype(int)
        for side in (height, width)
    )
    pixels = full.pixels[np.ix_(rows, columns)]
    # The few visible pixels of an almost empty picture may all lie between those taken.
    return full if full.alpha is not None and not pixels[..., 3].any() else ColorTable.of(pixels)


@cached
def photo(slug: str) -> Picture:
    """One of the photographs that come with scikit-learn, found without the wait to import it."""
    package = find_spec("sklearn")
    assert package is not None
    file = Path(str(package.origin)).parent / "datasets" / "images" / PHOTOS[slug].title
    return Picture.read(file.name, file.read_bytes(), slug)
