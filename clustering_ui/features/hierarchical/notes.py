"""The method's formula, strengths and weaknesses."""

from clustering_ui.widgets.method_notes import Notes

NOTES = Notes(
    formula=r"d_{\text{single}} = \min d(a, b) \qquad d_{\text{complete}} = \max d(a, b) \qquad"
    r" d_{\text{Ward}} = \sqrt{\tfrac{2 n_A n_B}{n_A + n_B}} \, \lVert \mu_A - \mu_B \rVert",
    reading="Here a and b range over clusters A and B. Average linkage takes the mean of d(a, b), "
    "and centroid linkage the distance between the means, which can make a merge lower than "
    "the one before. Ward and centroid linkage need Euclidean distance.",
    strengths=[
        ("One tree shows the clusters at every scale", "data=four-blobs"),
        ("Single linkage follows any shape", "data=circles&linkage=single"),
        ("On small sets every merge can be read", "data=votes"),
    ],
    weaknesses=[
        ("Single linkage chains through stray points", "data=unequal-variance&linkage=single"),
        ("A merge is never undone, so an early mistake stays", "data=anisotropic"),
        ("Time grows with n², so large sets are sampled", "data=blobs&n=50000"),
    ],
)
