"""Reading, preparing and looking at a table."""
