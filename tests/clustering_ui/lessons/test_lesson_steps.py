"""Every step of every lesson: its link, its computed answer, its marking and its documentation."""

import re
from dataclasses import replace
from pathlib import Path
from urllib.parse import parse_qsl, urlsplit

import numpy as np
import pytest
from scipy.stats import multivariate_normal

from clustering import InputError
from clustering_ui.features.kmeans.experiments import prediction
from clustering_ui.features.kmeans.steps import Setup
from clustering_ui.features.pages import PAGES
from clustering_ui.lessons.catalogue import CONTENT, LESSONS, STEPS, read_lesson, read_lessons
from clustering_ui.lessons.goals import GOALS
from clustering_ui.lessons.marking import (
    Attempt,
    answer_text,
    compute,
    explanation,
    mark,
    readings,
    settings_of,
)
from clustering_ui.lessons.questions import QUESTIONS
from clustering_ui.settings.links import read_query
from clustering_ui.settings.table import PARAMETERS
from tests.known import ANSWERS

DOCS = Path(__file__).parents[3] / "docs"
EXERCISES = {"lab1": 6, "lab2": 5, "lab3": 7, "lab4": 5}
QUESTION_STEPS = [name for name, step in STEPS.items() if step.answer]

BLOBS, FOUR = ANSWERS["blobs"], ANSWERS["four-blobs"]["best_known_by_k"]
MIXTURE, GAUSS20 = ANSWERS["mixture-1d"], ANSWERS["gauss20"]
HEIGHTS, THREE = np.array(GAUSS20["complete_linkage_heights"]), MIXTURE["converged"]["3"]
SOUTH = ANSWERS["votes"]["complete_k2_small_cluster"]
# A step, a question (None for the step's own), and the value known from elsewhere.
KNOWN = [
    ("lab1/objective", None, BLOBS["kmeans_best_known"]["inertia"]),
    ("lab1/core-border-noise", "core_points", BLOBS["dbscan"]["core"]),
    ("lab1/core-border-noise", "border_points", BLOBS["dbscan"]["border"]),
    ("lab1/easy-case", None, BLOBS["dbscan"]["noise"]),
    ("lab1/unequal-size", None, ANSWERS["unequal-size"]["kmeans_best_known"]["ARI"]),
    ("lab1/unequal-variance", None, ANSWERS["unequal-variance"]["dbscan"]["clusters"]),
    ("lab1/unequal-variance", "b.noise_points", ANSWERS["unequal-variance"]["dbscan"]["noise"]),
    ("lab1/anisotropic", None, ANSWERS["anisotropic"]["kmeans_best_known"]["ARI"]),
    ("lab1/digit-iterations", None, ANSWERS["digits"]["lowest_index_ties_inertia_iter_1_10"][9]),
    ("lab1/digit-iterations", "digit_inertia?step=0", ANSWERS["digits"]["inertia_at_start"]),
    (
        "lab1/digit-names",
        "digit_purity",
        100 * ANSWERS["digits"]["best_known"]["majority_accuracy"],
    ),
    ("lab1/sixteen-colours", None, ANSWERS["china"]["distinct_colours"]),
    ("lab2/least-w", None, GAUSS20["best_inertia"]["3"]),
    ("lab2/reference", None, int(np.argmax(ANSWERS["gauss90"]["gap_B1000"]["gap"])) + 1),
    ("lab2/reference", "best_inertia?k=3", ANSWERS["gauss90"]["best_inertia_k_1_to_10"][2]),
    ("lab2/error-bars", None, 1),
    ("lab2/gap-on-noise", "verdict", 1),
    ("lab2/dendrogram", None, HEIGHTS[-1]),
    ("lab2/cut", None, int(np.sum(HEIGHTS > 3)) + 1),
    (
        "lab2/merge-table",
        None,
        int(np.argmax(np.max(GAUSS20["complete_linkage_merges"], 1) > 0)) + 1,
    ),
    ("lab2/votes", None, len(SOUTH)),
    ("lab2/votes", "smallest_branch", ", ".join(SOUTH)),
    ("lab3/inertia", None, 0.0),
    ("lab3/inertia", "best_inertia", FOUR["4"]["inertia"]),
    ("lab3/distances", "c.center_length", 1.0),
    ("lab3/starts", None, FOUR["4"]["inertia"]),
    ("lab3/with-labels", None, FOUR["2"]["homogeneity"]),
    ("lab3/with-labels", "b.v_measure", FOUR["4"]["v_measure"]),
    ("lab3/chance", None, FOUR["4"]["MI_nats"]),
    ("lab3/chance", "a.ami", FOUR["4"]["AMI"]),
    ("lab3/without-labels", None, int(max(FOUR, key=lambda k: FOUR[k]["silhouette"]))),
    ("lab3/without-labels", "davies_bouldin_pick", int(min(FOUR, key=lambda k: FOUR[k]["DB"]))),
    ("lab3/without-labels", "calinski_harabasz_pick", int(max(FOUR, key=lambda k: FOUR[k]["CH"]))),
    ("lab3/silhouettes", None, FOUR["4"]["silhouette"]),
    ("lab4/components", None, THREE["weights"][1]),
    ("lab4/normal-density", None, 1 / np.sqrt(2 * np.pi) / MIXTURE["converged"]["1"]["sds"][0]),
    ("lab4/normal-density", "standard_peak_3d", multivariate_normal(np.zeros(3)).pdf(np.zeros(3))),
    ("lab4/bic", None, 3),
    ("lab4/bic", "bic?n_components=3", THREE["bic"]),
    ("lab4/outliers", None, MIXTURE["outliers_converged"]["true_positive"]),
    ("lab4/outliers", "false_alarms", len(MIXTURE["outliers_converged"]["false"])),
]


