"""Reading and writing the query string."""

from collections.abc import Mapping
from typing import Any

from clustering_ui.settings.table import PARAMETERS, base_slug, parameter
from clustering_ui.text import shortened

LINK_FORMAT = "1"


def write_query(values: Mapping[str, Any]) -> dict[str, str]:
    return {slug: parameter(slug).format(value) for slug, value in values.items()} | {
        "v": LINK_FORMAT
    }


def read_query(query: Mapping[str, str]) -> tuple[dict[str, Any], list[str]]:
    """The usable values in a link, and a notice for each that was not.

    Unknown names are passed over, since mail and chat programs add their own.
    """
    values, notices = {}, []
    if query.get("v", LINK_FORMAT) != LINK_FORMAT:
        notices.append(
            "This link is in a format that this version does not know, so it may differ."
        )
    for slug, text in query.items():
        if base_slug(slug) not in PARAMETERS:
            continue
        try:
            values[slug] = parameter(slug).parse(text)
        except ValueError as expected:
            shown = shortened(text, 30)
            notices.append(
                f"The link's {slug} is “{shown}”, but it must be {expected}. The default is used."
            )
    return values, notices
