"""What a lesson can ask about the page on mixtures."""

from clustering.methods.mixture import Mixture
from clustering_ui.features.mixture import em
from clustering_ui.methods.fits import fitted_of
from clustering_ui.settings.settings import Questions, Settings


def best_mixture(settings: Settings) -> Mixture:
    fit: Mixture = fitted_of(settings.data, settings.run("mixture")).result
    return fit


def _em_score(settings: Settings) -> float:
    return em.history_of(settings.data, settings.run("mixture")).scores[-1]


QUESTIONS: Questions = {
    "em_log_likelihood": _em_score,
    "best_log_likelihood": lambda s: best_mixture(s).log_likelihood,
    "em_shortfall": lambda s: best_mixture(s).log_likelihood - _em_score(s),
    "mixture_bic": lambda s: best_mixture(s).bic,
}
