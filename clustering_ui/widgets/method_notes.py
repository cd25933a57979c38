"""Each method's formula, strengths and weaknesses, with links to data that show them."""

import streamlit as st

# For each page: its formula, how to read it, then strengths and weaknesses as (claim, query).
NOTES = {
    "kmeans": (
        r"J = \sum_{i=1}^{n} \min_{c} \lVert x_i - \mu_c \rVert^2",
        "Assigning and updating each lower J, so the loop must stop, though not always at the "
        "lowest J. It costs about n × k × features for each iteration. The mean minimises "
        "*squared* distance; Manhattan distance calls for the median, and cosine for the "
        "normalised mean of unit vectors.",
        [
            ("It finds round, separate clusters in a few steps", "data=blobs&init=k-means%2B%2B"),
            ("It is fast on large data", "data=blobs&n=100000"),
        ],
        [
            ("A bad start can trap it", "data=unequal-size"),
            ("Even its best fit cuts across stretched clusters", "data=anisotropic"),
            ("Its borders are straight, so it cannot follow a curve", "data=moons"),
            ("It finds k clusters even in noise", "data=uniform"),
        ],
    ),
    "dbscan": (
        r"x \text{ is core} \iff \lvert \{\, y : \lVert x - y \rVert \le \varepsilon \,\} \rvert"
        r" \ge \text{min\_samples}",
        "Core points within eps of each other share a cluster. A border point is near a core "
        "point and joins the first cluster to reach it. It is fast with an index and small "
        "neighbourhoods, and quadratic at worst. HDBSCAN tries every eps and keeps the clusters "
        "that last longest.",
        [
            ("It follows any shape", "data=spirals"),
            ("It needs no k, and finds clusters of very different sizes", "data=unequal-size"),
            ("It sets stray points aside as noise", "data=anisotropic"),
        ],
        [
            ("One eps cannot suit several densities", "data=unequal-variance"),
            ("Clusters that touch run together", "data=iris"),
            ("In many dimensions all distances look alike", "data=digits"),
        ],
    ),
    "hierarchical": (
        r"d_{\text{single}} = \min d(a, b) \qquad d_{\text{complete}} = \max d(a, b) \qquad"
        r" d_{\text{Ward}} = \sqrt{\tfrac{2 n_A n_B}{n_A + n_B}} \, \lVert \mu_A - \mu_B \rVert",
        "Here a and b range over clusters A and B. Average linkage takes the mean of d(a, b), "
        "and centroid linkage the distance between the means, which can make a merge lower than "
        "the one before. Ward and centroid linkage need Euclidean distance.",
        [
            ("One tree shows the clusters at every scale", "data=four-blobs"),
            ("Single linkage follows any shape", "data=circles&linkage=single"),
            ("On small sets every merge can be read", "data=votes"),
        ],
        [
            ("Single linkage chains through stray points", "data=unequal-variance&linkage=single"),
            ("A merge is never undone, so an early mistake stays", "data=anisotropic"),
            ("Time grows with n², so large sets are sampled", "data=blobs&n=50000"),
        ],
    ),
    "mixture": (
        r"p(x) = \sum_{c} \pi_c \, \frac{\exp\!\big(-\tfrac12 (x - \mu_c)^\top \Sigma_c^{-1}"
        r" (x - \mu_c)\big)}{(2\pi)^{d/2} \, \lvert \Sigma_c \rvert^{1/2}}",
        "Which component made each point is hidden. The E step guesses it from the model, and "
        "the M step refits the model to those guesses. Ellipses are drawn at two standard "
        "deviations. BIC is −2 log L plus log n for each parameter; lower is better.",
        [
            ("It fits stretched clusters", "data=anisotropic"),
            ("It allows unequal spreads, and says how sure it is", "data=unequal-variance"),
            ("BIC can choose the number of components", "data=faithful"),
        ],
        [
            ("Components are ellipses, so curves take many", "data=moons"),
            ("Where components overlap, EM crawls", "data=mixture-1d&n_components=3"),
            ("Full covariances need many rows for each feature", "data=votes&covariance=full"),
        ],
    ),
}


def method_notes(page: str) -> None:
    formula, reading, strengths, weaknesses = NOTES[page]
    with st.expander("The formula, strengths and weaknesses"):
        st.latex(formula)
        st.markdown(reading)
        lists = {"Strengths": strengths, "Weaknesses": weaknesses}
        for column, (title, claims) in zip(st.columns(2), lists.items(), strict=True):
            items = "\n".join(f"- [{claim}]({page}?{query})" for claim, query in claims)
            column.markdown(f"**{title}**\n{items}")
