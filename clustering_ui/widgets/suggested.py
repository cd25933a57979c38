"""Controls whose default follows from a page's other choices, such as the column shown."""

from typing import Any

from clustering_ui.session import state
from clustering_ui.widgets.controls import control


def suggested(slug: str, suggestion: Any, **options: Any) -> Any:
    """Like `control`, but showing `suggestion` until someone chooses."""
    if slug in state.current().values:
        return control(slug, **options)
    return control_showing(slug, suggestion, **options)


def control_showing(slug: str, value: Any, **options: Any) -> Any:
    """Show a control at `value` without recording it, since the state holds only choices."""
    tab = state.current()
    chosen = {slug: tab.values[slug]} if slug in tab.values else {}
    tab.values[slug] = tab.suggestions[slug] = value
    try:
        return control(slug, **options)
    finally:
        # An interrupted rerun can end after the next one has stored a real choice.
        if tab.values.get(slug) is value:
            tab.reset(slug)
            tab.values.update(chosen)
