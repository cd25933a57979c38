"""Writing Python. Users' text enters a script only through `literal`, never in a comment."""

import inspect
import pprint
import textwrap
from collections.abc import Callable
from typing import Any

import numpy as np

WIDTH = 100


def literal(value: Any, indent: int = 0) -> str:
    if isinstance(value, np.ndarray):
        return f"np.array({literal(value.tolist(), indent + len('np.array('))})"
    text = pprint.pformat(value, width=WIDTH - indent, compact=True, sort_dicts=False)
    return text.replace("\n", "\n" + " " * indent)


def constant(name: str, value: Any) -> str:
    return f"{name} = {literal(value, len(name) + len(' = '))}"


def comment(text: str) -> str:
    return textwrap.fill(text, WIDTH, initial_indent="# ", subsequent_indent="# ")


def definition(function: Callable[..., Any]) -> str:
    return f"\n\n{inspect.getsource(function)}\n"
