"""The density of one column, and its outliers."""
