"""Runs side by side, and the gallery."""
