"""Programs that write several header rows, and say in them what each column is.

Orange gives types and roles. Qualtrics and SurveyMonkey give questions and their options.
"""

import re
from collections.abc import Sequence
from dataclasses import replace
from itertools import groupby

import pyarrow.compute as pc

from .grid import Grid, Heading
from .notation import are_numbers
from .table import Column, Declared, Role

MOST_LISTED = 30

_ORANGE_TYPE = r"c|continuous|numeric|d|discrete|categorical|s|string|text|t|time"
_ORANGE_FLAGS = r"(?:(?:class|meta|ignore|weight|[cmiw]|(?:\\ |\S)+=(?:\\ |\S)*)(?: +|$))*"
_ORANGE_NAME = r"(?P<flag>[cmi]?)(?P<type>[CDST]?)#(?P<name>.+)"

_QUALTRICS_OWN = (
    r"(?:Start|End|Recorded)Date|Status|IPAddress|Progress|Duration \(in seconds\)|Finished"
    r"|Recipient\w+|External\w*Reference|Location\w+|DistributionChannel|UserLanguage|Q_.*"
    r"|.*_(?:First Click|Last Click|Page Submit|Click Count|DO|DO_.*)"
)
_WHOLE_ANSWER = ("Response", "Open-Ended Response")
# Qualtrics joins the boxes ticked with bare commas. A comma inside an option has a space after it.
_BETWEEN_TICKS = r",(?! )"


def known_heading(grid: Grid) -> Heading | None:
    top = [grid.row(row) for row in range(min(3, grid.filled.shape[1]))]
    chosen = grid.options.header_row
    if len(top) < 3 or chosen not in (None, 1, 2):
        return None
    if chosen == 2:
        return _qualtrics(grid, top, names_row=1)
    return _qualtrics(grid, top, 0) or _survey_monkey(grid, top) or _orange(grid, top)


def nominal(values: Sequence[str]) -> Declared:
    """A column whose file lists the values that it may take."""
    if not are_numbers(values).all():
        return Declared(order=tuple(values))  # its words say whether they make a scale
    # Converters list every value of a measurement, too.
    return Declared(kind="category") if len(values) <= MOST_LISTED else Declared()


def _answers(grid: Grid, position: int, start: int) -> list[str]:
    return [cell for cell in pc.unique(grid.text[position][start:]).to_pylist() if cell]


def _tick_box(ticked: Sequence[str], unticked: Sequence[str] = ()) -> Declared:
    labels = dict.fromkeys(["", *unticked], "0") | dict.fromkeys(ticked, "1")
    return Declared(kind="yes_no", labels=labels)


def _orange(grid: Grid, top: list[list[str]]) -> Heading | None:
    names, types, flags = top
    typed = [bool(re.fullmatch(_ORANGE_TYPE, cell)) for cell in types]
    listed = all(known or not cell or " " in cell for known, cell in zip(typed, types, strict=True))
    flagged = all(re.fullmatch(_ORANGE_FLAGS, cell) for cell in flags)
    # A row of answers may be "c" and "d" as well, but the next is then no shorter.
    if any(typed) and listed and flagged and any(len(cell) != 1 for cell in flags):
        start, described = 3, list(zip(names, types, flags, strict=True))
    else:
        short = [re.fullmatch(_ORANGE_NAME, name) for name in names]
        if not any(match and match["flag"] and match["type"] for match in short):
            return None
        start = 1
        described = [
            (match["name"], match["type"].lower(), match["flag"]) if match else (name, "", "")
            for name, match in zip(names, short, strict=True)
        ]
    columns = [
        Column(name, i, declared=_orange_column(kind, flag.split(), _answers(grid, i, start)))
        for i, (name, kind, flag) in enumerate(described)
    ]
    return Heading(0, start, columns, "Orange")


