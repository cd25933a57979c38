"""Every method on every toy shape, each with the settings that the shape opens on."""

import numpy as np

from clustering import InputError
from clustering.methods.registry import METHODS
from clustering.sampling import sample_by_cluster
from clustering_ui.features.compare.gallery_figure import Thumbnail, gallery_plot
from clustering_ui.features.compare.parameters import TOY_SHAPES
from clustering_ui.figures.figure import Figure
from clustering_ui.methods.fits import agreement_with_truth, model_of
from clustering_ui.runtime.cache import cached
from clustering_ui.settings.settings import Settings
from clustering_ui.settings.shared import METHOD_NAMES

THUMBNAIL_POINTS = 300
RECOVERED_ARI = 0.9
# Row by row, so the quick methods come first.
CELLS = [(method, shape) for method in METHODS for shape in TOY_SHAPES]


@cached
def thumbnail(method: str, shape: str, with_truth: bool) -> Thumbnail:
    """The very run that a fresh link to this method and shape opens."""
    fresh = Settings({"data": shape})
    data, name = fresh.data, f"{METHOD_NAMES[method]} on {TOY_SHAPES[shape]}"
    try:
        result = model_of(data, fresh.run(method))
    except InputError as error:
        return Thumbnail(np.empty((0, 2)), np.empty(0, np.int64), f"{name}<br>{error}")
    rows = sample_by_cluster(result.labels, THUMBNAIL_POINTS, np.random.default_rng(0))
    ari = agreement_with_truth(data, result.labels) if with_truth else None
    found = int(np.count_nonzero(result.sizes))
    # The ARI hardly notices when a small class is lost, so the count must be right too.
    all_found = data.classes is not None and found == len(data.classes[1])
    return Thumbnail(
        data.view.xy[rows],
        result.labels[rows],
        "<br>".join([name, result.outcome, *result.notes]),
        found,
        ari,
        all_found and round(ari or 0, 2) >= RECOVERED_ARI,
    )


def gallery_view(finished: dict[tuple[str, str], Thumbnail]) -> Figure:
    methods, shapes = list(METHOD_NAMES), list(TOY_SHAPES)
    cells = {(methods.index(m), shapes.index(s)): cell for (m, s), cell in finished.items()}
    picture = gallery_plot(cells, list(METHOD_NAMES.values()), list(TOY_SHAPES.values()))
    caption = "Each cell gives the number of clusters found"
    if any(cell.ari is not None for cell in finished.values()):
        caption += " and the ARI against the true classes"
        caption += f"; ✓ marks the right k with {RECOVERED_ARI} or more"
    note = (
        "Methods that need k are given the true one (3 for noise), and DBSCAN an eps that suits "
        f"the shape. About {THUMBNAIL_POINTS} points of each are drawn."
    )
    return picture.but(caption=f"{caption}. Click one to open it.", notes=(note,))