@pytest.mark.parametrize("name", STEPS)
def test_a_step_has_a_clean_link_and_a_complete_explanation(name):
    step = STEPS[name]
    values, notices = read_query(step.query)
    assert notices == []
    assert values.keys() == step.query.keys()
    assert values.get("hide", set()) <= PARAMETERS.keys()
    assert step.page in list(PAGES)
    assert step.hints
    assert step.goal in GOALS or step.predict
    assert "{{" not in explanation(step)


@pytest.mark.parametrize("name", QUESTION_STEPS)
def test_the_answer_as_shown_is_accepted_and_others_are_not(name):
    step = STEPS[name]
    right = answer_text(step)
    assert mark(Attempt(name, right, ())).won
    if step.choices:
        wrong = set(step.choices.values()) - {right}
    else:
        value = compute(step, step.answer)
        wrong = {str(value + sign * (0.05 * abs(value) + 0.01)) for sign in (-1, 1)}
    assert not any(mark(Attempt(name, text, ())).won for text in wrong)


@pytest.mark.parametrize(("name", "question", "known"), KNOWN)
def test_answers_agree_with_the_known_ones(name, question, known):
    step = STEPS[name]
    expected = known if isinstance(known, int | str) else pytest.approx(known, rel=1e-3, abs=5e-4)
    assert compute(step, question or step.answer) == expected


def test_the_sampled_palette_is_in_the_known_range():
    step = STEPS["lab3/sixty-four-colours"]
    _, highest = ANSWERS["china"]["mse_0_255_per_channel"]["64"]["1000_pixels"]
    errors = [compute(step, f"palette_error?palette={p}") for p in ("kmeans", "sampled", "random")]
    assert errors[0] < errors[1] <= highest < errors[2]


@pytest.mark.parametrize(
    ("name", "smaller", "larger"),
    [
        ("lab1/unequal-size", "a.ari", "b.ari"),
        ("lab1/digit-confusion", "digit_purity", "digit_purity?digit_k=30"),
        ("lab1/digit-confusion", "digit_ari?digit_k=30", "digit_ari"),
        ("lab2/gap-on-noise", "verdict", "highest_gap"),
        ("lab3/starts", "run_inertia?n_init=10", "run_inertia"),
        ("lab3/stopping", "run_inertia", "run_inertia?tol=0.1"),
        ("lab3/predict", "raw_agreement", "matched_agreement"),
        ("lab3/chance", "a.mi", "b.mi"),
        ("lab4/em", "em_log_likelihood", "best_log_likelihood"),
        ("lab4/sampling", "column_spread", "kde_draws_spread?bandwidth=3"),
    ],
)
def test_the_contrast_that_a_step_teaches_is_there(name, smaller, larger):
    low, high = compute(STEPS[name], smaller), compute(STEPS[name], larger)
    assert high - low > 0.02 * abs(low)


