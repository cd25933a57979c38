"""Controls whose default follows from a page's other choices, such as the column shown."""

from typing import Any

from clustering_ui import state
from clustering_ui.controls import control


def suggested(slug: str, suggestion: Any, **options: Any) -> Any:
    """Like `control`, but showing `suggestion` until someone chooses."""
    tab = state.current()
    if slug in tab.values:
        return control(slug, **options)
    tab.values[slug] = tab.suggestions[slug] = suggestion
    try:
        return control(slug, **options)
    finally:
        # An interrupted rerun can end after the next one has stored a real choice.
        if tab.values.get(slug) is suggestion:
            tab.reset(slug)
