"""The table of parameters. It drives the controls, the links and their validation.

Each module here holds the rows of one part of the app. A slug is part of the link format, so
once released it keeps its name and its meaning.
"""

import re

from clustering_ui.parameters import (
    at_work,
    core,
    image,
    judging,
    lessons,
    preparing,
    results,
    steps,
)
from clustering_ui.settings.kinds import Parameter

PARAMETERS: dict[str, Parameter] = {
    **core.ROWS,
    **steps.ROWS,
    **results.ROWS,
    **at_work.ROWS,
    **image.ROWS,
    **preparing.ROWS,
    **judging.ROWS,
    **lessons.ROWS,
}


def base_slug(slug: str) -> str:
    """A slug without the prefix (a_ to f_) that gives each compared run its own copy."""
    return re.sub(r"^[a-f]_", "", slug)


def parameter(slug: str) -> Parameter:
    return PARAMETERS[base_slug(slug)]
