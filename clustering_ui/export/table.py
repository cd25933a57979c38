"""The original table with each row's cluster, and that table as CSV."""

import io
import re
from decimal import Decimal

import numpy as np
import pandas as pd

from clustering.arrays import Integers
from clustering.data.tables import Table
from clustering.data.tables.notation import are_numbers
from clustering.evaluation.silhouette import estimate_silhouettes
from clustering_ui.export.subject import Subject
from clustering_ui.features.results.analysis import name_of, unused
from clustering_ui.methods.fits import model_of, silhouette_of

# What a spreadsheet would take for the start of a formula. Dashes alone are left as they are.
_FORMULA = r"\s*[=+\-@][\s-]*[^\s-]"
# These start like one, but call no function and name no cell: +49 30 123456, @ann.
_HARMLESS = r"\s*(?:\+(?:[ \xa0()./-]*\d){7,}(?: ?(?:x|ext\.?) ?\d+)?|@\w[\w.]*)\s*"
_REASONS = {"total": "totals row", "hidden": "hidden row"}


def labelled_table(subject: Subject) -> pd.DataFrame:
    """Every input row, in order and as it was saved. Noise is cluster 0."""
    data, result = subject.data, model_of(subject.data, subject.run)
    table, read = _input_rows(subject)
    clustered = read[data.prepared.rows]
    names = {cluster: name_of(cluster, subject.names) for cluster in set(result.labels.tolist())}
    added = pd.DataFrame({"cluster": result.labels + 1}, clustered, dtype="Int64")
    added["cluster_name"] = pd.Series(result.labels, clustered).map(names)
    score = silhouette_of(data, subject.run)
    if score.sampled:
        added["silhouette_estimate"] = estimate_silhouettes(result.space, result.labels).round(4)
    else:
        added["silhouette"] = score.values.round(4)
    if (sureness := result.sureness) is not None:
        added["probability"] = sureness.round(4)

    added = added.reindex(table.index)
    if len(clustered) < len(table):
        reasons = pd.Series("missing values", table.index).mask(table.index.isin(clustered), "")
        reasons[read[list(data.dataset.left_out)]] = "by choice"
        if subject.table:
            reasons.update(pd.Series(subject.table.left_out, dtype=object).map(_REASONS))
        added["left_out"] = reasons
    return pd.concat([table, added.rename(columns=lambda name: unused(name, table))], axis=1)


def _input_rows(subject: Subject) -> tuple[pd.DataFrame, Integers]:
    """The input, and the index in it of each row that was read as data."""
    if subject.table:
        return _with_value_labels(subject.table), subject.table.rows
    dataset = subject.data.dataset
    secret = [] if subject.with_truth else [dataset.column_for("class")]
    table = dataset.frame.drop(columns=secret, errors="ignore").reset_index(drop=True)
    return table, np.arange(len(table))


def _with_value_labels(source: Table) -> pd.DataFrame:
    """Neither CSV nor Excel has value labels, so they get a column beside their codes."""
    table = source.original()
    for column in source.columns.values():
        if column.declared.labels and column.declared.order:
            labels = source.saved.text(column).map(column.declared.labels)
            place = table.columns.get_loc(column.name) + 1
            table.insert(place, unused(f"{column.name} (label)", table), labels)
    return table


def as_csv(subject: Subject) -> bytes:
    table = labelled_table(subject)
    for name, formats in (subject.table.saved.number_formats() if subject.table else {}).items():
        table[name] = pd.Series(map(_as_shown, table[name], formats), table.index, object)
    return csv_bytes(table, subject.table)


def csv_bytes(table: pd.DataFrame, source: Table | None) -> bytes:
    """In the `source` file's own dialect, so that it opens where the original did."""
    separator, decimal = ",", "."
    if source and source.format == "text":
        options = source.options
        decimal = options.decimal or decimal
        separator = ";" if options.separator == ";" or decimal == "," else separator
    output = io.BytesIO()
    # All the text is checked in one go, since a table may have thousands of columns.
    numbers, text = table.select_dtypes("number"), table.select_dtypes(exclude="number")
    cells = _disarmed(pd.Series(text.to_numpy(object).ravel(), dtype=object)).to_numpy(object)
    text = pd.DataFrame(cells.reshape(text.shape), text.index, text.columns, dtype=object)
    table = pd.concat([numbers, text], axis=1)[table.columns]
    table.columns = _disarmed(table.columns.to_series())
    # Without the byte-order mark, Excel misreads every accent.
    dialect = {"sep": separator, "decimal": decimal, "encoding": "utf-8-sig"}
    table.to_csv(output, index=False, lineterminator="\r\n", **dialect)
    return output.getvalue()


def _as_shown(cell: object, number_format: str) -> object:
    """A workbook's 02107 and 64% keep their meaning. Nothing is rounded."""
    if type(cell) is int and re.fullmatch(r"0[0\\ -]*0", number_format) and cell >= 0:
        places = number_format.replace("\\", "")
        digits = str(cell).zfill(places.count("0"))
        if len(digits) == places.count("0"):
            return places.replace("0", "{}").format(*digits)
    if type(cell) in (int, float) and "%" in re.sub(r'"[^"]*"|\\.', "", number_format):
        return f"{(Decimal(f'{cell:.15g}') * 100).normalize():f}%"
    return cell


def _disarmed(cells: pd.Series) -> pd.Series:
    """CSV cannot mark a cell as text, so one that could run as a formula gets an apostrophe."""
    text = cells.astype("str").fillna("")
    risky = (text.str.match(_FORMULA) & ~text.str.fullmatch(_HARMLESS)).to_numpy(bool, copy=True)
    if risky.any():
        risky[risky] = ~are_numbers(text[risky].str.strip().tolist())
    return text.mask(risky, "'" + text)
