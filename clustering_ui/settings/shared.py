"""Settings that several pages share: the data, their preparation, and a teacher's additions."""

import contextlib
import re

from clustering import InputError
from clustering.data.catalogue import CATALOGUE, FEWEST_ROWS, MOST_ROWS
from clustering.data.tables.limits import MAX_COLUMNS
from clustering.distance.metrics import EUCLIDEAN, METRICS
from clustering.methods.registry import METHODS
from clustering.prepared_data import Data
from clustering_ui.settings.parameter import Choice, Coded, Number, Span, Switch
from clustering_ui.settings.settings import DRAWING, UPLOAD, Settings
from clustering_ui.settings.table import declare
from clustering_ui.sources.drawing import Drawing

LARGEST_SEED = 2**32 - 1
LONGEST_PROMPT = 500
MOST_COMPONENTS = 100
# A player shows its last step for any number past it.
LAST_STEP = 10_000
METHOD_NAMES = {slug: method.name for slug, method in METHODS.items()}
METRIC_TITLES = {slug: metric.title for slug, metric in METRICS.items()}


def _sources(settings: Settings) -> list[str]:
    """A drawing or a file is on offer once there is one, or a link asks for one."""
    present = {DRAWING: settings["points"].packed, UPLOAD: settings.upload}
    wanted = settings.chosen.get("data")
    return [*CATALOGUE, *(slug for slug in present if present[slug] or slug == wanted)]


def _read_slugs(text: str) -> frozenset[str]:
    if not re.fullmatch(r"[a-z0-9_.]{0,1000}", text):
        raise ValueError("the names of controls, joined by dots")
    return frozenset(filter(None, text.split(".")))


def _read_prompt(text: str) -> str:
    if len(text) > LONGEST_PROMPT:
        raise ValueError(f"at most {LONGEST_PROMPT} characters long")
    return text


def cluster_counts(data: Data) -> Span:
    return Span(1, min(12, data.n_rows))


def _on_offer(settings: Settings) -> tuple[str, ...]:
    # Data that cannot be used offer no choice. The page says why when it asks for them.
    with contextlib.suppress(InputError):
        return settings.prepared_data.metrics
    return (EUCLIDEAN.name,)


def _suggested_metric(settings: Settings) -> str:
    with contextlib.suppress(InputError):
        return settings.prepared_data.metric
    return EUCLIDEAN.name


declare(
    {
        "data": Choice(
            "Data set",
            "The data that every page works on.",
            lambda settings: settings.default_data,
            per_data=False,
            options={slug: entry.title for slug, entry in CATALOGUE.items()}
            | {DRAWING: "Your drawing", UPLOAD: "Your file"},
            allowed=_sources,
        ),
        "n": Number(
            "n",
            "How many points to generate.",
            lambda settings: getattr(settings.recipe, "n", None),
            low=FEWEST_ROWS,
            high=MOST_ROWS,
            span=Span(FEWEST_ROWS, MOST_ROWS, logarithmic=True),
        ),
        "noise": Number(
            "noise",
            "The spread of the random scatter.",
            lambda settings: getattr(settings.recipe, "noise", None),
            low=0,
            high=100,
            whole=False,
        ),
        "seed": Number(
            "seed",
            "Another seed draws another sample.",
            lambda settings: getattr(settings.recipe, "seed", None),
            low=0,
            high=LARGEST_SEED,
        ),
        "points": Coded(
            "points",
            "A drawing.",
            Drawing(),
            per_data=False,
            read=Drawing.read,
            write=Drawing.write,
        ),
        "scaling": Choice(
            "Scaling",
            "Automatic treats each column as its kind needs, and standardises those in different "
            "units. Any other choice is followed exactly: it leaves long tails and wild cells as "
            "they are.",
            "auto",
            options={
                "auto": "Automatic",
                "none": "None",
                "standard": "Standardise",
                "minmax": "Min–max",
                "robust": "Robust",
                "log": "Log, then standardise",
            },
            changes_units=True,
        ),
        "missing": Choice(
            "Missing values",
            "Automatic drops incomplete rows if they are at most 5% of the table, and otherwise "
            "fills the gaps. Filling with a column's median can make a false cluster.",
            "auto",
            options={
                "auto": "Automatic",
                "drop": "Drop those rows",
                "similar": "Fill from similar rows",
                "impute": "Fill with the median",
            },
            changes_units=True,
        ),
        "most_variable": Number(
            "Most variable columns",
            "Keep only this many columns of numbers: those that vary most. It suits columns in "
            "one unit, such as genes. 0 keeps all.",
            0,
            low=0,
            high=MAX_COLUMNS,
            changes_units=True,
        ),
        "components": Number(
            "Principal components",
            "Cluster on this many principal components, which leaves out much of the noise in a "
            "wide table. 0 uses the features themselves.",
            0,
            low=0,
            high=MOST_COMPONENTS,
            changes_units=True,
        ),
        "space": Choice(
            "Distance",
            "How far apart two rows are. It holds for every method, score and picture. At first "
            "it is the one that suits the kinds of column.",
            _suggested_metric,
            options=METRIC_TITLES,
            allowed=_on_offer,
            changes_units=True,
            resets=("metric", "distance"),
        ),
        "hide": Coded(
            "hide",
            "Controls to take off the page, as slugs joined by dots.",
            frozenset(),
            per_data=False,
            read=_read_slugs,
            write=lambda slugs: ".".join(sorted(slugs)),
        ),
        "prompt": Coded(
            "Prompt", "A task, shown above the page as plain text.", "", False, read=_read_prompt
        ),
        "classes": Switch(
            "True classes", "Show the groups that the data really came from.", False, per_data=False
        ),
        "step": Number("step", "The player's place in the run.", 0, low=0, high=LAST_STEP),
        "point": Number(
            "Ask why about point",
            "Click a point, or type its row number. 0 asks about none.",
            0,
            low=0,
            high=500_000,
        ),
        "method": Choice(
            "Method", "How the rows are clustered.", "kmeans", per_data=False, options=METHOD_NAMES
        ),
        "fit_seed": Number(
            "fit_seed", "Another seed makes other random choices.", 0, low=0, high=LARGEST_SEED
        ),
        "k": Number("k", "The number of centres.", 3, low=1, high=500_000, span=cluster_counts),
    }
)
