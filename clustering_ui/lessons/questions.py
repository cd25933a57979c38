"""Named questions. Each computes, from a state, something that a page shows of that state."""

from collections.abc import Callable
from dataclasses import fields, replace
from functools import partial

import numpy as np
from sklearn.metrics import adjusted_rand_score

import clustering
from clustering.arrays import NOISE, Integers
from clustering.evaluation.gap import Gap
from clustering.evaluation.information import best_count
from clustering.evaluation.matching import match_numbers, renumber
from clustering.evaluation.outliers import Flags
from clustering.evaluation.scores import SCORES
from clustering.images.quantizing import repaint
from clustering.methods.dbscan import DBSCAN
from clustering.methods.hierarchy import Hierarchy
from clustering.methods.kmeans import KMeans
from clustering.methods.mixture import Components, Mixture
from clustering_ui.features.choose_k import analysis as choose_k
from clustering_ui.features.compare import runs as compare
from clustering_ui.features.density import column, kde, mixture, outliers
from clustering_ui.features.digits import analysis as digits
from clustering_ui.features.heatmap import analysis as heatmap
from clustering_ui.features.image import analysis as image
from clustering_ui.features.image.pictures import photo
from clustering_ui.features.kmeans import steps as lloyd
from clustering_ui.features.mixture import em
from clustering_ui.methods.fits import model_of, result_of
from clustering_ui.methods.views import CURVE_COMPONENTS
from clustering_ui.parameters.image import SAMPLED
from clustering_ui.session.state import State

Answer = int | float | str


def _labels(tab: State) -> Integers:
    return result_of(tab.data, tab.run(tab["method"])).labels


def _score(key: str, tab: State) -> float:
    entrant = compare.Entrant("A", tab.run(tab["method"]))
    value = compare.scorecard(tab.data, entrant, True).scores[key].value
    assert value is not None
    return value


def _setup(tab: State) -> lloyd.Setup:
    return lloyd.Setup(*(tab[field.name] for field in fields(lloyd.Setup)))


def plain_run(tab: State) -> KMeans:
    """The unrefined run that the k-means page plays."""
    return lloyd.history_of(tab.data, _setup(tab))[0].fit


def best_fit(tab: State) -> KMeans:
    fit: KMeans = model_of(tab.data, _setup(tab).best_run).result
    return fit


def _restarts(tab: State, n_runs: int) -> list[KMeans]:
    setup = replace(_setup(tab), centers=())
    return [lloyd.single_run(tab.data, setup, seed) for seed in range(n_runs)]


def _lucky_starts(n_runs: int, tab: State) -> int:
    good = best_fit(tab).inertia * (1 + lloyd.STUCK)
    return sum(bool(fit.inertia <= good) for fit in _restarts(tab, n_runs))


def _partitions(tab: State) -> int:
    runs = _restarts(tab, 9)
    return len({np.unique(r.labels, return_index=True)[1][r.labels].tobytes() for r in runs})


def _agreement(tab: State, matched: bool) -> float:
    """The percentage of rows on which a fit to the first rows agrees with the fit to all."""
    part = clustering.kmeans(tab.data.values[: tab["fit_rows"]], tab["k"], seed=tab["fit_seed"])
    predicted, whole = part.predict(tab.data.values), best_fit(tab).labels
    if matched:
        predicted = renumber(predicted, match_numbers(predicted, whole))
    return 100 * float(np.mean(predicted == whole))


def _misplaced(tab: State) -> int:
    assert tab.data.classes is not None
    found, truth = _labels(tab), tab.data.classes[0]
    return int(np.sum(renumber(found, match_numbers(found, truth)) != truth))


def _dbscan(tab: State) -> DBSCAN:
    fit: DBSCAN = model_of(tab.data, tab.run("dbscan")).result
    return fit


def _border(tab: State) -> int:
    return int(np.sum(~_dbscan(tab).core & (_dbscan(tab).labels != NOISE)))


def _kind_of_point(tab: State) -> str:
    fit, row = _dbscan(tab), tab["point"] - 1
    return "core" if fit.core[row] else "noise" if fit.labels[row] == NOISE else "border"


def _tree(tab: State) -> Hierarchy:
    tree: Hierarchy = model_of(tab.data, tab.run("hierarchical")).result
    return tree


