"""Replacing a widget while its CSS class stays the same."""

# By the time a key comes round again, the widget that had it is long gone.
N_KEYS = 8


def key_of_generation(key: str, generation: int) -> str:
    """Trailing spaces make it another widget, but Streamlit trims them from `st-key-…`."""
    return key.ljust(len(key) + generation % N_KEYS)
