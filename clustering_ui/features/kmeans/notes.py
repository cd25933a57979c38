"""The method's formula, strengths and weaknesses."""

from clustering_ui.widgets.method_notes import Notes

NOTES = Notes(
    formula=r"J = \sum_{i=1}^{n} \min_{c} \lVert x_i - \mu_c \rVert^2",
    reading="Assigning and updating each lower J, so the loop must stop, though not always at the "
    "lowest J. It costs about n × k × features for each iteration. The mean minimises "
    "*squared* distance; Manhattan distance calls for the median, and cosine for the "
    "normalised mean of unit vectors.",
    strengths=[
        ("It finds round, separate clusters in a few steps", "data=blobs&init=k-means%2B%2B"),
        ("It is fast on large data", "data=blobs&n=100000"),
    ],
    weaknesses=[
        ("A bad start can trap it", "data=unequal-size"),
        ("Even its best fit cuts across stretched clusters", "data=anisotropic"),
        ("Its borders are straight, so it cannot follow a curve", "data=moons"),
        ("It finds k clusters even in noise", "data=uniform"),
    ],
)
