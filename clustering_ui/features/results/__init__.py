"""The profiles of one run's clusters."""