def _smallest_branch(tab: State) -> list[str]:
    scaling = tab["heat_scaling"] or heatmap.suggested_scaling(tab.data)
    cells = heatmap.cells_of(tab.data, scaling, tab["transpose"])
    tree = heatmap.tree_of(cells, True, tab["linkage"], tab["distance"])
    assert isinstance(tree, Hierarchy)
    found = tree.cut(tab["n_clusters"])
    return [cells.rows.names[row] for row in np.flatnonzero(found == np.bincount(found).argmin())]


def _plan(tab: State) -> choose_k.Plan:
    return choose_k.Plan.of(tab["sweep"], tab["k_max"], tab["linkage"])


def _pick(key: str, tab: State) -> int:
    stage = choose_k.CURVES[key].stage
    return int(choose_k.measured(tab.data, _plan(tab), stage).curves[key].pick or 0)


def _gap(tab: State) -> Gap:
    gap = choose_k.measured(tab.data, _plan(tab), "gap").gap
    assert gap is not None
    return gap


def _digit_clusters(tab: State) -> digits.Clusters:
    start = "best" if tab["digit_fit"] == "best" else tab["digit_start"]
    return digits.clusters_of(tab.data, digits.Fit(tab["digit_k"], start, tab["fit_seed"]))


def _digit_inertia(tab: State) -> float:
    fit = digits.Fit(tab["digit_k"], tab["digit_start"], tab["fit_seed"])
    return digits.steps_of(tab.data, fit)[int(tab["step"])].inertia


def _digit_ari(tab: State) -> float:
    return float(adjusted_rand_score(digits.true_digits(tab.data), _digit_clusters(tab).labels))


def _hardest_digit(tab: State) -> int:
    confusion = _digit_clusters(tab).naming.confusion
    return int(np.argmin(confusion.diagonal()))


def _misnamed_of_ten(tab: State) -> int:
    rows = slice(tab["digit_row"] - 1, tab["digit_row"] + 9)
    return int(np.sum((_digit_clusters(tab).naming.guesses != digits.true_digits(tab.data))[rows]))


def _palette_error(tab: State) -> float:
    picture, size = photo(tab["picture"]), tab["m_pixels"] if tab["palette"] == SAMPLED else None
    how = image.Reduction(tab["palette"], tab["n_colors"], tab["fit_seed"], size)
    return repaint(picture.full, image.palette_of(picture, how)).mse


def best_mixture(tab: State) -> Mixture:
    fit: Mixture = model_of(tab.data, tab.run("mixture")).result
    return fit


def _em_score(tab: State) -> float:
    return em.history_of(tab.data, tab.run("mixture")).scores[-1]


def _column(tab: State) -> column.Column:
    return column.column_of(tab.data, column.place_in(tab.data, tab["density_column"]))


def _fit(tab: State) -> mixture.Fit:
    return mixture.Fit(tab["n_components"], tab["fit_seed"])


def _mixture(tab: State) -> Mixture:
    return mixture.mixture_of(_column(tab), _fit(tab))


def _narrowest(tab: State) -> int:
    return int(_mixture(tab).covariances.argmin())


def _lowest_bic(tab: State) -> int:
    most = mixture.Fit(max(CURVE_COMPONENTS, tab["n_components"]), tab["fit_seed"])
    return best_count(mixture.criteria(_column(tab), most).bic) or 0


def _peak(model: Components) -> float:
    return float(np.exp(model.evaluate(model.means)[1].max()))


def _standard_peak(n_features: int, _: State) -> float:
    return _peak(Components(np.ones(1), np.zeros((1, n_features)), np.eye(n_features)[None]))


def _bandwidth(tab: State) -> float:
    return float(tab["bandwidth"] or kde.suggested_bandwidth(_column(tab)))


def _kde_peaks(tab: State) -> int:
    """The local maxima that can be seen: those that stand out by 1% of the curve's height."""
    # Imported here, since it is slow to load and every page imports this module.
    from scipy.signal import find_peaks

    values = _column(tab).values
    grid = np.linspace(values.min(), values.max(), 800)
    curve = clustering.kernel_density(values, _bandwidth(tab)).density(grid)
    return len(find_peaks(curve, prominence=0.01 * curve.max())[0])


def _kde_spread(tab: State) -> float:
    draws = kde.draws_of(_column(tab), _bandwidth(tab), tab["n_draws"], tab["draw_seed"])
    return float(draws.std())


