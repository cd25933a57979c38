"""Thin wrappers round the ES modules in static/, which carry figures and gestures only."""
