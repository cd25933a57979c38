import numpy as np
from scipy.cluster.hierarchy import cophenet, linkage
from scipy.spatial.distance import pdist

from clustering.run import Run
from clustering_ui.features.hierarchical import merges
from clustering_ui.methods.fits import fitted_of
from tests.figure_checks import own


def test_the_cophenetic_correlation_of_a_wide_table_is_that_of_its_sampled_tree():
    data = own(np.random.default_rng(0).normal(size=(1300, 784)))
    run = Run.of("hierarchical", {"linkage": "average", "distance": "euclidean", "n_clusters": 1})
    distances = pdist(data.values[fitted_of(data, run).sample])
    expected = cophenet(linkage(distances, "average"), distances)[0]
    assert f"is {expected:.2f} on a tree of 1,237 sampled rows" in merges.cophenetic_sentence(
        data, run
    )
