"""A hierarchy, one merge at a time."""
