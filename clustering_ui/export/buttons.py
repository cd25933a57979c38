"""The download buttons. Nothing is made until one is pressed."""

from functools import partial

from clustering_ui.export.report import as_report
from clustering_ui.export.script import as_script, data_filename
from clustering_ui.export.subject import Subject
from clustering_ui.export.table import as_csv
from clustering_ui.export.workbook import (
    MOST_WORKBOOK_CELLS,
    MOST_WORKBOOK_COLUMNS,
    as_workbook,
    fits_workbook,
)
from clustering_ui.text import for_markdown
from clustering_ui.widgets.binding import download

TABLE = "Every row of your table as it was, with its cluster and silhouette."
APOSTROPHE = (
    "Text that a spreadsheet would run as a formula, such as =1+1, gets an apostrophe in front. "
    "The Excel download needs none, and keeps the zeros of codes such as 007."
)


def download_buttons(subject: Subject) -> None:
    stem, fits = subject.stem, fits_workbook(subject)
    too_large = (
        f"Workbooks are limited to {MOST_WORKBOOK_CELLS:,} cells and {MOST_WORKBOOK_COLUMNS:,} "
        "columns. Take the CSV instead."
    )
    script = "Repeats this analysis with pandas, SciPy and scikit-learn."
    if file := data_filename(subject):
        source = "" if subject.table else "the CSV download, "
        script += f" Run it in the same folder as {source}{for_markdown(file)}."
    report = "One HTML file with the figures, the settings and the verdict. It opens offline."
    downloads = [
        ("CSV", as_csv, subject.csv_name, f"{TABLE} {APOSTROPHE}"),
        ("Excel", as_workbook, f"{stem}-clusters.xlsx", TABLE if fits else too_large),
        ("Report", as_report, f"{stem}-report.html", report),
        ("Python script", as_script, f"{stem}-clusters.py", script),
    ]
    for label, make, filename, about in downloads:
        download(
            label,
            partial(make, subject),
            filename,
            key=f"download-{filename.rpartition('.')[2]}",
            help=about,
            disabled=make is as_workbook and not fits,
        )
