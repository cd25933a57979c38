"""A table as colours, ordered by its trees."""
