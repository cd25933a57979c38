"""The four methods step by step: their stories, and the figures round them."""
