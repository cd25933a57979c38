"""Guided lessons and challenges: their text, their checks and a student's progress."""
