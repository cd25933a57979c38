"""One module per clustering method, and the table of methods."""
