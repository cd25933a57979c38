"""The Find the clusters page."""
