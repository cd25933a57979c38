"""Parameters of the page on image colours."""

from clustering.images.quantizing import MOST_COLORS
from clustering_ui.features.image.pictures import PHOTOS
from clustering_ui.settings.parameter import Choice, Number, Span
from clustering_ui.settings.settings import UPLOAD
from clustering_ui.settings.table import declare

SAMPLED = "sampled"
PALETTE_NAMES = {
    "kmeans": "k-means",
    SAMPLED: "k-means fitted on m pixels",
    "median-cut": "Median cut",
    "random": "Random palette",
}

declare(
    {
        "picture": Choice(
            "Picture",
            "The picture whose colours are reduced.",
            "china",
            per_data=False,
            options={slug: photo.title for slug, photo in PHOTOS.items()}
            | {UPLOAD: "Your picture"},
        ),
        "n_colors": Number(
            "n_colors",
            "The number of colours in the palette: the k of k-means.",
            16,
            per_data=False,
            low=2,
            high=MOST_COLORS,
            span=Span(2, MOST_COLORS),
        ),
        "palette": Choice(
            "First palette",
            "How the colours of the middle picture are chosen.",
            "kmeans",
            per_data=False,
            options=PALETTE_NAMES,
        ),
        "versus": Choice(
            "Second palette",
            "How the colours of the last picture are chosen.",
            "random",
            per_data=False,
            options=PALETTE_NAMES,
        ),
        "m_pixels": Number(
            "m pixels",
            "How many random pixels k-means is fitted on. Every pixel is then repainted.",
            1000,
            per_data=False,
            low=10,
            high=100_000,
            span=Span(10, 100_000, logarithmic=True),
        ),
    }
)
