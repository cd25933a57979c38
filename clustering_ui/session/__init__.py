"""One browser tab: its settings, its upload and its jobs."""
