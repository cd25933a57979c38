import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import adjusted_rand_score

from clustering import InputError, kmeans, prepare, read_table
from clustering.data.columns.answers import in_order
from clustering.data.columns.kinds import ColumnChoice
from clustering.data.dataset import as_dataset
from clustering.data.tables.roles import judge_table
from tests.messy_tables import DIFFICULTIES, SCALES, every_kind


def uploaded(frame):
    return read_table(frame.to_csv(index=False).encode(), "table.csv")


def kind_of(values, name="v"):
    other = np.random.default_rng(0).normal(size=len(values))
    return judge_table(pd.DataFrame({"other": other, name: values})).kinds[name]


@pytest.mark.parametrize("seed", range(4))
@pytest.mark.parametrize("difficulty", DIFFICULTIES)
def test_k_means_finds_the_groups_with_default_settings(difficulty, seed):
    frame, groups = difficulty(np.random.default_rng(seed))
    prepared = prepare(uploaded(frame))
    assert len(prepared.rows) == len(frame)
    assert adjusted_rand_score(groups, kmeans(prepared.values, groups.max() + 1).labels) >= 0.9


@pytest.mark.parametrize("read", [uploaded, as_dataset])
def test_every_kind_is_recognised(read):
    table = read(every_kind())
    assert {name: (kind.kind, table.roles[name]) for name, kind in table.kinds.items()} == {
        "customer_id": ("identifier", "ignored"),
        "age": ("number", "feature"),
        "spend": ("amount", "feature"),
        "member": ("yes_no", "feature"),
        "complained": ("yes_no", "feature"),
        "newsletter": ("yes_no", "feature"),
        "town": ("category", "feature"),
        "region": ("category", "feature"),
        "service": ("scale", "feature"),
        "stars": ("scale", "feature"),
        "arrival": ("angle", "feature"),
        "lat": ("latitude", "feature"),
        "lon": ("longitude", "feature"),
        "joined": ("date", "ignored"),
        "remark": ("text", "name"),
    }
    assert table.kinds["service"].order == SCALES[2]
    assert table.kinds["stars"].codes == (99,)
    assert all(kind.reason for kind in table.kinds.values())


@pytest.mark.parametrize(
    "order",
    [
        *SCALES,
        ("Very unfavorably", "Somewhat unfavorably", "Somewhat favorably", "Very favorably"),
        ("Disagree strongly", "Disagree", "Disagree a little", "Neutral", "Agree a little"),
        ("Not important", "Somewhat important", "Important", "Very important"),
        ("Very difficult", "Difficult", "Neither", "Easy", "Very easy"),
        ("low", "medium", "high"),
        ("S", "M", "L", "XL"),
        ("under 18", "18-29", "30-44", "45-60", "> 60"),
        ("$0 - $24,999", "$25,000 - $99,999", "$100,000 - $149,999", "$150,000+"),
        ("<0", "0<=X<200", ">=200"),
        ("2 weeks", "6 months", "1 year", "2 to 4 years", "5+ years"),
        ("<500", "500-1k", "1-25k", "25-50k", "100k+"),
        ("1 - Not at all", "2", "3", "10 - Very much"),
    ],
)
def test_answers_are_put_in_order(order):
    assert in_order(sorted(order)) == in_order(order[::-1]) == order


@pytest.mark.parametrize(
    "answers", [("red", "green", "blue"), ("high", "low", "purple"), ("007", "008", "010")]
)
def test_other_answers_have_no_order(answers):
    assert in_order(answers) is None


def test_questions_on_one_scale_score_alike_though_some_answers_were_never_given():
    frame = pd.DataFrame(
        {"a": SCALES[0] * 4, "b": SCALES[0][3:] * 10, "c": [*SCALES[0][2:5:2]] * 10}
    )
    assert prepare(frame).cells.values[:2].tolist() == [[1, 4, 3], [2, 5, 5]]


@pytest.mark.parametrize(
    ("ordinary", "added", "codes"),
    [
        (np.arange(200) % 11, [77, 88, 99, 99], (77, 88, 99)),
        (np.arange(200) % 7 + 1, [9] * 5, (9,)),
        (np.arange(200) % 58 + 18, [99] * 12, (99,)),
        (np.linspace(0.5, 1400, 200), [-200] * 900, (-200,)),
        (np.arange(200) % 5 + 1, [-9, -9, 999], (-9, 999)),
        (np.arange(200) % 99, [99] * 3, ()),
        (np.arange(200) % 2, [-1] * 50, ()),
        (np.linspace(-8, 30, 200), [-9], ()),
        (np.repeat(np.arange(7), [90, 50, 30, 15, 8, 4, 2]), [8], ()),
        (np.tile([1, 3], 50), [9] * 20, ()),
        ([0, 0, 1], [9, 9, 8], ()),
        ([0, 0, 1, 2, 1], [9], ()),
        (np.arange(100) % 3, [8, 9] * 30, ()),
        (np.arange(100) % 10, [97, 98, 99] * 20, ()),
        (np.arange(100) % 4, [-9, -8, -7] * 20, ()),
        ([9, 29] * 60, [99] * 60, ()),
        ([9.99, 19.99, 29.99] * 40, [99.99] * 30, ()),
        ([0, 19, 49] * 40, [999] * 9, ()),
        ([3, 4, 5, 6] * 40, [8] * 30, ()),
        (np.arange(120) % 6 + 1, [8] * 9, ()),
        ([4, 22] * 60, [-20] * 50, ()),
        (np.linspace(10, 900, 200), [-5, -20], ()),
        ([2, 3, 4, 5] * 40, [99] * 6, (99,)),
    ],
)
def test_codes_stand_apart_and_real_values_do_not(ordinary, added, codes):
    assert kind_of(np.r_[ordinary, added]).codes == codes


