"""The method's formula, strengths and weaknesses."""

from clustering_ui.widgets.method_notes import Notes

NOTES = Notes(
    formula=r"p(x) = \sum_{c} \pi_c \, \frac{\exp\!\big(-\tfrac12 (x - \mu_c)^\top \Sigma_c^{-1}"
    r" (x - \mu_c)\big)}{(2\pi)^{d/2} \, \lvert \Sigma_c \rvert^{1/2}}",
    reading="Which component made each point is hidden. The E step guesses it from the model, and "
    "the M step refits the model to those guesses. Ellipses are drawn at two standard "
    "deviations. BIC is −2 log L plus log n for each parameter; lower is better.",
    strengths=[
        ("It fits stretched clusters", "data=anisotropic"),
        ("It allows unequal spreads, and says how sure it is", "data=unequal-variance"),
        ("BIC can choose the number of components", "data=faithful"),
    ],
    weaknesses=[
        ("Components are ellipses, so curves take many", "data=moons"),
        ("Where components overlap, EM crawls", "data=mixture-1d&n_components=3"),
        ("Full covariances need many rows for each feature", "data=votes&covariance=full"),
    ],
)
