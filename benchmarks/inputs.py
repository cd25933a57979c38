"""Inputs for the benchmarks."""

import io

import numpy as np
from PIL import Image
from sklearn.datasets import make_blobs


def blobs(n, d, centers=10, spread=1.0):
    return make_blobs(n, d, centers=centers, cluster_std=spread, random_state=7)[0]


def uniform(n, d):
    return np.random.default_rng(7).random((n, d))


def pixels(n):
    return np.clip(128 + 10 * blobs(n, 3, 20), 0, 255).astype(np.uint8).reshape(-1, 100, 3)


def png(n):
    Image.fromarray(pixels(n)).save(file := io.BytesIO(), "PNG")
    return file.getvalue()


def shape(X, kind):
    return f"{len(X):,} × {X.shape[1]} {kind}"