def _orange_column(kind: str, flags: list[str], answers: list[str]) -> Declared:
    if kind in ("d", "discrete", "categorical"):
        declared = replace(nominal([cell for cell in answers if cell != "?"]), order=())
    elif kind in ("s", "string", "text"):
        declared = Declared(kind="text")
    elif kind in ("t", "time"):
        declared = Declared(kind="date")
    elif " " in kind:
        values = re.split(r"(?<!\\) +", kind)
        declared = nominal([value.replace("\\ ", " ") for value in values])
    else:
        declared = Declared()
    role: Role | None = None
    if {"class", "c"} & set(flags):
        role = "class"
    elif {"ignore", "i", "weight", "w"} & set(flags) or (
        {"meta", "m"} & set(flags) and declared.kind != "text"
    ):
        role = "ignored"
    return replace(declared, role=role)


def _qualtrics(grid: Grid, top: list[list[str]], names_row: int) -> Heading | None:
    codes, questions, imports = top
    if any(cell.startswith('{"ImportId":') for cell in imports):
        start = 3
    elif codes[0] == "StartDate" and questions[0] == "Start Date":  # its workbooks have two rows
        start, imports = 2, [""] * len(codes)
    else:
        return None
    columns = []
    for i, (code, question, source) in enumerate(zip(codes, questions, imports, strict=True)):
        name, answers = top[names_row][i], _answers(grid, i, start)
        options = [] if "_TEXT" in source + code else _options(answers)
        declared = Declared()
        if code == "ResponseId":
            declared = Declared(role="name")
        elif re.fullmatch(_QUALTRICS_OWN, code):
            declared, options = Declared(role="ignored"), []
        elif options:
            declared = Declared(role="ignored", kind="text")
        elif len(answers) == 1 and ('"choiceId"' in source or question.endswith(f" {answers[0]}")):
            declared = _tick_box(answers)
        columns.append(Column(name, i, declared=replace(declared, description=question)))
        for option in options:
            ticked = [cell for cell in answers if option in re.split(_BETWEEN_TICKS, cell)]
            box = replace(_tick_box(ticked, answers), description=question)
            columns.append(Column(f"{name}: {option}", i, declared=box))
    return Heading(names_row, start, columns, "Qualtrics")


def _options(answers: list[str]) -> list[str]:
    """The tick boxes of a question whose answers list them in one cell."""
    ticks = [re.split(_BETWEEN_TICKS, answer) for answer in answers]
    options = sorted({option for ticked in ticks for option in ticked})
    combined = len(options) <= MOST_LISTED and len(options) < sum(map(len, ticks))
    return options if combined and all(options) else []


def _survey_monkey(grid: Grid, top: list[list[str]]) -> Heading | None:
    """A question stands above its first option. The program's own columns have no option."""
    questions, options = top[:2]
    by_name = re.fullmatch(r"Respondent ?ID", questions[0]) and any(options)
    pairs = zip(questions, options, strict=True)
    answered = any(question and option in _WHOLE_ANSWER for question, option in pairs)
    if options[0] or not questions[0] or not (by_name or answered):
        return None
    # In a plain table whose first row lacks its id, the second row is data.
    if are_numbers([option for option in options if option]).mean() > 0.5 and not answered:
        return None
    asked_at = [0]
    for i, question in enumerate(questions[1:], 1):
        asked_at.append(i if question or not options[i] else asked_at[-1])
    columns = []
    for first, group in groupby(range(len(questions)), asked_at.__getitem__):
        question, answers = questions[first], {i: _answers(grid, i, 2) for i in group}
        # Exported as numbers, a ticked box holds its place in the list.
        for place, (i, given) in enumerate(answers.items(), 1):
            if not options[i]:
                declared = Declared(role="ignored") if i else Declared()
                columns.append(Column(question, i, declared=declared))
            elif options[i] in _WHOLE_ANSWER:
                columns.append(Column(question, i))
            else:
                is_box = given in ([options[i]], []) or (len(answers) > 1 and given == [str(place)])
                declared = replace(_tick_box(given) if is_box else Declared(), description=question)
                # The option comes first, since long names are cut short in figures.
                columns.append(Column(f"{options[i]} ({question})", i, declared=declared))
    return Heading(0, 2, columns, "SurveyMonkey")