def flags(tab: State) -> Flags:
    spread = tab["plant_spread"] or outliers.suggested_spread(_column(tab))
    planting = outliers.Planting(tab["planted"], spread, tab["plant_seed"])
    below = tab["flag_below"] if tab["flag_by"] == "absolute" else None
    return outliers.outlier_view(
        _column(tab), planting, _fit(tab), tab["flag_percent"], below
    ).flags


QUESTIONS: dict[str, Callable[[State], Answer]] = {
    # Any method, chosen by `method`.
    **{key: partial(_score, key) for key in SCORES},
    "clusters": lambda tab: len(set(_labels(tab).tolist()) - {NOISE}),
    "noise_points": lambda tab: int(np.sum(_labels(tab) == NOISE)),
    "misplaced_points": _misplaced,
    # k-means.
    "run_inertia": lambda tab: plain_run(tab).inertia,
    "run_updates": lambda tab: int(plain_run(tab).n_iter),
    "best_inertia": lambda tab: best_fit(tab).inertia,
    "center_length": lambda tab: float(np.linalg.norm(best_fit(tab).centers, axis=1).mean()),
    "least_w_of_nine": lambda tab: min(fit.inertia for fit in _restarts(tab, 9)),
    "partitions_of_nine": _partitions,
    "lucky_of_nine": partial(_lucky_starts, 9),
    "lucky_of_hundred": partial(_lucky_starts, 100),
    "matched_agreement": lambda tab: _agreement(tab, matched=True),
    "raw_agreement": lambda tab: _agreement(tab, matched=False),
    # DBSCAN.
    "core_points": lambda tab: int(_dbscan(tab).core.sum()),
    "border_points": _border,
    "kind_of_point": _kind_of_point,
    # Hierarchies.
    "first_height": lambda tab: float(_tree(tab).heights[0]),
    "last_height": lambda tab: float(_tree(tab).heights[-1]),
    "clusters_at_height": lambda tab: int(_tree(tab).count_at(tab["height"])),
    "first_merge_of_three": lambda tab: int(np.argmax(_tree(tab).merges[:, 3] >= 3)) + 1,
    "smallest_branch_size": lambda tab: len(_smallest_branch(tab)),
    "smallest_branch": lambda tab: ", ".join(_smallest_branch(tab)),
    # Choosing k.
    **{f"{key}_pick": partial(_pick, key) for key in choose_k.CURVES},
    "highest_gap": lambda tab: int(_gap(tab).gap.argmax()) + 1,
    "tibshirani_pick": lambda tab: int(_gap(tab).rule_picks["Tibshirani"]),
    "verdict": lambda tab: int(choose_k.judgement(tab.data, _plan(tab)).verdict.best_k),
    # Digits.
    "digit_inertia": _digit_inertia,
    "digit_purity": lambda tab: 100 * float(_digit_clusters(tab).naming.purity),
    "digit_ari": _digit_ari,
    "misnamed_of_ten": _misnamed_of_ten,
    "hardest_digit": _hardest_digit,
    # Pictures.
    "distinct_colors": lambda tab: len(photo(tab["picture"]).full.colors),
    "palette_error": _palette_error,
    # Mixtures and densities.
    "em_log_likelihood": _em_score,
    "best_log_likelihood": lambda tab: best_mixture(tab).log_likelihood,
    "em_shortfall": lambda tab: best_mixture(tab).log_likelihood - _em_score(tab),
    "mixture_bic": lambda tab: best_mixture(tab).bic,
    "bic": lambda tab: _mixture(tab).bic,
    "lowest_bic": _lowest_bic,
    "narrowest_mean": lambda tab: float(_mixture(tab).means[_narrowest(tab), 0]),
    "narrowest_weight": lambda tab: float(_mixture(tab).weights[_narrowest(tab)]),
    "narrowest_variance": lambda tab: float(_mixture(tab).covariances.min()),
    "peak_density": lambda tab: _peak(_mixture(tab)),
    **{f"standard_peak_{d}d": partial(_standard_peak, d) for d in (1, 2, 3)},
    "column_spread": lambda tab: _column(tab).spread,
    "kde_peaks": _kde_peaks,
    "kde_draws_spread": _kde_spread,
    "outliers_found": lambda tab: len(flags(tab).found),
    "outliers_missed": lambda tab: len(flags(tab).missed),
    "false_alarms": lambda tab: len(flags(tab).false_alarms),
}
