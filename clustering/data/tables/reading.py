"""From a file's bytes to a table: grid, layout, numbers, roles."""

import unicodedata
from dataclasses import replace

import numpy as np

from clustering.data.columns.kinds import MOST_LEVELS, ColumnChoice

from .formats import open_file
from .grid import Grid, Rows
from .layout import find_layout
from .limits import check_shape
from .long_form import spread_table, suggest_pivot
from .roles import judge_table
from .saved import SavedCells
from .square import as_distances
from .table import Column, Pivot, ReadOptions, Reason, Table
from .totals import find_totals
from .values import Values, describe_values, read_values
from .wording import counted, quoted, rows_named


def read_table(data: bytes, filename: str, *, options: ReadOptions | None = None) -> Table:
    """Read a file or pasted cells, working out any choice not given."""
    options = options or ReadOptions()
    file = open_file(data, filename, options.member)
    table = replace(_read(file.grid(options)), packing=file.packing, members=file.members)
    table = replace(table, suggested_pivot=suggest_pivot(table.frame))
    if options.pivot:
        return _pivoted(table, options.pivot)
    if pivot := table.suggested_pivot:
        note = (
            f"The table is in long form: each row holds one {quoted([pivot.values])}. "
            f"A pivot would give one row for each {quoted([pivot.rows])}."
        )
        return replace(table, notes=[*table.notes, note])
    return table


def _read(grid: Grid) -> Table:
    layout = find_layout(grid)
    named = _name_columns(layout.columns)
    values, rows, left_out, row_notes = _read_data_rows(grid, named, layout.rows)
    frame, columns = values.frame, values.columns.values()
    check_shape(*frame.shape)
    notes = [*grid.notes, *layout.notes, *row_notes, *describe_values(values, grid.options)]

    unnamed = {new.name for new, old in zip(named, layout.columns, strict=True) if not old.name}
    declared = {
        column.name: ColumnChoice(said.role, said.kind, said.order)
        for column in columns
        if (said := column.declared).role or said.kind or said.order
    }
    # Numbers that one odd cell has turned to text are neither names nor categories.
    spoiled = [c.name for c in columns if c.unread and frame[c.name].nunique() > MOST_LEVELS]
    declared = dict.fromkeys(spoiled, ColumnChoice("ignored")) | declared
    judged = judge_table(frame, unnamed, declared)
    roles, role_notes, suspects = judged.roles, judged.notes, judged.suspects
    distances = as_distances(frame) if grid.options.find_distances else None
    if distances is not None:
        frame[distances.columns] = distances
        roles = {name: "feature" if name in distances else "name" for name in frame}
        role_notes = ["The table is square and symmetric, so it is read as distances between rows."]
        suspects = {}
    notes += role_notes + [
        f"{code} may stand for a missing value in {quoted(names)}."
        for code, names in suspects.items()
    ]

    marks = (column.thousands for column in columns if column.decimal == values.decimal)
    left_out.update((row, "remark") for row in layout.remarks.tolist())
    return Table(
        frame=frame,
        roles=roles,
        kinds=judged.kinds,
        notes=notes,
        role_notes=role_notes,
        format=grid.format,
        options=replace(
            grid.options,
            decimal=values.decimal,
            thousands=next(filter(None, marks), "").replace("’", "'"),
            header_row=layout.header_row,
            drop_totals=grid.options.drop_totals is not False,
        ),
        sheets=grid.sheets,
        columns=values.columns,
        rows=rows + 1,
        left_out={row + 1: left_out[row] for row in sorted(left_out)},
        skipped_rows=tuple((np.delete(np.arange(len(grid.columns[0])), rows) + 1).tolist()),
        suspected_missing=tuple(suspects),
        is_distance_matrix=distances is not None,
        # A copy of the grid leaves behind what it cached while being read.
        saved=SavedCells(replace(grid), named, layout.rows, layout.rows + 1),
    )


def _read_data_rows(
    grid: Grid, named: list[Column], rows: Rows
) -> tuple[Values, Rows, dict[int, Reason], list[str]]:
    """The values of the rows that are neither totals nor hidden, and an account of the others."""
    values = read_values(grid, named, rows)
    left_out: dict[int, Reason] = {}
    unproven = rows[:0]

    def leave_out(unwanted: Rows, reason: Reason) -> None:
        nonlocal values, rows
        if 0 < len(unwanted) < len(rows):
            left_out.update(dict.fromkeys(unwanted.tolist(), reason))
            rows = np.setdiff1d(rows, unwanted)
            values = read_values(grid, named, rows)

    def leave_out_totals() -> None:
        nonlocal unproven
        if grid.options.drop_totals is not False:
            totals, unproven = (rows[found] for found in find_totals(values.cells, values.frame))
            leave_out(totals, "total")

    leave_out_totals()
    if grid.hidden and grid.options.drop_hidden:
        leave_out(np.intersect1d(rows, grid.hidden), "hidden")
        leave_out_totals()  # under a filter, a total may count only the rows shown

    notes = [
        f"Left out {rows_named(found)}: {why}."
        for reason, why in (("total", "totals of other rows"), ("hidden", "hidden in the sheet"))
        if (found := sorted(row for row in left_out if left_out[row] == reason))
    ]
    if unproven.size:
        notes.append(f"Kept {rows_named(unproven)}: named like a total, but the numbers differ.")
    return values, rows, left_out, notes


def _pivoted(long: Table, pivot: Pivot) -> Table:
    grid, first_rows, filtered = spread_table(long, pivot)
    wide = _read(replace(grid, options=replace(grid.options, drop_totals=False)))
    notes = [note for note in long.notes if note not in long.role_notes]
    notes.append(
        f"Made one row for each {quoted([pivot.rows])} and one column for each "
        f"{quoted(pivot.columns)}."
    )
    notes += [
        f"Left out {counted(len(filtered), 'row')}: {quoted([name])} is not {quoted([cell])}."
        for name, cell in pivot.only[:1]
    ]
    rows = first_rows.to_numpy(np.intp)
    named = list(wide.columns.values())
    return replace(
        wide,
        notes=list(dict.fromkeys(notes + wide.notes)),
        options=long.options,
        sheets=long.sheets,
        packing=long.packing,
        members=long.members,
        rows=rows,
        left_out={**long.left_out, **dict.fromkeys(filtered.tolist(), "filtered")},
        skipped_rows=tuple(sorted([*long.skipped_rows, *filtered.tolist()])),
        saved=SavedCells(replace(grid), named, wide.rows - 1, rows),
        before_pivot=long,
    )


def _name_columns(columns: list[Column]) -> list[Column]:
    """A name for every column, tidy and different from all the others."""
    labels = [" ".join(unicodedata.normalize("NFC", column.name).split()) for column in columns]
    taken, named, copies = set(labels), {}, dict.fromkeys(labels, 1)
    for number, (column, label) in enumerate(zip(columns, labels, strict=True), 1):
        name = base = label or f"Column {number}"
        while name in named or (name != label and name in taken):
            copies[base] = copies.get(base, 1) + 1
            name = f"{base} ({copies[base]})"
        named[name] = column if name == column.name else replace(column, name=name)
    return list(named.values())
