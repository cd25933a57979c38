"""A Gaussian mixture, step by step and at its best."""
