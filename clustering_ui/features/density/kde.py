"""One column's kernel density estimate, and draws from it or from the mixture."""

import numpy as np

import clustering
from clustering.arrays import Floats
from clustering.evaluation.density import KernelEstimate
from clustering_ui.features.density import figures
from clustering_ui.features.density.column import Column, histogram_of
from clustering_ui.features.density.mixture import MixtureRun, mixture_of
from clustering_ui.figures.figure import Figure
from clustering_ui.runtime.cache import cached
from clustering_ui.text import count, number, rounded


def suggested_bandwidth(column: Column) -> float:
    return rounded(column.silverman)


@cached
def estimate_of(column: Column, bandwidth: float) -> KernelEstimate:
    return clustering.kernel_density(column.values, bandwidth)


@cached
def kde_view(column: Column, bandwidth: float, bins: int) -> Figure:
    histogram = histogram_of(column, bins)
    peaks = np.empty(0)
    if bandwidth < 2 * np.ptp(histogram.limits) / figures.GRID_POINTS:
        # Narrow kernels would fall between the even steps, so go to where they stand.
        ordered = np.sort(column.values)[:: 1 + len(column.values) // 5000]
        offsets = np.unique(np.rint((ordered - ordered[0]) / bandwidth))[:, None] + np.arange(-5, 6)
        peaks = ordered[0] + bandwidth * np.unique(offsets)
    grid = histogram.grid(peaks)
    curve = estimate_of(column, bandwidth).density(grid)
    return figures.density_plot(histogram, column.name, grid, curve).but(
        title="Kernel density estimate",
        caption=f"{count(len(column.values), 'kernel')} of bandwidth {number(bandwidth)}. "
        f"Silverman's rule suggests {number(suggested_bandwidth(column))}.",
    )


def draws_of(column: Column, model: MixtureRun | float, n_draws: int, seed: int) -> Floats:
    """New values from a mixture, or from the kernel estimate of a bandwidth."""
    if isinstance(model, MixtureRun):
        return mixture_of(column, model).sample(n_draws, seed=seed)[0][:, 0]
    return estimate_of(column, model).sample(n_draws, seed=seed)


@cached
def draws_view(
    column: Column, model: MixtureRun | float, n_draws: int, seed: int, bins: int
) -> Figure:
    draws = draws_of(column, model, n_draws, seed)
    return figures.draws_plot(histogram_of(column, bins), column.name, draws).but(
        title=f"Drawn from the {'mixture' if isinstance(model, MixtureRun) else 'KDE'}",
        caption=f"{count(n_draws, 'draw')}: mean {number(draws.mean())}, SD {number(draws.std())}. "
        f"The data: {number(column.values.mean())} and {number(column.spread)}.",
    )
