"""Guided lessons and challenges: their text, their checks and a student's progress."""

from clustering_ui.lessons import parameters as parameters  # declares them
