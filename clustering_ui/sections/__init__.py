"""Parts of pages that are shared, or too long to stand in their page."""
