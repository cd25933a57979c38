"""The baseline: one Playground column as anyone would write it with Streamlit and scikit-learn.

It is given every ordinary advantage: one column rather than four, cached data, cached trees and
curves, WebGL scatters, and one silhouette computation per move.
"""

import numpy as np
import plotly.express as px
import plotly.graph_objects as go
import streamlit as st
from scipy.cluster.hierarchy import dendrogram, fcluster, linkage
from sklearn.cluster import DBSCAN, KMeans
from sklearn.datasets import make_blobs
from sklearn.metrics import adjusted_rand_score, silhouette_samples
from sklearn.mixture import GaussianMixture
from sklearn.neighbors import NearestNeighbors


@st.cache_data
def load(n, seed):
    points, classes = make_blobs(n, random_state=seed)
    return points @ [[0.60834549, -0.63667341], [-0.40887718, 0.85253229]], classes


@st.cache_data
def fit_kmeans(X, k):
    return KMeans(k, random_state=0).fit_predict(X)


@st.cache_data
def fit_dbscan(X, eps, min_samples):
    return DBSCAN(eps, min_samples=min_samples).fit_predict(X)


@st.cache_data
def k_distances(X, k):
    return np.sort(NearestNeighbors(n_neighbors=k).fit(X).kneighbors(X)[0][:, -1])


@st.cache_data
def fit_tree(X):
    return linkage(X, "ward")


@st.cache_data
def fit_mixture(X, k):
    model = GaussianMixture(k, random_state=0).fit(X)
    return model.predict(X), model.bic(X), model.aic(X)


@st.cache_data
def silhouettes(X, labels):
    kept = labels >= 0
    if len(set(labels[kept])) < 2:
        return np.zeros(kept.sum())
    return silhouette_samples(X[kept], labels[kept])


query = st.query_params
X, classes = load(int(query.get("n", 1500)), int(query.get("seed", 170)))
method, detail = query.get("method", "kmeans"), go.Figure()

if method == "kmeans":
    labels = fit_kmeans(X, st.slider("k", 1, 12, 3))
    values = silhouettes(X, labels)
    for cluster in np.unique(labels):
        band = np.sort(values[labels == cluster])
        rows = np.arange(len(band)) + (labels < cluster).sum()
        detail.add_scatter(x=band, y=rows, fill="tozerox", mode="lines")
elif method == "dbscan":
    step = float(query["step"])
    eps = st.slider("eps", step, 200 * step, float(query["eps"]), step, "%.3f")
    min_samples = st.slider("min_samples", 1, 50, int(query["min_samples"]))
    labels = fit_dbscan(X, eps, min_samples)
    detail.add_scatter(y=k_distances(X, min_samples), mode="lines").add_hline(eps)
elif method == "hierarchical":
    k, tree = st.slider("n_clusters", 1, 12, 3), fit_tree(X)
    labels = fcluster(tree, k, "maxclust")
    links = dendrogram(tree, 40, "lastp", no_plot=True)
    x, y = ([v for link in links[part] for v in (*link, None)] for part in ("icoord", "dcoord"))
    detail.add_scatter(x=x, y=y, mode="lines").add_hline(tree[-k, 2])
else:
    k = st.slider("n_components", 1, 10, 3)
    fits = [fit_mixture(X, count) for count in range(1, 11)]
    labels = fits[k - 1][0]
    for criterion in (1, 2):
        detail.add_scatter(x=list(range(1, 11)), y=[fit[criterion] for fit in fits])
    detail.add_vline(k)

scatter = px.scatter(x=X[:, 0], y=X[:, 1], color=labels.astype(str), render_mode="webgl")
# Lets the benchmark tell a redrawn chart from the one before.
st.session_state["runs"] = st.session_state.get("runs", 0) + 1
for figure, height in ((scatter, 270), (detail, 160)):
    margin = {"l": 40, "r": 6, "t": 6, "b": 30}
    figure.update_layout(height=height, margin=margin, meta=st.session_state["runs"])
    st.plotly_chart(figure.update_layout(showlegend=False), width=320)
score, ari = silhouettes(X, labels).mean(), adjusted_rand_score(classes, labels)
st.write(f"{labels.max() + 1} clusters, silhouette {score:.2f}, ARI {ari:.2f}")