@pytest.mark.parametrize(
    ("typed", "meant"),
    [(" 212 ", 212), ("99.8 %", 99.8), ("0,608", 0.608), ("1,227,194", 1227194),
     ("1 815", 1815), ("1,815", 1815), ("1,284", 1.284), ("−9", -9), (".5", 0.5)],
)  # fmt: skip
def test_numbers_are_read_as_people_type_them(typed, meant):
    assert meant in readings(typed)


@pytest.mark.parametrize("typed", ["", "nan", "inf", "three", "3 or 4", "1e999", "1.2.3"])
def test_other_text_is_no_number(typed):
    assert readings(typed) == []


def test_the_labs_cover_every_exercise_in_ninety_minutes():
    for name, n_exercises in EXERCISES.items():
        assert {step.exercise for step in LESSONS[name].steps} == set(range(1, n_exercises + 1))
        assert LESSONS[name].minutes <= 90


def test_the_docs_map_every_step_to_its_link():
    text = (DOCS / "labs.md").read_text(encoding="utf-8")
    rows = re.findall(r"^\| (\d*) ?\| (.+?) \| `(/lessons\S+)` \| `(\S+)` \|$", text, re.MULTILINE)
    listed = {}
    for exercise, title, link, page in rows:
        query = dict(parse_qsl(urlsplit(link).query))
        listed[f"{query['lesson']}/{query['task']}"] = exercise, title, page
    shipped = [step for step in STEPS.values() if step.lesson in (*EXERCISES, "challenges")]
    assert listed == {s.key: (str(s.exercise or ""), s.title, f"/{s.page}") for s in shipped}


def test_the_guide_names_every_question_and_goal_and_its_example_works(tmp_path):
    text = (DOCS / "lessons.md").read_text(encoding="utf-8")
    assert {*QUESTIONS, *GOALS} <= set(re.findall(r"`(\w+)`", text))
    (tmp_path / "mine.toml").write_text(
        re.search(r"```toml\n(.*?)```", text, re.DOTALL)[1], "utf-8"
    )
    (step,) = read_lesson(tmp_path / "mine.toml").steps
    assert explanation(step).startswith("**Answer: 2.**")


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ('id = "cut"', 'id = "votes"', "its own id"),
        ("\nask =", "\nasks =", "asks"),
        ('answer = "last_height"', "", "dendrogram needs either a goal"),
        ("order = 2", "order = ", "line 3"),
        ("order = 2", 'order = "2"', "order in the top of the file must be a number"),
        ("order = 2", "", "lacks the field order"),
        ("\nminutes = 8", '\nminutes = "8"', "minutes in step .* must be a number"),
        ("\nhints = [", "\nhints = [1, ", "hints in step .* must be a list of texts"),
        (
            'answer = "last_height"',
            'answer = "last_hight"',
            "answer in step .*last_hight",
        ),
        ('link = "/heatmap', 'link = "/heat-map', "link in step votes.*heat-map"),
    ],
)
def test_a_faulty_lesson_file_is_refused_with_the_cause(tmp_path, old, new, cause):
    text = (CONTENT / "lab2.toml").read_text(encoding="utf-8")
    (tmp_path / "mine.toml").write_text(text.replace(old, new), encoding="utf-8")
    with pytest.raises(InputError, match=f"mine.toml.*{cause}"):
        read_lesson(tmp_path / "mine.toml")
    (tmp_path / "sound.toml").write_text(text, encoding="utf-8")
    lessons, problems = read_lessons(tmp_path)
    assert (list(lessons), len(problems)) == (["sound"], 1)


@pytest.mark.parametrize(
    ("name", "data"), [("lab2/votes", "votes"), ("lab4/components", "mixture-1d")]
)
def test_a_link_that_names_no_data_is_marked_on_its_pages_own(name, data):
    step = STEPS[name]
    copied = replace(step, id="copied", link=step.link.replace(f"data={data}&", ""))
    assert "data" not in copied.opening
    assert compute(copied, step.answer) == compute(step, step.answer)


def test_an_experiments_answer_follows_the_metric_as_its_page_does():
    step = STEPS["lab3/predict"]
    settings = settings_of(step, step.opening | {"metric": "cosine"})
    caption = prediction(settings.data, Setup.of(settings), 200)[1].caption
    assert caption.startswith(f"{compute(step, 'matched_agreement?metric=cosine'):.1f}% of rows")
