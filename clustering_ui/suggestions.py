"""Controls whose opening value depends on the page rather than on the data alone."""

from typing import Any

from clustering_ui import state
from clustering_ui.controls import control


def control_showing(slug: str, value: Any, **options: Any) -> None:
    """Show a control at `value` without recording it, since the state holds only choices."""
    tab = state.current()
    values = tab.values
    chosen = {slug: values[slug]} if slug in values else {}
    values[slug] = tab.suggestions[slug] = value
    try:
        control(slug, **options)
    finally:
        del values[slug]
        values |= chosen
