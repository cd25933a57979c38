"""The downloads: the labelled table, the report and the script."""
