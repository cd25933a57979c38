"""k-means on handwritten digits."""
