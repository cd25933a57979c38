"""Finding the clusters, and saying how sure they are. docs/finding.md explains the method."""