@pytest.mark.parametrize(
    ("name", "kind"),
    [
        *[(name, "number") for name in ("Years in job", "visits_to_store", "calls last hour")],
        *[(name, "number") for name in ("Spend to date", "lines_of_code", "orders_month")],
        *[(name, "category") for name in ("country of origin", "type of housing", "store")],
        *[(name, "angle") for name in ("order month", "hour of day", "month of birth")],
    ],
)
def test_a_name_counts_by_what_it_is_about(name, kind):
    assert kind_of(np.arange(130) % 13, name).kind == kind


def test_a_nearly_empty_column_is_not_filled_with_guesses():
    rare = {"comment": ["late", "call back"] * 3, "refund": [5, 7, 30, 4], "vip": ["x"] * 6}
    frame = pd.DataFrame({name: pd.Series(cells) for name, cells in rare.items()}, range(200))
    table = uploaded(frame.assign(spend=np.linspace(1.5, 90, 200), age=np.arange(200) % 50 + 20))
    assert table.features == ["vip", "spend", "age"]
    assert any("nearly empty" in note for note in table.notes)


def test_a_code_counts_in_a_column_that_has_it_only_once():
    answers = np.arange(100) % 5 + 1
    frame = pd.DataFrame({"a": np.r_[answers, 9, 9, 9], "b": np.r_[answers, 9, 1, 2]})
    assert [kind.codes for kind in judge_table(frame).kinds.values()] == [(9,), (9,)]


def test_wild_cells_are_few_and_a_small_far_cluster_is_not_wild():
    values = np.random.default_rng(0).normal(50, 5, 1000)
    assert kind_of(np.r_[values, 5000, -400]).limits == (values.min(), values.max())
    assert kind_of(np.r_[values, values[:10] + 100]).limits is None


@pytest.mark.parametrize("seed", range(10))
def test_clean_measurements_are_left_alone(seed):
    random = np.random.default_rng(seed)
    centers = random.uniform(20, 100, (4, 5))
    X = centers[random.integers(0, 4, 300)] + random.normal(0, 3, (300, 5))
    plain = prepare(X, by_kind=False)
    np.testing.assert_allclose(prepare(X).values, plain.values, atol=1e-9)
    assert prepare(X).notes == plain.notes


@pytest.mark.parametrize(
    ("name", "values", "kind"),
    [
        ("hours per week", np.arange(60) % 24, "number"),
        ("miles per hour", np.arange(60) % 24, "number"),
        ("hour", np.arange(60), "number"),
        ("month", np.arange(60) % 12 + 1, "angle"),
        ("long", np.arange(60) / 7, "number"),
        ("lipid", np.arange(60) * 7 % 31 + 100, "number"),
        ("has phone", np.arange(60) % 2, "yes_no"),
        ("visits per store", np.arange(60) % 12 + 3, "number"),
        ("duration", [f"{minute % 20}:15" for minute in range(60)], "date"),
        ("Monat", [f"{month % 12 + 1:02}.2020" for month in range(60)], "date"),
    ],
)
def test_name_and_values_must_agree(name, values, kind):
    assert kind_of(values, name).kind == kind


def test_words_are_the_known_class_only_by_their_name():
    frame = pd.DataFrame({"x": np.arange(40) / 3, "education": ["a", "b", "c", "d"] * 10})
    assert uploaded(frame).features == ["x", "education"]
    for name in ("Class", "species", "true_label", "Segment"):
        assert uploaded(frame.rename(columns={"education": name})).roles[name] == "class"
    assert len(uploaded(frame.rename(columns={"education": "I read the labels"})).features) == 2


def test_what_a_file_declares_stands():
    frame = pd.DataFrame({"a": np.arange(30) % 3 + 11, "b": ["x", "z", "y"] * 10, "c": [0, 1] * 15})
    declared = {
        "a": ColumnChoice(kind="category"),
        "b": ColumnChoice(kind="scale", order=("z", "y", "x", "Don't know")),
        "c": ColumnChoice(role="class"),
    }
    judged = judge_table(frame, declared=declared)
    assert (judged.kinds["a"].kind, judged.kinds["b"].order) == ("category", ("z", "y", "x"))
    assert judged.roles["c"] == "class"


def test_a_wide_table_is_one_block():
    counts = np.random.default_rng(0).lognormal(3, 1, (30, 600)).round()
    assert set(prepare(counts).cells.kinds) == {"amount"}
    assert set(prepare(np.log1p(counts)).cells.kinds) == {"number"}


@pytest.mark.parametrize(
    ("column", "choice", "message"),
    [
        ("town", {"kind": "number"}, "holds words"),
        ("town", {"kind": "yes_no"}, "over 2 answers"),
        ("age", {"kind": "yes_no"}, "over two"),
        ("spend", {"kind": "latitude"}, "cannot be a latitude"),
        ("age", {"weight": 0}, "above 0"),
        ("age", {"kind": "colour"}, "must be one of"),
        ("age", {"size": 1}, "must be one of"),
        ("service", {"order": ["a", "a"]}, "twice"),
        ("gone", {"weight": 2}, "no column called “gone”"),
    ],
)
def test_a_choice_that_cannot_be_says_why(column, choice, message):
    with pytest.raises(InputError, match=message):
        prepare(every_kind(), columns={column: choice})
