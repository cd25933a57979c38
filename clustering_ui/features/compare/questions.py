"""What a lesson can ask about the run of `method`. The Compare page shows all of it."""

from functools import partial

import numpy as np

from clustering import InputError
from clustering.arrays import NOISE, Integers
from clustering.evaluation.matching import match_numbers, renumber
from clustering.evaluation.scores import SCORES
from clustering_ui.features.compare.runs import Entrant, Scorecard, scorecard
from clustering_ui.methods.fits import model_of
from clustering_ui.settings.settings import Questions, Settings


def _labels(settings: Settings) -> Integers:
    return model_of(settings.data, settings.run(settings["method"])).labels


def _card(settings: Settings) -> Scorecard:
    return scorecard(settings.data, Entrant("A", settings.run(settings["method"])), True)


def _score(name: str, settings: Settings) -> float:
    score = _card(settings).scores.get(name)
    if score is None or score.value is None:
        raise InputError(f"The score {name} is not defined for this run.")
    return score.value


def _misplaced(settings: Settings) -> int:
    truth, found = settings.data.with_known_class(_labels(settings))
    return int(np.sum(renumber(found, match_numbers(found, truth)) != truth))


QUESTIONS: Questions = {
    **{name: partial(_score, name) for name in SCORES},
    "clusters": lambda s: _card(s).n_clusters,
    "noise_points": lambda s: int(np.sum(_labels(s) == NOISE)),
    "misplaced_points": _misplaced,
}
