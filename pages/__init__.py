"""One short script per page: read controls, run a view, show its figures."""
