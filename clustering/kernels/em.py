"""Expectation–maximisation for Gaussian mixtures: the only copy, plain or accelerated.

A model is one (n_components, 1 + d + d²) array, a row per component: its weight, its mean and
its flattened covariance. Acceleration can then treat all the parameters as one vector.
"""

import numpy as np

from clustering.arrays import Floats
from clustering.kernels.compiling import kernel
from clustering.kernels.tiles import TILE

FULL, TIED, DIAG, SPHERICAL = range(4)
LEAST_WEIGHT = 1e-12


def pack(weights: Floats, means: Floats, covariances: Floats) -> Floats:
    return np.column_stack([weights, means, covariances.reshape(len(weights), -1)])


def unpack(model: Floats, n_features: int) -> tuple[Floats, Floats, Floats]:
    covariances = model[:, 1 + n_features :].reshape(-1, n_features, n_features)
    return model[:, 0], model[:, 1 : 1 + n_features], covariances


@kernel
def _cholesky(model: Floats, component: int, less: Floats, factor: Floats) -> bool:
    """Factor a covariance minus diag(`less`). False if that is not positive definite."""
    d = len(factor)
    for row in range(d):
        for column in range(row + 1):
            value = model[component, 1 + d + row * d + column] - (row == column) * less[row]
            for j in range(column):
                value -= factor[row, j] * factor[column, j]
            if row == column and not value > 0:
                return False
            pivot = np.sqrt(value) if row == column else factor[column, column]
            factor[row, column] = value / pivot
    return True


@kernel
def _exp(x: float) -> float:
    """e^x for x ≤ 0, to 13 digits. Unlike the C library's, it vectorises; below e^-50 it is 0."""
    small = x / 128
    value = 1.0
    for order in (12, 11, 10, 9, 8, 7, 6, 5, 4, 3, 2, 1):
        value = 1 + value * (small * (1 / order))
    for _ in range(7):
        value *= value
    return value if x > -50 else 0.0


@kernel
def expect(columns: Floats, model: Floats, shares: Floats, log_density: Floats) -> float:
    """The E step: fill `shares` (n_components, n) and return the total log-likelihood.

    `log_density`, unless empty, receives each point's own log-likelihood.
    """
    (d, n), k = columns.shape, len(model)
    factors, constants, no_floor = np.zeros((k, d, d)), np.empty(k), np.zeros(d)
    for c in range(k):
        if not _cholesky(model, c, no_floor, factors[c]):
            return -np.inf
        constants[c] = np.log(model[c, 0]) - d / 2 * np.log(2 * np.pi)
        for j in range(d):
            constants[c] -= np.log(factors[c, j, j])

    whitened, logs = np.empty((d, TILE)), np.empty((k, TILE))
    peak, total = np.empty(TILE), np.empty(TILE)
    log_likelihood = 0.0
    for start in range(0, n, TILE):
        count, first = min(TILE, n - start), np.uint64(start)
        peak[:], total[:] = -np.inf, 0.0
        for c in range(k):
            logs[c] = constants[c]
            for j in range(d):
                mean, shrink = model[c, 1 + j], 1 / factors[c, j, j]
                for i in range(count):
                    whitened[j, i] = (columns[j, first + np.uint64(i)] - mean) * shrink
                for earlier in range(j):
                    slope = factors[c, j, earlier] * shrink
                    for i in range(count if slope else 0):
                        whitened[j, i] -= slope * whitened[earlier, i]
                for i in range(count):
                    logs[c, i] -= 0.5 * whitened[j, i] ** 2
            for i in range(count):
                peak[i] = logs[c, i] if logs[c, i] > peak[i] else peak[i]
        for c in range(k):
            for i in range(count):
                logs[c, i] = _exp(logs[c, i] - peak[i])
                total[i] += logs[c, i]
        for i in range(count if len(log_density) else 0):
            log_density[start + i] = peak[i] + np.log(total[i])
        # Each total lies between 1 and k, so one logarithm can serve a product of many.
        for group in range(0, count, 32):
            product = 1.0
            for i in range(group, min(group + 32, count)):
                product *= total[i]
            log_likelihood += np.log(product)
        for i in range(count):
            log_likelihood += peak[i]
            total[i] = 1 / total[i]
        for c in range(k):
            for i in range(count):
                shares[c, first + np.uint64(i)] = logs[c, i] * total[i]
    return log_likelihood


@kernel
def maximise(columns: Floats, shares: Floats, kind: int, floor: Floats) -> Floats:
    """The M step: the likeliest model of this kind with no variance under `floor`."""
    (d, n), k = columns.shape, len(shares)
    model = np.zeros((k, 1 + d + d * d))
    centred, weighted = np.empty((d, TILE)), np.empty(TILE)
    for c in range(k):
        mass = LEAST_WEIGHT
        for i in range(n):
            mass += shares[c, i]
        model[c, 0] = mass / n
        for j in range(d):
            moment = 0.0
            for i in range(n):
                moment += shares[c, i] * columns[j, i]
            model[c, 1 + j] = moment / mass
        for start in range(0, n, TILE):
            count, first = min(TILE, n - start), np.uint64(start)
            for j in range(d):
                mean = model[c, 1 + j]
                for i in range(count):
                    centred[j, i] = columns[j, first + np.uint64(i)] - mean
                    weighted[i] = centred[j, i] * shares[c, first + np.uint64(i)]
                for other in range(0 if kind <= TIED else j, j + 1):
                    moment = 0.0
                    for i in range(count):
                        moment += weighted[i] * centred[other, i]
                    model[c, 1 + d + j * d + other] += moment / mass
                    model[c, 1 + d + other * d + j] = model[c, 1 + d + j * d + other]
    _pool(model, kind, d, n)
    _constrain(model, kind, floor)
    return model


