"""One folder for each page: its parameters, analysis, figures, panels and lesson questions."""

import importlib
from pathlib import Path
from types import ModuleType

from clustering_ui.methods import registry as registry  # declares the methods' parameters


def modules_named(name: str) -> list[ModuleType]:
    """The module of this name from every page that has one."""
    folders = sorted(path.parent.name for path in Path(__file__).parent.glob(f"*/{name}.py"))
    return [importlib.import_module(f"{__name__}.{folder}.{name}") for folder in folders]


# Settings follow a user from page to page, so any link may hold any page's.
modules_named("parameters")
