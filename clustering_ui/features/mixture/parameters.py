"""Settings of the page on mixtures."""

from clustering_ui.settings.parameter import Number, Span, Switch
from clustering_ui.settings.table import declare

declare(
    {
        "contours": Switch(
            "Density contours", "Lines of equal model density.", True, per_data=False
        ),
        "new_points": Number(
            "new_points",
            "How many new points to draw from the fitted mixture.",
            300,
            low=10,
            high=3000,
            span=Span(10, 3000, 10),
        ),
    }
)
