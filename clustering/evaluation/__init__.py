"""Judging, comparing and describing clusterings."""
