"""What a lesson can ask about the page on image colours."""

from clustering_ui.features.image.analysis import Reduction, in_full
from clustering_ui.features.image.pictures import photo
from clustering_ui.settings.settings import Questions

QUESTIONS: Questions = {
    "distinct_colors": lambda s: len(photo(s["picture"]).full.colors),
    "palette_error": lambda s: in_full(photo(s["picture"]), Reduction.of(s, "palette")).mse,
}
