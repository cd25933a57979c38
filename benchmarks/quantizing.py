"""`quantize` beside libimagequant and scikit-learn. Paths of more photographs may be given."""

import sys
from pathlib import Path

import imagequant
import numpy as np
from PIL import Image
from sklearn.cluster import KMeans
from sklearn.datasets import load_sample_image

import clustering
from benchmarks.timing import no_higher, race, run_races

COLOR_COUNTS = (16, 64)


def errors(ours, their_mse):
    return no_higher(f"MSE {ours.mse:.1f},", 0.01)(ours.mse, their_mse)


def against_libimagequant(work, pixels, n_colors):
    height, width, _ = pixels.shape
    # Neither side is timed on converting its input, or on turning indices back into colours.
    rgba = Image.fromarray(pixels).convert("RGBA").tobytes()

    def compare(ours, theirs):
        indices, palette = theirs
        painted = np.reshape(palette, (-1, 4))[np.frombuffer(indices, np.uint8), :3]
        return errors(ours, np.mean((painted - pixels.reshape(-1, 3)) ** 2))

    race(
        work,
        "libimagequant, no dithering",
        lambda: imagequant.quantize_raw_rgba_bytes(
            rgba, width, height, dithering_level=0.0, max_colors=n_colors
        ),
        lambda: clustering.quantize(pixels, n_colors),
        compare,
    )


def against_scikit_learn(work, pixels, n_colors):
    points = pixels.reshape(-1, 3).astype(float)
    race(
        work,
        "scikit-learn, all pixels",
        lambda: KMeans(n_colors, random_state=0).fit(points),
        lambda: clustering.quantize(pixels, n_colors),
        lambda ours, theirs: errors(ours, theirs.inertia_ / points.size),
    )


def photographs():
    photos = {name: load_sample_image(name) for name in ("china.jpg", "flower.jpg")}
    for path in map(Path, sys.argv[1:]):
        photos[path.name] = clustering.read_image(path.read_bytes())[..., :3].copy()
    for name, pixels in photos.items():
        for n_colors in COLOR_COUNTS:
            work = f"{name}, {pixels.shape[1]:,} × {pixels.shape[0]:,}, {n_colors} colours"
            against_libimagequant(work, pixels, n_colors)
            against_scikit_learn(work, pixels, n_colors)


if __name__ == "__main__":
    run_races([photographs])
