"""The views of the density page."""
