"""Cached work for the pages: data and settings in, finished figures out."""
