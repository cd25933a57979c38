"""The one error that callers are expected to catch."""


class InputError(ValueError):
    """Bad data or an impossible parameter. The message names the cause and the remedy."""
