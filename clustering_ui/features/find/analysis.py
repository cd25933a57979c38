"""One search of the data, and everything that the Find the clusters page shows of it."""

from dataclasses import dataclass, replace

import numpy as np

from clustering.arrays import Integers
from clustering.data.projection import Projection
from clustering.evaluation.finding import wording
from clustering.evaluation.finding.found import Found
from clustering.evaluation.finding.grouping import Border, Grade
from clustering.evaluation.finding.ordinary import Ordinary, ordinary_way
from clustering.methods.automatic import check_count
from clustering.prepared_data import Data
from clustering.run import Run
from clustering.sampling import sample_rows
from clustering_ui.features.find import evidence_figures
from clustering_ui.features.find.parameters import MOST_BORDERS
from clustering_ui.features.find.viewpoint import best_view, seen_from
from clustering_ui.figures.figure import Figure, KeyEntry
from clustering_ui.figures.scatter import Cloud
from clustering_ui.methods.fits import agreement_with_truth, fitted_of
from clustering_ui.runtime.cache import cached
from clustering_ui.text import count

FIRST_LOOK_ROWS = 1000
# A table with more cells than this gets a first look, from a few rows.
FIRST_LOOK_CELLS = 100_000
SMALL_SCATTER_POINTS = 1200


@dataclass(frozen=True)
class Answer:
    """`asked` is the count that someone chose, or 0. The other figures follow it."""

    asked: int
    n_clusters: int
    grade: Grade
    headline: str
    remarks: str
    picture: Figure
    borders: tuple[str, ...] = ()


@dataclass(frozen=True)
class Alternative:
    """`asked` is 0 for the count that the search itself finds."""

    asked: int
    n_clusters: int
    picture: Figure


@cached
def found_in(data: Data, seed: int, asked: int) -> Found:
    if asked:
        return found_in(data, seed, 0).with_count(check_count("The count", asked, data.n_rows))
    found: Found = fitted_of(data, Run.of("auto", {"n_groups": 0, "fit_seed": seed})).result.found
    return found


@cached
def _numbered(data: Data, seed: int, asked: int) -> tuple[Integers, Integers]:
    """Each row's cluster as every page numbers it, and the number for each of the search's own."""
    found = found_in(data, seed, asked)
    if asked:
        own = found.predict(data.values)
    else:
        own = fitted_of(data, Run.of("auto", {"n_groups": 0, "fit_seed": seed})).result.labels
    numbers = data.reference.numbers_for(own, found.n_clusters)
    return numbers[own], numbers


@cached
def _view(data: Data, seed: int) -> Projection:
    """It follows the free answer, so that the points stay put while the count changes."""
    return best_view(data, found_in(data, seed, 0))


def needs_first_look(data: Data) -> bool:
    return data.n_rows > 2 * FIRST_LOOK_ROWS and data.values.size > FIRST_LOOK_CELLS


@cached
def first_look(data: Data, seed: int) -> Answer:
    rows = sample_rows(data.n_rows, FIRST_LOOK_ROWS, seed)
    few = data.only(rows)
    found = Found.of(few.values, seed)
    own = found.predict(few.values)
    reference = replace(data.reference, cells=data.reference.cells[rows])
    labels = reference.numbers_for(own, found.n_clusters)[own]
    picture = Cloud.of(seen_from(few, best_view(few, found)), labels).colored(labels)
    remark = f"A first answer from {len(rows):,} of the {data.n_rows:,} rows. It may change."
    return Answer(0, found.n_clusters, found.grade, wording.headline(found), remark, picture)


@cached
def answer_of(data: Data, seed: int, asked: int, with_truth: bool) -> Answer:
    found, (labels, numbers) = found_in(data, seed, asked), _numbered(data, seed, asked)
    cloud = Cloud.of(seen_from(data, _view(data, seed)), labels)
    picture = cloud.colored(labels).but(caption=_sizes(data, found, labels, with_truth))
    outliers = cloud.rows[found.outlying(data.values[cloud.rows])]
    if len(outliers):
        key = [*picture.key, KeyEntry("◯", "", "outlier")]
        picture = picture.adding(cloud.rings(outliers, "Outlier")).but(key=key)
    # Only the rows that are drawn were checked.
    remarks = wording.remarks(found, len(outliers) if len(cloud.rows) == data.n_rows else 0)
    if len(found.sampled) < 0.99 * data.n_rows:
        remarks.append(f"Found in {len(found.sampled):,} rows; the others join the nearest.")
    pairs = (sorted(numbers[[each.first, each.second]] + 1) for each in _borders(found))
    borders = tuple(f"Between {first} and {second}" for first, second in pairs)
    headline = wording.headline(found)
    return Answer(
        asked, found.n_clusters, found.grade, headline, " ".join(remarks), picture, borders
    )


def _sizes(data: Data, found: Found, labels: Integers, with_truth: bool) -> str:
    sizes = np.bincount(labels)
    rows = count(int(sizes.max()), "row")
    rows = rows if sizes.min() == sizes.max() else f"{sizes.min():,} to {rows}"
    said = f"{count(len(sizes), 'segment' if found.grade == 'none' else 'cluster')} of {rows}."
    if with_truth and (ari := agreement_with_truth(data, labels)) is not None:
        said += f" Agreement with the known classes (ARI): {ari:z.2f}."
    return said


def _borders(found: Found) -> list[Border]:
    """The least clear first."""
    borders = sorted(found.grouping.borders, key=lambda border: (-border.floor, border.sureness))
    return borders[:MOST_BORDERS]


@cached
def valley_view(data: Data, seed: int, asked: int, place: int) -> Figure:
    found = found_in(data, seed, asked)
    borders = _borders(found)
    border = borders[min(place, len(borders)) - 1]
    return evidence_figures.valley_plot(found, border, _numbered(data, seed, asked)[1])


@cached
def stability_view(data: Data, seed: int, asked: int) -> Figure:
    numbers = _numbered(data, seed, asked)[1]
    return evidence_figures.stability_plot(found_in(data, seed, asked), numbers)


@cached
def columns_view(data: Data, seed: int, asked: int) -> Figure:
    return evidence_figures.columns_plot(found_in(data, seed, asked), data.prepared.features)


@cached
def alternatives(data: Data, seed: int, asked: int) -> tuple[Alternative, ...]:
    shown, free, others = found_in(data, seed, asked), found_in(data, seed, 0), []
    for k in shown.other_counts:
        own = 0 if k == free.n_clusters else k
        found, labels = found_in(data, seed, own), _numbered(data, seed, own)[0]
        cloud = Cloud.of(seen_from(data, _view(data, seed)), labels, most=SMALL_SCATTER_POINTS)
        title = f"{'Coarser' if k < shown.n_clusters else 'Finer'}: {k}"
        picture = cloud.colored(labels).but(title=title, caption=_standing(found), notes=())
        others.append(Alternative(own, k, picture))
    return tuple(others)


def _standing(found: Found) -> str:
    if found.grade == "none":
        return "Another way to cut one cloud."
    if found.n_clusters == found.free.n_groups:
        return "What the data themselves show."
    if found.n_clusters < found.free.n_groups:
        return "It joins groups that have a valley between them."
    return "It splits a group where no valley is sure."


@dataclass(frozen=True)
class Way:
    """The ordinary method, if any, for the count that was `asked`."""

    asked: int
    ordinary: Ordinary | None


@cached
def way_to(data: Data, seed: int, asked: int) -> Way:
    return Way(asked, ordinary_way(data, found_in(data, seed, asked)))
