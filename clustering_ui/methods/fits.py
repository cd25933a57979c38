"""Models and their scores, kept in the shared cache. Every view of a run reads the same ones."""

from sklearn.metrics import adjusted_rand_score

from clustering.arrays import Integers
from clustering.evaluation.silhouette import Silhouette, affordable_silhouette
from clustering.model import Fitted, Model, number_clusters
from clustering.prepared_data import Data
from clustering.run import Run
from clustering_ui.runtime.cache import cached


def model_of(data: Data, run: Run) -> Model:
    """Only its parts are cached. A whole model would keep its data alive, and count their size."""
    return Model(data, run, fitted_of(data, run), *_numbered(data, run))


def fitted_of(data: Data, run: Run) -> Fitted:
    return _fitted(data, run.uncut())


@cached
def _fitted(data: Data, run: Run) -> Fitted:
    return Fitted.of(data.space(run.metric), run)


@cached
def _numbered(data: Data, run: Run) -> tuple[Integers, Integers]:
    return number_clusters(data, run, fitted_of(data, run))


@cached
def silhouette_of(data: Data, run: Run) -> Silhouette:
    model = model_of(data, run)
    return affordable_silhouette(model.space, model.labels)


def agreement_with_truth(data: Data, labels: Integers) -> float | None:
    """The adjusted Rand index, over the rows whose class is known."""
    if data.classes is None:
        return None
    return float(adjusted_rand_score(*data.with_known_class(labels)))


def summary(data: Data, run: Run, with_truth: bool) -> str:
    """A run's result in one line."""
    model, score = model_of(data, run), silhouette_of(data, run)
    if score.mean is None:
        parts = [model.outcome, "silhouette not defined"]
    else:
        parts = [model.outcome, f"silhouette {'≈ ' if score.sampled else ''}{score.mean:.2f}"]
    if with_truth and (ari := agreement_with_truth(data, model.labels)) is not None:
        parts.append(f"ARI {ari:z.2f}")
    return " · ".join(parts)
