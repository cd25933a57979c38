"""What a lesson can ask about the page on handwritten digits."""

import numpy as np

from clustering_ui.features.digits import analysis
from clustering_ui.features.digits.analysis import DigitRun, digit_data
from clustering_ui.methods.fits import agreement_with_truth
from clustering_ui.settings.settings import Questions, Settings


def _clusters(settings: Settings) -> analysis.Clusters:
    return analysis.clusters_of(digit_data(), DigitRun.on_show(settings))


def _inertia(settings: Settings) -> float:
    steps = analysis.steps_of(digit_data(), DigitRun.in_player(settings))
    return steps[min(settings["step"], len(steps) - 1)].inertia


def _misnamed_of_ten(settings: Settings) -> int:
    wrong = _clusters(settings).naming.guesses != analysis.true_digits(digit_data())
    return int(wrong[analysis.ten_rows(digit_data(), settings["digit_row"])].sum())


QUESTIONS: Questions = {
    "digit_inertia": _inertia,
    "digit_purity": lambda s: 100 * float(_clusters(s).naming.purity),
    "digit_ari": lambda s: agreement_with_truth(digit_data(), _clusters(s).labels) or 0.0,
    "misnamed_of_ten": _misnamed_of_ten,
    "hardest_digit": lambda s: int(np.argmin(_clusters(s).naming.confusion.diagonal())),
}
