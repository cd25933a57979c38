"""The table of parameters. It drives the controls, the links and their validation.

Each page and each method declares its own rows. A slug is part of the link format, so once
released it keeps its name and its meaning.
"""

from collections.abc import Mapping

from clustering_ui.settings.parameter import Parameter

# Each run on the Compare page has its own copy of a setting, such as b_eps.
RUN_LETTERS = "abcdef"
PARAMETERS: dict[str, Parameter] = {}
_RUN_PREFIXES = tuple(f"{letter}_" for letter in RUN_LETTERS)


def declare(rows: Mapping[str, Parameter]) -> None:
    if taken := PARAMETERS.keys() & rows.keys():
        raise ValueError(f"Declared twice: {', '.join(sorted(taken))}")
    PARAMETERS.update(rows)


def split_slug(slug: str) -> tuple[str, str]:
    """("b_", "eps") for a compared run's setting, and ("", "eps") for any other."""
    return (slug[:2], slug[2:]) if slug.startswith(_RUN_PREFIXES) else ("", slug)


def base_slug(slug: str) -> str:
    return split_slug(slug)[1]


def parameter(slug: str) -> Parameter:
    return PARAMETERS.get(slug) or PARAMETERS[base_slug(slug)]
