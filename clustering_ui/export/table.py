"""The original table with each row's cluster, and that table as CSV."""

import codecs
import io
import re
from decimal import Decimal

import numpy as np
import pandas as pd
import pyarrow as pa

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
BATCH_CELLS = 1_000_000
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
    names = _disarmed(table.columns.to_series()).tolist()
    dialect = {"sep": separator, "decimal": decimal, "index": False, "lineterminator": "\r\n"}
    # Without the byte-order mark, Excel misreads every accent.
    output = io.BytesIO()
    output.write(codecs.BOM_UTF8)
    pd.DataFrame(columns=names).to_csv(output, **dialect)
    is_text = np.array([kind.kind not in "iuf" for kind in table.dtypes])
    numbers, order = table.loc[:, ~is_text], np.argsort(np.argsort(is_text, kind="stable"))
    columns = [
        _as_text(cells) for (_, cells), text in zip(table.items(), is_text, strict=True) if text
    ]
    # Whole rows at a time: a table may have 60,000 columns, or too many cells to hold as strings.
    step = max(1, BATCH_CELLS // table.shape[1])
    for at in range(0, len(table), step):
        rows = numbers.iloc[at : at + step]
        cells = pa.chunked_array([column[at : at + step] for column in columns], pa.string())
        text = _disarmed(pd.Series(cells.combine_chunks(), dtype="str")).to_numpy(object)
        words = pd.DataFrame(text.reshape(len(columns), len(rows)).T, rows.index, dtype=object)
        batch = pd.concat([rows, words], axis=1).iloc[:, order]
        batch.to_csv(output, header=False, chunksize=step, **dialect)
    return output.getvalue()


def _as_text(cells: pd.Series) -> pa.Array:
    text = pa.array(cells if cells.dtype == "str" else cells.astype("str")).cast(pa.string())
    return text.combine_chunks() if isinstance(text, pa.ChunkedArray) else text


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
