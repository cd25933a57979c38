"""DBSCAN step by step, choosing eps, and HDBSCAN."""
