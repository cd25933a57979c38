"""Files to export from, and running the script that comes out."""

import contextlib
import io
import runpy
from dataclasses import replace

import numpy as np
import pandas as pd

from clustering import read_table
from clustering.run import settle
from clustering_ui.export.subject import Subject
from clustering_ui.sources.upload import Upload

HOSTILE = "</script><img src=x onerror=alert(1)> \"\"\" ''' %{x} $x$ \\"


def customers(n=90):
    """Three plain groups of shoppers, a third of the rows each."""
    random, group = np.random.default_rng(0), np.arange(n) % 3
    return pd.DataFrame(
        {
            "id": [f"{row + 7:03}" for row in range(n)],
            "income": (np.array([20e3, 90e3, 88e3])[group] + random.normal(0, 4e3, n)).round(2),
            "spending": (np.array([50, 15, 85])[group] + random.normal(0, 4, n)).round(1),
            "town": np.array(["Köln", "Åre", "Zürich"])[(group + (np.arange(n) % 10 == 0)) % 3],
        }
    )


def messy_csv(gaps=(4,)):
    """As a German Excel saves it, with a title, a blank row, gaps, a formula and a total."""
    lines = ["Kunden 2024;;;", ";;;", "id;income;spending;town"]
    for row, (code, income, spending, town) in enumerate(customers().to_numpy()):
        euros = f"{income:,.2f} €".translate(str.maketrans(",.", ".,"))
        share = "?" if row in gaps else f"{spending} %".replace(".", ",")
        lines.append(f"{code};{euros};{share};{'=1+1' if row == 1 else town}")
        lines += [";;;"] * (row == 40)
    return "\r\n".join([*lines, "Total;5.940.000,00 €;;", ""]).encode("cp1252")


def workbook():
    output, table = io.BytesIO(), customers()
    table.loc[5, "income"] = np.nan
    table["joined"] = pd.date_range("2024-01-01", periods=len(table))
    with pd.ExcelWriter(output, engine="openpyxl") as book:
        pd.DataFrame({"Notes": ["Read me"]}).to_excel(book, sheet_name="About", index=False)
        table.to_excel(book, sheet_name="Bob's data", index=False, startrow=2, startcol=1)
    return output.getvalue()


def run_on(data, method, **settings):
    return settle(data, method, settings)


def uploaded(name, content, *, roles=None, scaling="auto", missing="auto", options=None):
    """A subject for k-means. Use `with_run` for another method."""
    table = read_table(content, name, options=options)
    table = replace(table, roles=table.roles | (roles or {}))
    data = Upload(name, table).prepared_as(scaling, missing)
    return Subject(data, run_on(data, "kmeans"), {}, table)


def with_run(subject, method, **settings):
    return replace(subject, run=run_on(subject.data, method, **settings))


def run_script(script, folder, files):
    """The table that a script saves, when run in a folder that holds `files`."""
    for name, content in {**files, "script.py": script}.items():
        (folder / name).write_bytes(content)
    with contextlib.chdir(folder):
        output = runpy.run_path("script.py")["OUTPUT"]
    return pd.read_csv(folder / output)
