"""A script's second part: from `table` to `X`, the numbers that the app clustered."""

import inspect

import numpy as np

from clustering.data.prepare import Prepared
from clustering.data.preparing import steps
from clustering.data.preparing.preparation import Step
from clustering.distance import scaling
from clustering.distance.matrix import even_out
from clustering_ui.export.source import constant, definition


def preparing(prepared: Prepared, as_distances: bool, with_cells: bool = False) -> list[str]:
    """Lines that make `used`, the rows that are clustered, and `X`.

    They define `prepare(table)` and, `with_cells`, `cells_of(table)`, from the app's own steps.
    """
    if prepared.distances is not None:
        return _from_distances(prepared, as_distances)
    fitted = prepared.preparation
    encoding = list(fitted.encoding)
    if prepared.n_filled and prepared.missing != "impute":
        rows, scatter = fitted.typical
        encoding.append(Step.of(steps.fill_from_similar, typical_rows=rows, scatter=scatter))
    encoding += fitted.rotation
    every_step = [*fitted.reading, *fitted.shaping, *encoding]
    functions = [step.function for step in every_step]
    if {steps.score_answers, steps.number_categories}.intersection(functions):
        functions.insert(0, steps.answer_key)
    cells = [
        "table = table[COLUMNS]",
        *(f"table = {_call(step, 'table')}" for step in fitted.reading),
        "X = np.array(table, dtype=float)",
        *(f"X = {_call(step, 'X')}" for step in fitted.shaping),
    ]
    features = [f"X = {_call(step, 'X')}" for step in encoding]
    own = [_function("prepare", [*cells, *features])]
    if with_cells:
        own = [
            _function("cells_of", cells),
            _function("prepare", ["X = cells_of(table)", *features]),
        ]
    return [
        "# 2. Prepare the features. A column's number below is its place in COLUMNS, from 0.",
        constant("COLUMNS", list(fitted.columns)),
        *(constant(name.upper(), v) for step in every_step for name, v in step.constants.items()),
        *map(definition, functions),
        *own,
        *_rows_used(prepared),
        "X = prepare(used)",
        # The means that the script prints must not count codes as numbers.
        *(f"used = {_call(s, 'used')}" for s in fitted.reading if s.function is steps.blank_codes),
    ]


def _call(step: Step, subject: str) -> str:
    _, *names = inspect.signature(step.function).parameters
    return f"{step.function.__name__}({', '.join([subject, *map(str.upper, names)])})"


def _function(name: str, lines: list[str]) -> str:
    return "\n    ".join([f"\n\ndef {name}(table):", *lines, "return X\n\n"])


def _rows_used(prepared: Prepared) -> list[str]:
    n_rows = len(prepared.rows) + prepared.n_dropped + prepared.n_left_out
    if n_rows == len(prepared.rows):
        return ["used = table"]
    return [
        "# The rows that the app left out, for their missing values or by your choice.",
        constant("LEFT_OUT", (np.delete(np.arange(n_rows), prepared.rows) + 1).tolist()),
        "used = table.drop(index=LEFT_OUT)",
    ]


def _from_distances(prepared: Prepared, as_they_are: bool) -> list[str]:
    lines = [
        "# 2. The table holds distances, of which one triangle may be blank.",
        definition(even_out).replace("Floats", "np.ndarray"),
        *_rows_used(prepared),
        "X = used.iloc[:, used.index - 1].to_numpy(float)",
        "X = even_out(np.where(np.isnan(X), X.T, X))",
    ]
    if as_they_are:
        return lines
    return [
        *lines,
        constant("MOST_AXES", scaling.MOST_AXES),
        definition(scaling.classical_scaling).replace("Floats", "np.ndarray"),
        "X = classical_scaling(X)",
    ]
