"""k-means step by step."""
