"""A Python script that repeats an analysis with pandas, SciPy and scikit-learn alone."""

import ast
import re
import textwrap

from clustering_ui.export.script_fitting import (
    fitting,
    gives_probabilities,
    uses_cells,
    uses_distances,
)
from clustering_ui.export.script_loading import packages_for
from clustering_ui.export.script_preparing import preparing
from clustering_ui.export.script_reading import reading
from clustering_ui.export.script_steps import IMPORTS
from clustering_ui.export.source import WIDTH, constant
from clustering_ui.export.subject import Subject, versions
from clustering_ui.features.results.analysis import name_of
from clustering_ui.methods.fits import model_of

_STANDARD = ("bz2", "csv", "functools", "gzip", "io", "itertools", "json", "lzma", "re", "zipfile")
_READERS = ("pyreadstat", "python_calamine")
_ALIASES = {"np": "numpy", "pd": "pandas", "pq": "pyarrow.parquet"}


def data_filename(subject: Subject) -> str | None:
    """The file that the script reads. Pasted cells are written into the script instead."""
    if subject.table is None:
        return subject.csv_name
    return subject.data.title if subject.pasted is None else None


def as_script(subject: Subject) -> bytes:
    fit, promise = fitting(subject)
    parts = [
        reading(subject),
        preparing(subject.data.prepared, uses_distances(subject), uses_cells(subject)),
        fit,
        _reporting(subject),
    ]
    body = "\n\n".join("\n".join(lines) for lines in parts)
    text = f"{_heading(subject, promise)}\n\n{_imports(body)}\n\n{body}\n"
    return re.sub(r"\n{4,}", "\n\n\n", text).encode()


def _heading(subject: Subject, promise: str) -> str:
    place = " Run it in the folder that holds FILE." if data_filename(subject) else ""
    needs = ["pandas", "scipy", "scikit-learn", *packages_for(subject)]
    made_with = ", ".join(f"{name} {number}" for name, number in versions(*needs[:3]).items())
    return (
        f'"""Repeats an analysis made in Clustering Lab.{place}\n\n'
        f"{textwrap.fill(promise, WIDTH)}\n\n"
        f"Written for {made_with}:\n    pip install {' '.join(needs)}\n"
        '"""'
    )


def _imports(body: str) -> str:
    used = {node.id for node in ast.walk(ast.parse(body)) if isinstance(node, ast.Name)}
    standard = [f"import {module}" for module in _STANDARD if module in used]
    others = [f"import {module} as {alias}" for alias, module in _ALIASES.items() if alias in used]
    others += [f"import {module}" for module in _READERS if module in used]
    others += [
        f"from {module} import {', '.join(needed)}"
        for module, names in IMPORTS.items()
        if (needed := [name for name in names if name in used])
    ]
    return "\n\n".join("\n".join(lines) for lines in (standard, others) if lines)


def _reporting(subject: Subject) -> list[str]:
    clusters = sorted(set(model_of(subject.data, subject.run).labels.tolist()))
    names = {c + 1: name_of(c, subject.names) for c in clusters if c < 0 or subject.names.get(c)}
    lines = [
        "# 4. Save each row's cluster, blank if it was left out, and show the clusters' means.",
        constant("OUTPUT", f"{subject.stem}-labels.csv"),
        'result = pd.DataFrame({"cluster": cluster}, table.index, dtype="Int64")',
    ]
    if gives_probabilities(subject):
        lines.append('result["probability"] = pd.Series(probabilities.max(axis=1), used.index)')
    return [
        *lines,
        'result.to_csv(OUTPUT, index_label="row")',
        constant("NAMES", names),
        "means = used.groupby(cluster).mean(numeric_only=True)",
        'means.insert(0, "rows", cluster.value_counts(), allow_duplicates=True)',
        "print(means.rename(index=NAMES).to_string())",
    ]
