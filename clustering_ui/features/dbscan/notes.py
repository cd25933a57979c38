"""The method's formula, strengths and weaknesses."""

from clustering_ui.widgets.method_notes import Notes

NOTES = Notes(
    formula=r"x \text{ is core} \iff \lvert \{\, y : \lVert x - y \rVert \le \varepsilon \,\}"
    r" \rvert \ge \text{min\_samples}",
    reading="Core points within eps of each other share a cluster. A border point is near a core "
    "point and joins the first cluster to reach it. It is fast with an index and small "
    "neighbourhoods, and quadratic at worst. HDBSCAN tries every eps and keeps the clusters "
    "that last longest.",
    strengths=[
        ("It follows any shape", "data=spirals"),
        ("It needs no k, and finds clusters of very different sizes", "data=unequal-size"),
        ("It sets stray points aside as noise", "data=anisotropic"),
    ],
    weaknesses=[
        ("One eps cannot suit several densities", "data=unequal-variance"),
        ("Clusters that touch run together", "data=iris"),
        ("In many dimensions all distances look alike", "data=digits"),
    ],
)
