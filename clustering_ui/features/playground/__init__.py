"""Four methods side by side."""
