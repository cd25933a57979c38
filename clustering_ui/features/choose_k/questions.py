"""What a lesson can ask about the Choose k page."""

from functools import partial

from clustering.evaluation.gap import Gap
from clustering_ui.features.choose_k.analysis import CURVES, Plan, judgement, measured
from clustering_ui.settings.settings import Questions, Settings


def _pick(curve: str, settings: Settings) -> int:
    criteria = measured(settings.data, Plan.of(settings), CURVES[curve].stage)
    return int(criteria.curves[curve].pick or 0)


def _gap(settings: Settings) -> Gap:
    gap = measured(settings.data, Plan.of(settings), "gap").gap
    assert gap is not None
    return gap


QUESTIONS: Questions = {
    **{f"{curve}_pick": partial(_pick, curve) for curve in CURVES},
    "highest_gap": lambda s: int(_gap(s).gap.argmax()) + 1,
    "tibshirani_pick": lambda s: int(_gap(s).rule_picks["Tibshirani"]),
    "verdict": lambda s: int(judgement(s.data, Plan.of(s)).verdict.best_k),
}