@kernel
def _pool(model: Floats, kind: int, d: int, n: int) -> None:
    """Share the average covariance: wholly if tied, and in part with very small components.

    Left alone, a component on a handful of points shrinks onto them and its likelihood grows
    without bound, so that BIC would prefer it to any honest fit.
    """
    enough = 2 * d + 2 if kind == FULL else 4
    for cell in range(1 + d, model.shape[1]):
        pooled = 0.0
        for c in range(len(model)):
            pooled += model[c, 0] * model[c, cell]
        for c in range(len(model)):
            shortfall = max(0.0, 1 - model[c, 0] * n / enough)
            model[c, cell] = pooled if kind == TIED else model[c, cell] + shortfall**2 / 2 * pooled


@kernel
def _constrain(model: Floats, kind: int, floor: Floats) -> None:
    k, d = len(model), len(floor)
    factor = np.empty((d, d))
    for c in range(k):
        if kind == SPHERICAL:
            variance = least = 0.0
            for j in range(d):
                variance += model[c, 1 + d + j * d + j] / d
                least = max(least, floor[j])
            for j in range(d):
                model[c, 1 + d + j * d + j] = max(variance, least)
        elif kind == DIAG:
            for j in range(d):
                model[c, 1 + d + j * d + j] = max(model[c, 1 + d + j * d + j], floor[j])
        elif not _cholesky(model, c, floor, factor):
            _widen(model, c, floor)


@kernel
def _widen(model: Floats, c: int, floor: Floats) -> None:
    """Raise a covariance to `floor` along just the axes on which it is narrower."""
    d = len(floor)
    scaled = np.empty((d, d))
    for a in range(d):
        for b in range(d):
            scaled[a, b] = model[c, 1 + d + a * d + b] / np.sqrt(floor[a]) / np.sqrt(floor[b])
    variances, axes = np.linalg.eigh(scaled)
    for axis in range(d):
        for a in range(d if variances[axis] < 1 else 0):
            lift = (1 - variances[axis]) * axes[a, axis] * np.sqrt(floor[a])
            for b in range(d):
                model[c, 1 + d + a * d + b] += lift * axes[b, axis] * np.sqrt(floor[b])


@kernel
def converge(
    columns: Floats, model: Floats, kind: int, floor: Floats, max_iter: int, tolerance: float
) -> tuple[Floats, float, int, bool]:
    """Run EM until two rounds in a row gain under `tolerance`, or for about `max_iter` steps.

    A round takes two steps and then leaps along their direction (SQUAREM, by Varadhan and
    Roland). A leap that would lower the likelihood is dropped. Returns the model, its
    log-likelihood, the steps taken and whether it converged.
    """
    shares, no_densities = np.empty((len(model), columns.shape[1])), np.empty(0)
    score = expect(columns, model, shares, no_densities)
    longest, n_iter, quiet_rounds = 4.0, 0, 0
    while n_iter < max_iter and quiet_rounds < 2:
        once = maximise(columns, shares, kind, floor)
        score_once = expect(columns, once, shares, no_densities)
        twice = maximise(columns, shares, kind, floor)
        n_iter += 2
        leap, length = _leap(model, once, twice, longest)
        reached = -np.inf
        if length > 1 and expect(columns, leap, shares, no_densities) > -np.inf:
            model = maximise(columns, shares, kind, floor)
            reached = expect(columns, model, shares, no_densities)
            n_iter += 1
        if not reached >= score_once:
            model, longest = twice, max(4.0, length / 4)
            reached = expect(columns, model, shares, no_densities)
        elif length == longest:
            longest *= 4
        quiet_rounds = quiet_rounds + 1 if reached - score < tolerance else 0
        score = reached
    return model, score, n_iter, quiet_rounds == 2


@kernel
def _leap(model: Floats, once: Floats, twice: Floats, longest: float) -> tuple[Floats, float]:
    speed = bend = 0.0
    for c in range(len(model)):
        for cell in range(model.shape[1]):
            speed += (once[c, cell] - model[c, cell]) ** 2
            bend += (twice[c, cell] - 2 * once[c, cell] + model[c, cell]) ** 2
    length = min(np.sqrt(speed / bend), longest) if bend > 0 else 1.0
    leap = np.empty(model.shape)
    for c in range(len(model)):
        for cell in range(model.shape[1]):
            step = once[c, cell] - model[c, cell]
            turn = twice[c, cell] - once[c, cell] - step
            leap[c, cell] = model[c, cell] + 2 * length * step + length**2 * turn
        leap[c, 0] = max(leap[c, 0], twice[c, 0] / 4)
    return leap, length
