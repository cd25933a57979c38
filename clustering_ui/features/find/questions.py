"""What a lesson can ask about the Find the clusters page."""

from clustering_ui.features.find.analysis import found_in
from clustering_ui.settings.settings import Questions

QUESTIONS: Questions = {"groups_found": lambda s: found_in(s.data, s["fit_seed"], 0).free.n_groups}
