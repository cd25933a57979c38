"""How the file was read, with a picker to correct each choice."""

import codecs
from collections.abc import Mapping
from dataclasses import replace
from functools import partial
from typing import Any

import streamlit as st

from clustering.data.tables import SEPARATORS, OpenFile, ReadOptions, Reason, Table
from clustering_ui.features.data.reading_offers import pivot_pickers
from clustering_ui.sources.reading_words import NOUNS, OPTIONS
from clustering_ui.sources.upload import File
from clustering_ui.text import for_markdown
from clustering_ui.widgets.binding import bound, pick
from clustering_ui.widgets.uploader import inbox

ENCODINGS = {
    "utf_8": "UTF-8",
    "utf_16": "UTF-16",
    "utf_16_le": "UTF-16 LE",
    "utf_16_be": "UTF-16 BE",
    "utf_32": "UTF-32",
    "cp1252": "Western (Windows)",
    "mac_roman": "Western (Mac)",
    "cp850": "Western (DOS)",
    "latin_1": "Latin-1",
    "cp1250": "Central European",
    "cp1251": "Cyrillic",
    "cp1253": "Greek",
    "cp1254": "Turkish",
    "cp1255": "Hebrew",
    "cp1256": "Arabic",
    "cp1257": "Baltic",
    "cp874": "Thai",
    "cp932": "Japanese (Shift JIS)",
    "gb18030": "Chinese (GB)",
    "big5": "Chinese (Big5)",
    "cp949": "Korean",
}
DECIMALS = {".": "Point: 1.5", ",": "Comma: 1,5"}
THOUSANDS = {"": "None", ",": "1,000", ".": "1.000", " ": "1 000", "'": "1'000"}
RAW_LINES = 8
PICKER_WIDTH = 170


def reading(file: File, table: Table | None, sheets: tuple[str, ...]) -> None:
    """Without a `table` the read failed, and the pickers are the way forward."""
    if table is not None:
        notes = [note for note in table.notes if note not in table.role_notes]
        st.caption(for_markdown(" ".join(notes)))
    start = file.start
    if start is None:
        return
    if table is None and not (
        start.format == "text" or sheets or start.members[1:] or file.options.pivot
    ):
        return
    used = file.options if table is None else table.options
    # It opens for a failed read, and stays open while the user goes on correcting that file.
    by_button: dict[str, Any] = {
        "missing": (),
        "pivot": None,
        **dict.fromkeys(OPTIONS.values(), True),
    }
    picked = replace(file.options, **by_button) != replace(ReadOptions(), **by_button)
    with st.expander(
        "Correct how the file is read", table is None or picked, key=f"reading-{inbox().n_files}"
    ):
        if start.format == "text":
            st.code(first_lines(start.content, used.encoding), language=None, line_numbers=True)
        with st.container(horizontal=True, vertical_alignment="bottom", key="reading-choices"):
            _pickers(file, used, start, sheets)
            _row_toggles(file, start)
        if table is not None or file.options.pivot:
            pivot_pickers(file, table)
        if file.options != ReadOptions():
            fresh = replace(file, options=ReadOptions())
            st.button("Undo my corrections", on_click=inbox().offer, args=(fresh,))


def first_lines(content: bytes, encoding: str | None) -> str:
    decoder = codecs.getdecoder(encoding or "utf_8")
    lines = decoder(content, "replace")[0].splitlines()[:RAW_LINES]
    return "\n".join(line[:200] for line in lines)


def _correct(file: File, choice: str, value: Any) -> None:
    inbox().offer(file.read_with(choice, value))


def _pickers(file: File, used: ReadOptions, start: OpenFile, sheets: tuple[str, ...]) -> None:
    def choose(label: str, choice: str, options: Mapping[str, str]) -> None:
        value = getattr(used, choice)
        known = {**options, **({} if value is None or value in options else {value: value})}
        change = partial(_correct, file, choice)
        pick(
            label,
            f"read-{choice}",
            known,
            value,
            change,
            placeholder="Automatic",
            width=PICKER_WIDTH,
        )

    kind = start.format
    if start.members[1:]:
        choose("File in the archive", "member", {name: name for name in start.members})
    if kind in ("text", "json", "arff"):
        choose("Encoding", "encoding", ENCODINGS)
    if kind == "text":
        choose("Separator", "separator", {s: name.capitalize() for s, name in SEPARATORS.items()})
    if kind == "excel":
        choose("Sheet", "sheet", {name: name for name in sheets})
    if kind in ("text", "excel"):
        shared = bound("read-header_row", used.header_row, partial(_correct, file, "header_row"))
        st.number_input(
            "Header row (0 for none)", 0, placeholder="Automatic", width=PICKER_WIDTH, **shared
        )
    choose("Decimal mark", "decimal", DECIMALS)
    choose("Thousands mark", "thousands", THOUSANDS)

    def set_codes(text: str) -> None:
        _correct(file, "missing", tuple(filter(str.strip, text.split(";"))))

    shared = bound("read-missing", "; ".join(used.missing), set_codes)
    st.text_input("Also read as missing", placeholder="-200; refused", width=PICKER_WIDTH, **shared)


def _row_toggles(file: File, start: OpenFile) -> None:
    reasons: list[Reason] = ["total"]
    if start.format in ("text", "excel"):
        reasons.append("remark")
    if start.format == "excel":
        reasons.append("hidden")
    for reason in reasons:
        option = OPTIONS[reason]
        is_on = getattr(file.options, option) is not False
        shared = bound(f"read-{option}", is_on, partial(_correct, file, option))
        st.toggle(f"Leave out {NOUNS[reason]}s", **shared)
